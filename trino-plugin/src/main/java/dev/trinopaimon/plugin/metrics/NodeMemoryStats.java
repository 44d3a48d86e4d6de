package dev.trinopaimon.plugin.metrics;

import com.google.inject.Inject;
import dev.trinopaimon.format.memory.NodeMemory;
import org.weakref.jmx.Managed;

import static java.util.Objects.requireNonNull;

public final class NodeMemoryStats
{
    private final NodeMemory memory;

    @Inject
    NodeMemoryStats(NodeMemory memory)
    {
        this.memory = requireNonNull(memory, "memory is null");
    }

    @Managed
    public long getLimitBytes()
    {
        return memory.limit();
    }

    @Managed
    public long getBufferedBytes()
    {
        return memory.bufferedBytes();
    }

    @Managed
    public long getRequiredBytes()
    {
        return memory.requiredBytes();
    }

    @Managed
    public int getWaitingThreads()
    {
        return memory.waitingThreads();
    }
}
