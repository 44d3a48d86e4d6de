package dev.trinopaimon.maintenance.expire;

import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.store.TagStore;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;

import static java.util.Locale.ENGLISH;

/**
 * Finds the snapshots that Paimon will tag under option {@code tag.automatic-creation}. At its next commit, it goes through
 * the snapshots after its newest automatic tag, and tags the first that was made after the end of the following period.
 */
final class AutomaticTags
{
    private AutomaticTags() {}

    /**
     * The answer is exact up to the first snapshot that is due a tag, which is where expiry stops.
     */
    static Predicate<Snapshot> due(TableFiles table)
    {
        TableOptions options = table.options();
        return switch (options.get(ExpiryOptions.TAG_CREATION)) {
            // A batch job tags the latest snapshot as it ends, and never an earlier one
            case NONE, BATCH -> _ -> false;
            case PROCESS_TIME -> due(table, snapshot -> OptionalLong.of(snapshot.timeMillis()), options.find(ExpiryOptions.PROCESS_TIME_ZONE).orElse(table.semantics().zone()));
            case WATERMARK -> due(table, snapshot -> snapshot.watermark().stream().filter(time -> time != Long.MIN_VALUE).findAny(), options.get(ExpiryOptions.WATERMARK_TIME_ZONE));
        };
    }

    private static Predicate<Snapshot> due(TableFiles table, Function<Snapshot, OptionalLong> clock, ZoneId zone)
    {
        Periods periods = Periods.of(table.options());
        TagStore tags = new TagStore(table);
        Optional<Tag> newest = tags.names().stream()
                .filter(name -> periods.start(name).isPresent())
                .max(Comparator.comparing(name -> periods.start(name).orElseThrow()))
                .flatMap(tags::find);
        long taggedId = newest.map(tag -> tag.snapshot().id()).orElse(0L);
        // A tag is named after the start of its period
        LocalDateTime dueFrom = newest.flatMap(tag -> periods.start(tag.name()))
                .map(start -> start.plus(periods.length().multipliedBy(2)).plus(table.options().get(ExpiryOptions.TAG_DELAY)))
                .orElse(LocalDateTime.MIN);
        return snapshot -> snapshot.id() > taggedId && clock.apply(snapshot).stream().anyMatch(time -> !LocalDateTime.ofInstant(Instant.ofEpochMilli(time), zone).isBefore(dueFrom));
    }

    private record Periods(Duration length, DateTimeFormatter names)
    {
        static Periods of(TableOptions options)
        {
            String formatter = options.get(ExpiryOptions.TAG_PERIOD_FORMATTER);
            String day = formatter.equals("with_dashes") ? "uuuu-MM-dd" : "uuuuMMdd";
            return options.find(ExpiryOptions.TAG_PERIOD_DURATION).map(length -> named(length, "uuuuMMddHHmm")).orElseGet(() -> switch (options.get(ExpiryOptions.TAG_PERIOD)) {
                case DAILY -> named(Duration.ofDays(1), day);
                case HOURLY -> named(Duration.ofHours(1), day + (formatter.endsWith("spaces") ? "HH" : " HH"));
                case TWO_HOURS -> named(Duration.ofHours(2), "uuuu-MM-dd HH");
            });
        }

        private static Periods named(Duration length, String pattern)
        {
            DateTimeFormatterBuilder names = new DateTimeFormatterBuilder().appendValue(ChronoField.YEAR, 4).appendPattern(pattern.substring("uuuu".length()));
            return new Periods(length, names.toFormatter(ENGLISH).withResolverStyle(ResolverStyle.STRICT));
        }

        /**
         * Returns empty if the name is not that of an automatic tag.
         */
        Optional<LocalDateTime> start(String tag)
        {
            try {
                ParsePosition position = new ParsePosition(0);
                TemporalAccessor time = names.parse(tag, position);
                if (time.isSupported(ChronoField.HOUR_OF_DAY)) {
                    return Optional.of(LocalDateTime.from(time)).filter(_ -> position.getIndex() == tag.length());
                }
                // For daily tags, Paimon ignores what follows a space
                return Optional.of(LocalDate.from(time).atStartOfDay()).filter(_ -> position.getIndex() == tag.length() || tag.charAt(position.getIndex()) == ' ');
            }
            catch (DateTimeException _) {
                return Optional.empty();
            }
        }
    }
}
