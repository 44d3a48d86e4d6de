package dev.trinopaimon.plugin.scan;

import dev.trinopaimon.reader.scan.ChangeTask;
import io.trino.spi.connector.ConnectorSplit;

import java.util.stream.Stream;

public record ChangeSplit(ChangeTask task)
        implements ConnectorSplit
{
    @Override
    public long getRetainedSizeInBytes()
    {
        return Stream.concat(task.before().stream(), task.after().stream()).mapToLong(file -> file.meta().estimatedSizeInBytes()).sum();
    }
}
