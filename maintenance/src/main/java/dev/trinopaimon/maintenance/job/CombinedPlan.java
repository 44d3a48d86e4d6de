package dev.trinopaimon.maintenance.job;

import com.google.common.collect.ImmutableMap;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Plans whose jobs run side by side, and which commit one after another. Metrics of the same name add up.
 *
 * @param parts by a label,
 *         with which {@link #labelOf} finds out what kind a job is
 */
public record CombinedPlan(SequencedMap<String, JobPlan> parts)
        implements JobPlan
{
    public static CombinedPlan of(String firstLabel, JobPlan first, String secondLabel, JobPlan second)
    {
        return new CombinedPlan(new LinkedHashMap<>(ImmutableMap.of(firstLabel, first, secondLabel, second)));
    }

    public static String labelOf(String job)
    {
        return job.substring(0, job.indexOf(' '));
    }

    /**
     * The job as its own plan described it.
     */
    public static String descriptionOf(String job)
    {
        return job.substring(job.indexOf(' ') + 1);
    }

    @Override
    public List<String> jobs()
    {
        return parts.entrySet().stream().flatMap(part -> part.getValue().jobs().stream().map(job -> part.getKey() + " " + job)).collect(toImmutableList());
    }

    @Override
    public Map<String, Long> finish(List<String> results)
    {
        Map<String, Long> metrics = new LinkedHashMap<>();
        int start = 0;
        for (JobPlan part : parts.values()) {
            int end = start + part.jobs().size();
            part.finish(results.subList(start, end)).forEach((name, value) -> metrics.merge(name, value, Long::sum));
            start = end;
        }
        return metrics;
    }
}
