package dev.trinopaimon.plugin.scan;

import dev.trinopaimon.reader.scan.ChangeTask;
import io.trino.spi.connector.ConnectorSplit;

public record ChangeSplit(ChangeTask task)
        implements ConnectorSplit
{
    @Override
    public long getRetainedSizeInBytes()
    {
        return task.files().stream().mapToLong(file -> file.meta().estimatedSizeInBytes()).sum();
    }
}
