package dev.trinopaimon.product.read;

import dev.trinopaimon.product.SharedCluster;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.trino.filesystem.tracing.FileSystemAttributes;

import java.util.List;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * The rows of a query and the files that it opened, as the file system's trace shows them.
 */
public record FileAccesses(List<String> rows, Set<String> files)
{
    public static FileAccesses of(String sql)
    {
        SharedCluster cluster = SharedCluster.get();
        List<String> rows = cluster.query(sql);
        return new FileAccesses(rows, cluster.runner().getSpans().stream()
                .filter(span -> span.getName().equals("InputFile.newInput") || span.getName().equals("InputFile.newStream"))
                .map(SpanData::getAttributes)
                .map(attributes -> attributes.get(FileSystemAttributes.FILE_LOCATION))
                .collect(toImmutableSet()));
    }

    public List<String> dataFiles()
    {
        return matching(".*/data-[^/]*\\.(parquet|orc|avro)");
    }

    List<String> manifests()
    {
        return matching(".*/manifest-[0-9a-f][^/]*");
    }

    public List<String> matching(String pattern)
    {
        return files.stream().filter(file -> file.matches(pattern)).toList();
    }
}
