package dev.trinopaimon.reader.cast;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.VariantDataType;
import io.trino.spi.block.Block;
import io.trino.spi.block.SqlMap;
import io.trino.spi.block.SqlRow;
import io.trino.spi.type.Type;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_NANOSECOND;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

/**
 * The text that Paimon makes of a value when its column becomes a string.
 */
final class ValueText
{
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("HH:mm:ss", ENGLISH);

    private ValueText() {}

    /**
     * The function takes native values of the storage type, other than null.
     */
    static Optional<Function<Object, String>> formatter(DataType type, ZoneId zone)
    {
        return switch (type) {
            case ScalarType scalar -> Optional.of(scalarFormatter(scalar, zone));
            case ArrayDataType array -> cells(array.element(), zone).map(element -> value -> {
                Block elements = (Block) value;
                return join(elements.getPositionCount(), index -> element.format(elements, index), "[", "]");
            });
            case MapDataType map -> cells(map.key(), zone).flatMap(key -> cells(map.value(), zone).map(entry -> value -> {
                SqlMap entries = (SqlMap) value;
                int offset = entries.getRawOffset();
                return join(entries.getSize(), index -> key.format(entries.getRawKeyBlock(), offset + index) + " -> " + entry.format(entries.getRawValueBlock(), offset + index), "{", "}");
            }));
            case RowDataType row -> {
                List<Cells> fields = row.fields().stream().flatMap(field -> cells(field.type(), zone).stream()).collect(toImmutableList());
                yield fields.size() < row.fields().size() ? Optional.empty() : Optional.of(value -> {
                    SqlRow values = (SqlRow) value;
                    return join(fields.size(), index -> fields.get(index).format(values.getRawFieldBlock(index), values.getRawIndex()), "{", "}");
                });
            }
            case MultisetDataType _, VariantDataType _, BlobDataType _, OpaqueType _ -> Optional.empty();
        };
    }

    private static Function<Object, String> scalarFormatter(ScalarType type, ZoneId zone)
    {
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DOUBLE -> Object::toString;
            case FLOAT -> value -> Float.toString(Float.intBitsToFloat((int) (long) value));
            case DECIMAL -> value -> NumberCasts.fromDecimal(type, value).toPlainString();
            case CHAR, VARCHAR, BINARY, VARBINARY -> ScalarCasts::text;
            case DATE -> value -> LocalDate.ofEpochDay((long) value).toString();
            case TIME -> value -> formatTime(LocalTime.ofNanoOfDay((long) value / PICOSECONDS_PER_NANOSECOND), type.precision());
            case TIMESTAMP, TIMESTAMP_LTZ -> TemporalCasts.wallClock(type, zone).andThen(new DateTimeFormatterBuilder()
                    .appendPattern("uuuu-MM-dd HH:mm:ss")
                    .appendFraction(ChronoField.NANO_OF_SECOND, type.precision(), 9, true)
                    .toFormatter(ENGLISH)::format);
        };
    }

    private static String formatTime(LocalTime time, int precision)
    {
        if (precision == 0) {
            return SECONDS.format(time);
        }
        String digits = CharMatcher.is('0').trimTrailingFrom(Strings.padStart(String.valueOf(time.get(ChronoField.MILLI_OF_SECOND)), 3, '0'));
        return SECONDS.format(time) + "." + (digits.isEmpty() ? "0" : digits.substring(0, Math.min(precision, digits.length())));
    }

    private static Optional<Cells> cells(DataType type, ZoneId zone)
    {
        return formatter(type, zone).map(formatter -> new Cells(StorageTypes.of(type), formatter));
    }

    private static String join(int count, IntFunction<String> part, String prefix, String suffix)
    {
        return IntStream.range(0, count).mapToObj(part).collect(joining(", ", prefix, suffix));
    }

    private record Cells(Type type, Function<Object, String> formatter)
    {
        String format(Block block, int position)
        {
            return block.isNull(position) ? "null" : formatter.apply(readNativeValue(type, block, position));
        }
    }
}
