package dev.trinopaimon.writer.commit;

import java.time.Duration;

/**
 * Is told the outcome of each commit.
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
