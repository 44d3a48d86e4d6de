package dev.trinopaimon.maintenance.job;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Work that is cut into independent {@link Job}s. The plan stays where it was made; only descriptions and results travel.
 */
public interface JobPlan
{
    /**
     * Describes each job, in a text form from which another node can start it.
     */
    List<String> jobs();

    /**
     * Commits the work and returns metrics. It is called even if there were no jobs.
     *
     * @param results in the order of {@link #jobs}
     */
    Map<String, Long> finish(List<String> results);

    /**
     * Work that the coordinator does alone, when it would commit the results of jobs.
     */
    static JobPlan withoutJobs(Supplier<Map<String, Long>> work)
    {
        return new JobPlan()
        {
            @Override
            public List<String> jobs()
            {
                return ImmutableList.of();
            }

            @Override
            public Map<String, Long> finish(List<String> results)
            {
                return work.get();
            }
        };
    }
}
