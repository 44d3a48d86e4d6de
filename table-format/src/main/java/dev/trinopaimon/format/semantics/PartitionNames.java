package dev.trinopaimon.format.semantics;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import io.airlift.slice.Slice;
import io.trino.spi.TrinoException;
import io.trino.spi.type.Int128;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_NANOSECOND;
import static java.time.ZoneOffset.UTC;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

/**
 * Spells partition values as Paimon does in folder names. Distinct partitions can share a name, so values always come
 * from manifests and never from paths.
 */
public final class PartitionNames
{
    private static final CharMatcher ESCAPED = CharMatcher.inRange('\0', '\u001F').or(CharMatcher.anyOf("\"#%'*/:=?\\{}[]^\u007F"));

    private static final Pattern ESCAPE_SEQUENCE = Pattern.compile("%(\\p{XDigit}{2})");
    private static final DateTimeFormatter TIME_OF_DAY = DateTimeFormatter.ofPattern("HH:mm:ss", ENGLISH);
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("uuuu-MM-dd", ENGLISH);

    private final String table;
    private final RowCodec codec;
    private final String defaultName;
    private final boolean legacy;
    private final ZoneId zone;

    public PartitionNames(RowCodec codec, TableOptions options, ZoneId zone)
    {
        this.table = options.table();
        this.codec = codec;
        this.defaultName = options.get(CoreOptions.PARTITION_DEFAULT_NAME);
        this.legacy = options.get(CoreOptions.PARTITION_LEGACY_NAME);
        this.zone = zone;
    }

    /**
     * Returns {@code a=1/b=2}, or the empty string for an unpartitioned table.
     */
    public String path(BinaryRow partition)
    {
        return texts(partition).entrySet().stream()
                .map(entry -> escape(entry.getKey()) + "=" + escape(entry.getValue()))
                .collect(joining("/"));
    }

    /**
     * Returns the unescaped text of each value by column name, in partition order.
     */
    public Map<String, String> texts(BinaryRow partition)
    {
        ImmutableMap.Builder<String, String> texts = ImmutableMap.builder();
        for (int index = 0; index < codec.fields().size(); index++) {
            DataField field = codec.fields().get(index);
            texts.put(field.name(), codec.value(partition, index).map(value -> text(field, value)).filter(text -> !text.isBlank()).orElse(defaultName));
        }
        return texts.buildOrThrow();
    }

    /**
     * Whether {@code partition.legacy-name} changes how values of the type are spelled.
     */
    public static boolean hasLegacyName(ScalarType type)
    {
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL, CHAR, VARCHAR -> false;
            case BINARY, VARBINARY, DATE, TIME, TIMESTAMP, TIMESTAMP_LTZ -> true;
        };
    }

    /**
     * The text that a folder's name stands for.
     */
    public static String unescape(String name)
    {
        return ESCAPE_SEQUENCE.matcher(name).replaceAll(match -> Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(match.group(1)))));
    }

    private String text(DataField field, Object value)
    {
        ScalarType type = (ScalarType) field.type();
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DOUBLE -> value.toString();
            case FLOAT -> Float.toString(Float.intBitsToFloat(((Long) value).intValue()));
            case DECIMAL -> new BigDecimal(value instanceof Int128 wide ? wide.toBigInteger() : BigInteger.valueOf((Long) value), type.scale()).toPlainString();
            case CHAR, VARCHAR -> ((Slice) value).toStringUtf8();
            case BINARY, VARBINARY -> {
                if (legacy) {
                    throw new TrinoException(NOT_SUPPORTED, "Cannot use table %s: binary partition column '%s' has no stable folder name unless 'partition.legacy-name' is false"
                            .formatted(table, field.name()));
                }
                yield ((Slice) value).toStringUtf8();
            }
            case DATE -> legacy ? value.toString() : DATE.format(LocalDate.ofEpochDay((Long) value));
            case TIME -> timeText(LocalTime.ofNanoOfDay((Long) value / PICOSECONDS_PER_NANOSECOND), type.precision());
            case TIMESTAMP, TIMESTAMP_LTZ -> timestampText(EpochTime.fromNative(field.storageType(), value).toInstant(), type);
        };
    }

    private String timeText(LocalTime time, int precision)
    {
        if (legacy) {
            return Long.toString(time.toNanoOfDay() / 1_000_000);
        }
        if (precision == 0) {
            return TIME_OF_DAY.format(time);
        }
        String digits = significantDigits(time);
        return TIME_OF_DAY.format(time) + "." + Strings.padEnd(digits.substring(0, Math.min(precision, digits.length())), 1, '0');
    }

    private String timestampText(Instant instant, ScalarType type)
    {
        if (legacy) {
            return LocalDateTime.ofInstant(instant, UTC).toString();
        }
        LocalDateTime local = LocalDateTime.ofInstant(instant, type.kind() == ScalarKind.TIMESTAMP_LTZ ? zone : UTC);
        String digits = Strings.padEnd(significantDigits(local.toLocalTime()), type.precision(), '0');
        return DATE.format(local) + " " + TIME_OF_DAY.format(local) + (digits.isEmpty() ? "" : "." + digits);
    }

    private static String significantDigits(LocalTime time)
    {
        return CharMatcher.is('0').trimTrailingFrom(Strings.padStart(Integer.toString(time.get(ChronoField.NANO_OF_SECOND)), 9, '0'));
    }

    private static String escape(String text)
    {
        StringBuilder escaped = new StringBuilder();
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (ESCAPED.matches(character)) {
                escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) character));
            }
            else {
                escaped.append(character);
            }
        }
        return escaped.toString();
    }
}
