package dev.trinopaimon.writer.commit;

import java.time.Duration;

/**
 * Hears how each commit of a statement has ended.
 */
public interface CommitListener
{
    CommitListener NONE = new CommitListener() {};

    /**
     * @param elapsed includes the wait for other commits to the table
     */
    default void committed(CommitResult result, Duration elapsed) {}

    default void failed(RuntimeException failure) {}
}
