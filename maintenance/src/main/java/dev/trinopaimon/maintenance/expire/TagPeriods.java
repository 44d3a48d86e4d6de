package dev.trinopaimon.maintenance.expire;

import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.options.TableOptions;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Optional;

import static java.util.Locale.ENGLISH;

/**
 * The periods after which automatic tags are named.
 */
record TagPeriods(Duration length, DateTimeFormatter names)
{
    static TagPeriods of(TableOptions options)
    {
        String formatter = options.get(ExpiryOptions.TAG_PERIOD_FORMATTER);
        String day = formatter.equals("with_dashes") ? "uuuu-MM-dd" : "uuuuMMdd";
        return options.find(ExpiryOptions.TAG_PERIOD_DURATION).map(length -> named(length, "uuuuMMddHHmm")).orElseGet(() -> switch (options.get(ExpiryOptions.TAG_PERIOD)) {
            case DAILY -> named(Duration.ofDays(1), day);
            case HOURLY -> named(Duration.ofHours(1), day + (formatter.endsWith("spaces") ? "HH" : " HH"));
            case TWO_HOURS -> named(Duration.ofHours(2), "uuuu-MM-dd HH");
        });
    }

    private static TagPeriods named(Duration length, String pattern)
    {
        DateTimeFormatterBuilder names = new DateTimeFormatterBuilder().appendValue(ChronoField.YEAR, 4).appendPattern(pattern.substring("uuuu".length()));
        return new TagPeriods(length, names.toFormatter(ENGLISH).withResolverStyle(ResolverStyle.STRICT));
    }

    /**
     * The start of the last period that has ended at the time.
     */
    LocalDateTime lastEnded(LocalDateTime time)
    {
        long millis = time.toInstant(ZoneOffset.UTC).toEpochMilli();
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(millis - Math.floorMod(millis, length.toMillis())), ZoneOffset.UTC).minus(length);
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
