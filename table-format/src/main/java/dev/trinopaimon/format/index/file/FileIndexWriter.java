package dev.trinopaimon.format.index.file;

import com.google.common.collect.Maps;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.Page;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Builds all indexes of one data file.
 */
public final class FileIndexWriter
{
    public static final String FILE_SUFFIX = ".index";

    private final Map<IndexDefinition, IndexBuilder> builders;

    private FileIndexWriter(List<IndexDefinition> definitions)
    {
        this.builders = Maps.toMap(definitions, definition -> definition.builder().get());
    }

    /**
     * Returns empty if the table asks for no index of these columns, and refuses those that cannot be written.
     */
    public static Optional<Supplier<FileIndexWriter>> factoryFor(TableSemantics table, List<DataField> columns)
    {
        List<IndexDefinition> definitions = IndexDefinition.allOf(table, columns);
        return definitions.isEmpty() ? Optional.empty() : Optional.of(() -> new FileIndexWriter(definitions));
    }

    /**
     * @param page starts with one channel per field
     */
    public void add(Page page)
    {
        builders.forEach((definition, builder) -> builder.add(definition.values().apply(page)));
    }

    public long retainedBytes()
    {
        return builders.values().stream().mapToLong(IndexBuilder::retainedBytes).sum();
    }

    public byte[] serialize()
            throws IOException
    {
        Map<String, Map<String, byte[]>> indexes = new LinkedHashMap<>();
        for (Map.Entry<IndexDefinition, IndexBuilder> index : builders.entrySet()) {
            indexes.computeIfAbsent(index.getKey().name(), _ -> new LinkedHashMap<>()).put(index.getKey().indexType(), index.getValue().serialize());
        }
        return IndexContainer.write(indexes);
    }
}
