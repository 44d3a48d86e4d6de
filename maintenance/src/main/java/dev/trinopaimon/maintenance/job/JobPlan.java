package dev.trinopaimon.maintenance.job;

import java.util.List;
import java.util.Map;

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
}
