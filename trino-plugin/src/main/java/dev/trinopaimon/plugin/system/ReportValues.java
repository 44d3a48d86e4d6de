package dev.trinopaimon.plugin.system;

import com.google.common.collect.Streams;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.plugin.type.SqlLiterals;
import dev.trinopaimon.reader.cast.Casts;
import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.type.Timestamps;
import io.trino.spi.type.VarcharType;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static java.util.stream.Collectors.joining;

/**
 * Values of system tables in the form that Paimon gives them.
 */
final class ReportValues
{
    private ReportValues() {}

    /**
     * A {@code timestamp(3)} of the server's clock at an instant.
     */
    static long localTime(TableSemantics table, long epochMillis)
    {
        return timestamp(LocalDateTime.ofInstant(Instant.ofEpochMilli(epochMillis), table.zone()));
    }

    static long timestamp(LocalDateTime time)
    {
        return timestamp(time.toInstant(ZoneOffset.UTC).toEpochMilli());
    }

    static long timestamp(long localMillis)
    {
        return localMillis * Timestamps.MICROSECONDS_PER_MILLISECOND;
    }

    /**
     * Such as <code>{2024-01-31, eu}</code>.
     */
    static String partition(TableSemantics table, BinaryRow partition)
    {
        return partitionTexts(table, partition).stream().map(text -> text.orElse("null")).collect(joining(", ", "{", "}"));
    }

    /**
     * Such as {@code day=2024-01-31/region=eu}.
     */
    static String partitionName(TableSemantics table, BinaryRow partition)
    {
        String absent = table.options().get(CoreOptions.PARTITION_DEFAULT_NAME);
        return Streams.zip(table.schema().partitionKeys().stream(), partitionTexts(table, partition).stream(), (key, text) -> key + "=" + text.orElse(absent)).collect(joining("/"));
    }

    static Optional<String> key(TableFiles table, DataFileMeta file, Function<DataFileMeta, BinaryRow> bound)
    {
        BinaryRow key = bound.apply(table.keys().toStored(file));
        List<DataField> fields = table.schema(file.schemaId()).keyFields();
        return Optional.of(key)
                .filter(_ -> key.fieldCount() > 0)
                .map(_ -> IntStream.range(0, fields.size()).mapToObj(position -> stored(key, position, fields.get(position).type())).collect(joining(", ", "[", "]")));
    }

    static String nullCounts(TableFiles table, DataFileMeta file)
    {
        List<OptionalLong> counts = file.valueStats().nullCounts();
        return byColumn(table, file, String.valueOf(file.rowCount()), (position, _) -> position < counts.size() && counts.get(position).isPresent() ? String.valueOf(counts.get(position).orElseThrow()) : "null");
    }

    static String bounds(TableFiles table, DataFileMeta file, BinaryRow bounds)
    {
        return byColumn(table, file, "null", (position, type) -> stored(bounds, position, type));
    }

    /**
     * Describes today's columns only, so that a dropped one gives nothing away.
     */
    private static String byColumn(TableFiles table, DataFileMeta file, String ifAddedLater, BiFunction<Integer, DataType, String> atPosition)
    {
        TableSchema written = table.schema(file.schemaId());
        Map<String, String> texts = new TreeMap<>();
        for (DataField column : table.schema().fields()) {
            texts.put(column.name(), written.findField(column.id())
                    .map(field -> {
                        int position = table.statisticsNames(file).map(names -> names.indexOf(field.name())).orElseGet(() -> written.fields().indexOf(field));
                        return position < 0 ? "null" : atPosition.apply(position, field.type());
                    })
                    .orElse(ifAddedLater));
        }
        return texts.toString();
    }

    /**
     * Paimon prints its internal values, so a date is a number of days.
     */
    private static String stored(BinaryRow row, int position, DataType type)
    {
        if (position >= row.fieldCount() || !(type instanceof ScalarType scalar)) {
            return "null";
        }
        return RowCodec.value(row, position, scalar)
                .map(value -> switch (scalar.kind()) {
                    case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DOUBLE, DATE -> value.toString();
                    case FLOAT -> Float.toString(Float.intBitsToFloat((int) (long) value));
                    case CHAR, VARCHAR -> ((Slice) value).toStringUtf8();
                    case DECIMAL, BINARY, VARBINARY -> SqlLiterals.text(scalar, value);
                    case TIME -> String.valueOf((long) value / Timestamps.PICOSECONDS_PER_MILLISECOND);
                    case TIMESTAMP, TIMESTAMP_LTZ -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(LocalDateTime.ofInstant(EpochTime.fromNative(StorageTypes.of(scalar), value).toInstant(), ZoneOffset.UTC));
                })
                .orElse("null");
    }

    private static List<Optional<String>> partitionTexts(TableSemantics table, BinaryRow partition)
    {
        List<DataField> fields = table.partitionCodec().fields();
        Page values = table.partitionCodec().toPage(partition);
        return IntStream.range(0, fields.size())
                .mapToObj(channel -> Casts.find(fields.get(channel).type(), ScalarType.STRING, table.zone()).orElseThrow().apply(values.getBlock(channel)))
                .map(text -> Optional.ofNullable((Slice) readNativeValue(VarcharType.VARCHAR, text, 0)).map(Slice::toStringUtf8))
                .collect(toImmutableList());
    }
}
