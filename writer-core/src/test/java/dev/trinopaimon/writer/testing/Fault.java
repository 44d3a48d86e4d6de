package dev.trinopaimon.writer.testing;

import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/**
 * Fails the n-th I/O operation. Thread-safe.
 */
public final class Fault
        implements WatchedStorage.Watcher
{
    public enum Kind
    {
        BEFORE_EFFECT,
        AFTER_EFFECT,
        /**
         * Neither the operation nor any later one runs.
         */
        CRASH,
        CRASH_AFTER_EFFECT;

        /**
         * Failing after a read equals failing before it, and crashing at a read equals crashing at the next change.
         */
        public boolean strikes(String operation)
        {
            return this == BEFORE_EFFECT || operation.matches("(publish|replace|delete|create|rename|swap|write|finish).*");
        }
    }

    private final Kind kind;
    private int remaining;
    private Optional<String> struck = Optional.empty();

    public Fault(Kind kind, int step)
    {
        this.kind = kind;
        this.remaining = step;
    }

    public synchronized Optional<String> struck()
    {
        return struck;
    }

    @Override
    public synchronized Object around(String name, WatchedStorage.Operation operation)
            throws Throwable
    {
        if (struck.isPresent() && (kind == Kind.CRASH || kind == Kind.CRASH_AFTER_EFFECT)) {
            throw new IOException("injected crash");
        }
        if (kind.strikes(name) && remaining-- == 0) {
            struck = Optional.of(name);
            if ((kind == Kind.AFTER_EFFECT || kind == Kind.CRASH_AFTER_EFFECT) && operation.run() instanceof Closeable stream) {
                stream.close();
            }
            throw new IOException("injected fault");
        }
        return operation.run();
    }
}
