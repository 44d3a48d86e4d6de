package dev.trinopaimon.plugin.type;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Optional;

import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNullElse;

/**
 * Reads a point in time as SQL spells it, such as {@code 2026-01-31 18:00:00 UTC}. All but the date may be left out.
 */
public final class TimeText
{
    private static final DateTimeFormatter FORMAT = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendPattern("[[ ]['T']")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("][[ ]")
            .parseCaseSensitive()
            .appendZoneOrOffsetId()
            .toFormatter(ENGLISH);

    private TimeText() {}

    /**
     * @param zone counts if the text has none
     */
    public static Optional<Instant> parse(String text, ZoneId zone)
    {
        try {
            TemporalAccessor parts = FORMAT.parse(text.strip());
            LocalTime time = requireNonNullElse(parts.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
            return Optional.of(LocalDate.from(parts).atTime(time).atZone(requireNonNullElse(parts.query(TemporalQueries.zone()), zone)).toInstant());
        }
        catch (DateTimeException _) {
            return Optional.empty();
        }
    }
}
