package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import io.trino.spi.TrinoException;
import io.trino.spi.type.Timestamps;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

/**
 * Reads the time that a partition's values stand for.
 */
public final class PartitionTimes
{
    private static final DateTimeFormatter DEFAULT_FORMAT = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR, 1, 10, SignStyle.NORMAL)
            .appendPattern("-M-d[ H:m:s")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .toFormatter(Locale.ROOT);

    private static final List<DateTimeFormatter> DATE_SPELLINGS = ImmutableList.of(DateTimeFormatter.ISO_LOCAL_DATE, DateTimeFormatter.ofPattern("uuuuMMdd", Locale.ROOT), DateTimeFormatter.ofPattern("uuuu/MM/dd", Locale.ROOT));

    private final TableSemantics table;
    private final List<DataField> fields;
    private final Optional<String> pattern;
    private final DateTimeFormatter format;
    private final Pattern placeholder;

    public PartitionTimes(TableSemantics table)
    {
        this.table = table;
        this.fields = table.schema().partitionFields();
        this.pattern = table.options().find(ExpiryOptions.PARTITION_TIMESTAMP_PATTERN);
        this.format = table.options().find(ExpiryOptions.PARTITION_TIMESTAMP_FORMATTER).orElse(DEFAULT_FORMAT);
        // Longest first, so that $dt does not match within $dt2
        this.placeholder = Pattern.compile(fields.stream().map(DataField::name).sorted(comparingInt(String::length).reversed()).map(Pattern::quote).collect(joining("|", "\\$(", ")")));
    }

    /**
     * Where the table demands it, Paimon's writers and compaction jobs fail on a partition that is no time.
     */
    public static void checkStrict(TableSemantics table, List<BinaryRow> partitions)
    {
        if (!table.options().get(ExpiryOptions.PARTITION_TIMESTAMP_STRICT) || table.schema().partitionKeys().isEmpty()) {
            return;
        }
        if (table.options().find(ExpiryOptions.PARTITION_TIMESTAMP_FORMATTER).isEmpty() && table.options().find(ExpiryOptions.PARTITION_TIMESTAMP_PATTERN).isEmpty()) {
            return;
        }
        PartitionTimes times = new PartitionTimes(table);
        for (BinaryRow partition : partitions) {
            if (times.of(partition).isEmpty()) {
                throw new TrinoException(CONSTRAINT_VIOLATION, "Cannot write table %s: partition %s is not a time in the table's format, as option '%s' demands"
                        .formatted(table.name(), table.partitionNames().path(partition), ExpiryOptions.PARTITION_TIMESTAMP_STRICT.key()));
            }
        }
    }

    /**
     * Returns empty for values that are null or are not a time. A date or timestamp that stands alone needs no parsing.
     */
    public Optional<LocalDateTime> of(BinaryRow partition)
    {
        String template = pattern.orElse("$" + fields.getFirst().name());
        Matcher alone = placeholder.matcher(template.strip());
        Optional<LocalDateTime> typed = alone.matches() ? temporalValue(partition, fieldOf(alone)) : Optional.empty();
        return typed.or(() -> DATE_SPELLINGS.stream()
                .map(dates -> placeholder.matcher(template).replaceAll(match -> Matcher.quoteReplacement(text(partition, fieldOf(match), dates))))
                .flatMap(text -> parse(text).stream())
                .findFirst());
    }

    private int fieldOf(MatchResult placeholder)
    {
        return Lists.transform(fields, DataField::name).indexOf(placeholder.group(1));
    }

    /**
     * Folder names hold dates and times as counts, which no format could parse.
     */
    private String text(BinaryRow partition, int field, DateTimeFormatter dates)
    {
        DataField column = fields.get(field);
        if (((ScalarType) column.type()).kind() == ScalarKind.TIME && !partition.isNull(field)) {
            long picos = (Long) table.partitionCodec().value(partition, field).orElseThrow();
            return DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(picos / Timestamps.PICOSECONDS_PER_NANOSECOND));
        }
        boolean date = ((ScalarType) column.type()).kind() == ScalarKind.DATE;
        return temporalValue(partition, field)
                .map(time -> dates.format(time) + (date ? "" : " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time)))
                .orElseGet(() -> table.partitionNames().texts(partition).get(column.name()));
    }

    private Optional<LocalDateTime> temporalValue(BinaryRow partition, int field)
    {
        ScalarKind kind = ((ScalarType) fields.get(field).type()).kind();
        Optional<Object> value = table.partitionCodec().value(partition, field);
        if (kind == ScalarKind.DATE) {
            return value.map(days -> LocalDate.ofEpochDay((Long) days).atStartOfDay());
        }
        if (kind == ScalarKind.TIMESTAMP || kind == ScalarKind.TIMESTAMP_LTZ) {
            ZoneId zone = kind == ScalarKind.TIMESTAMP ? ZoneOffset.UTC : table.zone();
            return value.map(time -> LocalDateTime.ofInstant(EpochTime.fromNative(fields.get(field).storageType(), time).toInstant(), zone));
        }
        return Optional.empty();
    }

    private Optional<LocalDateTime> parse(String text)
    {
        try {
            TemporalAccessor time = format.parseBest(text, LocalDateTime::from, LocalDate::from);
            return Optional.of(time instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) time);
        }
        catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }
}
