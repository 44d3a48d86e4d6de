package dev.trinopaimon.plugin.write;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;

public final class WriteConfig
{
    private DataSize maxBufferMemory = DataSize.ofBytes(Runtime.getRuntime().maxMemory() * 15 / 100);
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
