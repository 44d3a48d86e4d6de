package dev.trinopaimon.maintenance.job;

import java.util.Optional;

/**
 * Long work that advances in short steps, so that whoever runs it can yield, report progress and cancel.
 */
public interface Job
        extends AutoCloseable
{
    /**
     * Does about a page's worth of work. The last step returns the result, in the text form that its {@link JobPlan} expects.
     */
    Optional<String> step();

    /**
     * Releases everything. Before the last step, it also deletes the files that the job has written.
     */
    @Override
    void close();
}
