package dev.trinopaimon.format.codec;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.airlift.slice.Slice;
import io.trino.orc.MemoryOrcDataSource;
import io.trino.orc.OrcColumn;
import io.trino.orc.OrcDataSourceId;
import io.trino.orc.OrcPredicate;
import io.trino.orc.OrcReader;
import io.trino.orc.OrcReaderOptions;
import io.trino.orc.OrcRecordReader;
import io.trino.spi.block.Block;
import io.trino.spi.block.SqlRow;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.Timestamps;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import org.joda.time.DateTimeZone;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.memory.context.AggregatedMemoryContext.newSimpleAggregatedMemoryContext;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static java.lang.Math.floorDiv;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Reads manifests in ORC, which Paimon wrote up to version 1.3 when {@code manifest.format} asked for it.
 */
public final class OrcMetadataFile
{
    private static final byte[] MAGIC = "ORC".getBytes(UTF_8);

    private OrcMetadataFile() {}

    public static boolean isOrc(byte[] content)
    {
        return content.length >= MAGIC.length && Arrays.equals(content, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
    }

    public static <T> List<T> read(String fileName, byte[] content, Function<MetadataRecord, T> decoder)
            throws IOException
    {
        OrcReader file = OrcReader.createOrcReader(new MemoryOrcDataSource(new OrcDataSourceId(fileName), wrappedBuffer(content)), new OrcReaderOptions())
                .orElseThrow(() -> new IOException("it is empty"));
        RowType type = (RowType) typeOf(file.getRootColumn());
        ImmutableList.Builder<T> records = ImmutableList.builder();
        try (OrcRecordReader reader = file.createRecordReader(
                file.getRootColumn().getNestedColumns(),
                type.getFieldTypes(),
                false,
                OrcPredicate.TRUE,
                DateTimeZone.UTC,
                newSimpleAggregatedMemoryContext(),
                OrcReader.MAX_BATCH_SIZE,
                failure -> new IllegalArgumentException(failure.getMessage(), failure))) {
            for (SourcePage page = reader.nextPage(); page != null; page = reader.nextPage()) {
                for (int position = 0; position < page.getPositionCount(); position++) {
                    records.add(decoder.apply(record(type, page::getBlock, position)));
                }
            }
        }
        return records.build();
    }

    private static Type typeOf(OrcColumn column)
    {
        return switch (column.getColumnType().getOrcTypeKind()) {
            case BOOLEAN -> BooleanType.BOOLEAN;
            case BYTE -> TinyintType.TINYINT;
            case SHORT, INT, LONG -> BigintType.BIGINT;
            case STRING, VARCHAR, CHAR -> VarcharType.VARCHAR;
            case BINARY -> VarbinaryType.VARBINARY;
            case TIMESTAMP -> TimestampType.TIMESTAMP_MILLIS;
            case LIST -> new ArrayType(typeOf(column.getNestedColumns().getFirst()));
            case STRUCT -> RowType.from(Lists.transform(column.getNestedColumns(), field -> RowType.field(field.getColumnName(), typeOf(field))));
            case FLOAT, DOUBLE, DECIMAL, DATE, TIMESTAMP_INSTANT, MAP, UNION -> throw new IllegalArgumentException("field %s has an unexpected type".formatted(column.getPath()));
        };
    }

    private static MetadataRecord record(RowType type, IntFunction<Block> fields, int position)
    {
        return new MetadataRecord(name -> {
            int index = Iterables.indexOf(type.getFields(), field -> field.getName().orElseThrow().equalsIgnoreCase(name));
            return index < 0 ? Optional.empty() : value(type.getFields().get(index).getType(), fields.apply(index), position);
        });
    }

    private static Optional<Object> value(Type type, Block block, int position)
    {
        return Optional.ofNullable(readNativeValue(type, block, position)).map(value -> switch (value) {
            case Slice bytes -> type instanceof VarcharType ? bytes.toStringUtf8() : bytes.toByteBuffer();
            case Long micros when type instanceof TimestampType -> floorDiv(micros, Timestamps.MICROSECONDS_PER_MILLISECOND);
            case SqlRow row -> record((RowType) type, row::getRawFieldBlock, row.getRawIndex());
            case Block elements -> IntStream.range(0, elements.getPositionCount()).mapToObj(index -> value(((ArrayType) type).getElementType(), elements, index).orElse(null)).toList();
            default -> value;
        });
    }
}
