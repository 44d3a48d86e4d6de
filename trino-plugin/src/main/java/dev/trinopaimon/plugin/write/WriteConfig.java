package dev.trinopaimon.plugin.write;

import dev.trinopaimon.format.memory.NodeMemory;
import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;

import java.util.Optional;

public final class WriteConfig
{
    private DataSize maxBufferMemory = DataSize.ofBytes(NodeMemory.DEFAULT_BUFFER_LIMIT);
    private Optional<DataSize> maxNodeMemory = Optional.empty();
    private String spillDirectory = System.getProperty("java.io.tmpdir");

    public DataSize getMaxBufferMemory()
    {
        return maxBufferMemory;
    }

    @Config("paimon.write.max-buffer-memory")
    @ConfigDescription("Memory that all write buffers of a node share")
    public WriteConfig setMaxBufferMemory(DataSize maxBufferMemory)
    {
        this.maxBufferMemory = maxBufferMemory;
        return this;
    }

    /**
     * Unless it is set, it grows with a larger limit for the buffers.
     */
    public DataSize getMaxNodeMemory()
    {
        return maxNodeMemory.orElseGet(() -> DataSize.ofBytes(NodeMemory.DEFAULT_LIMIT + Math.max(0, maxBufferMemory.toBytes() - NodeMemory.DEFAULT_BUFFER_LIMIT)));
    }

    @Config("paimon.max-node-memory")
    @ConfigDescription("Memory of a node for write buffers and for all that Trino cannot count")
    public WriteConfig setMaxNodeMemory(DataSize maxNodeMemory)
    {
        this.maxNodeMemory = Optional.ofNullable(maxNodeMemory);
        return this;
    }

    public String getSpillDirectory()
    {
        return spillDirectory;
    }

    @Config("paimon.write.spill-directory")
    @ConfigDescription("Local directory for the rows that do not fit the write buffers")
    public WriteConfig setSpillDirectory(String spillDirectory)
    {
        this.spillDirectory = spillDirectory;
        return this;
    }
}
