package dev.trinopaimon.writer.buffer;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * The memory that all write buffers of a node share. Each writer that holds rows gets an equal part.
 */
public final class BufferPool
{
    private final long capacity;
    // Weak, so that a writer which is dropped without an abort does not keep its share
    private final Set<Object> writers = Collections.newSetFromMap(new WeakHashMap<>());

    public BufferPool(long capacity)
    {
        this.capacity = capacity;
    }

    /**
     * Counts the writer in until it {@link #leave leaves}, and returns the bytes that it may hold now.
     */
    public synchronized long share(Object writer)
    {
        writers.add(writer);
        return capacity / writers.size();
    }

    public synchronized void leave(Object writer)
    {
        writers.remove(writer);
    }
}
