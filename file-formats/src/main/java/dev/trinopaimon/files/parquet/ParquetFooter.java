package dev.trinopaimon.files.parquet;

import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import io.airlift.slice.Slice;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.metadata.ParquetMetadata;
import io.trino.parquet.reader.MetadataReader;
import io.trino.spi.TrinoException;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Strings.nullToEmpty;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;

/**
 * Reads a footer so that names keep their case. Trino's reader lower-cases them, which would confuse columns that
 * differ only in case, so each name is first replaced by one that lower-casing leaves alone.
 */
final class ParquetFooter
{
    private static final char ESCAPE = '^';

    private static final Pattern ESCAPED = Pattern.compile("\\^(?:([a-z])|(\\d+);)");
    private static final Slice ENCRYPTED_MAGIC = utf8Slice("PARE");

    private ParquetFooter() {}

    static ParquetMetadata read(ParquetDataSource source, ParquetReaderOptions options, List<DataField> columns)
            throws IOException
    {
        Slice bytes = MetadataReader.readFooterBytes(source, options);
        if (bytes.slice(bytes.length() - ENCRYPTED_MAGIC.length(), ENCRYPTED_MAGIC.length()).equals(ENCRYPTED_MAGIC)) {
            throw new TrinoException(NOT_SUPPORTED, "Parquet encryption is not supported");
        }
        FileMetaData footer = Util.readFileMetaData(bytes.getInput());
        FooterChecksum.verify(bytes, nullToEmpty(footer.getCreated_by()));
        checkChunksMatchSchema(footer);
        TimestampUnits.addMissing(footer.getSchema(), columns);
        footer.getSchema().forEach(element -> element.setName(escape(element.getName())));
        for (RowGroup rowGroup : footer.getRow_groups()) {
            for (ColumnChunk chunk : rowGroup.getColumns()) {
                if (chunk.isSetMeta_data()) {
                    chunk.getMeta_data().getPath_in_schema().replaceAll(ParquetFooter::escape);
                }
            }
        }
        return new ParquetMetadata(footer, source.getId(), Optional.empty());
    }

    /**
     * A column with a damaged name would pass for one that the file lacks, and read as null.
     */
    private static void checkChunksMatchSchema(FileMetaData footer)
    {
        if (footer.getRow_groups().isEmpty()) {
            return;
        }
        Set<String> names = footer.getSchema().stream().map(SchemaElement::getName).collect(toImmutableSet());
        for (ColumnChunk chunk : footer.getRow_groups().getFirst().getColumns()) {
            if (chunk.isSetMeta_data()) {
                checkArgument(names.containsAll(chunk.getMeta_data().getPath_in_schema()), "its schema lacks its column %s", chunk.getMeta_data().getPath_in_schema());
            }
        }
    }

    static String escape(String name)
    {
        StringBuilder escaped = new StringBuilder(name.length());
        for (int index = 0; index < name.length(); index++) {
            char character = name.charAt(index);
            if (character >= 'A' && character <= 'Z') {
                escaped.append(ESCAPE).append(Character.toLowerCase(character));
            }
            else if (character == ESCAPE || character > 127) {
                escaped.append(ESCAPE).append((int) character).append(';');
            }
            else {
                escaped.append(character);
            }
        }
        return escaped.toString();
    }

    static String unescape(String name)
    {
        return ESCAPED.matcher(name).replaceAll(match -> Matcher.quoteReplacement(match.group(1) != null ? match.group(1).toUpperCase(ENGLISH) : Character.toString(Integer.parseInt(match.group(2)))));
    }

    /**
     * The same type with the field names that its column has in a footer from {@link #read}.
     */
    static Type escape(Type type)
    {
        return switch (type) {
            case ArrayType array -> new ArrayType(escape(array.getElementType()));
            case MapType map -> new MapType(escape(map.getKeyType()), escape(map.getValueType()), StorageTypes.TYPE_OPERATORS);
            case RowType row -> RowType.from(row.getFields().stream()
                    .map(field -> RowType.field(escape(field.getName().orElseThrow()), escape(field.getType())))
                    .collect(toImmutableList()));
            default -> type;
        };
    }
}
