package dev.trinopaimon.maintenance.job;

import dev.trinopaimon.format.TableName;
import io.trino.spi.TrinoException;

import java.util.Optional;
import java.util.function.BooleanSupplier;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_WRITE_ERROR;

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
     * Runs the job on this thread and closes it. Returns empty if {@code proceed} turns false before the last step.
     */
    default Optional<String> runWhile(TableName table, BooleanSupplier proceed)
    {
        try (Job _ = this) {
            Optional<String> result = Optional.empty();
            while (result.isEmpty() && proceed.getAsBoolean()) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new TrinoException(PAIMON_WRITE_ERROR, "The compaction of table %s was interrupted".formatted(table));
                }
                result = step();
            }
            return result;
        }
    }

    /**
     * Releases everything. Before the last step, it also deletes the files that the job has written.
     */
    @Override
    void close();
}
