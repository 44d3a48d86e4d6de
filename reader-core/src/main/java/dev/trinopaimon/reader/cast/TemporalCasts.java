package dev.trinopaimon.reader.cast;

import com.google.common.math.IntMath;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.trino.spi.type.Type;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MILLISECOND;
import static java.lang.Math.floorMod;
import static java.time.ZoneOffset.UTC;

/**
 * Casts to dates, times and timestamps. Zoned timestamps meet wall clocks in the given zone.
 */
final class TemporalCasts
{
    private TemporalCasts() {}

    static Optional<UnaryOperator<Object>> find(ScalarType source, ScalarType target, ZoneId zone)
    {
        if (ScalarCasts.isTimestamp(target)) {
            Type type = StorageTypes.of(target);
            return toTimestamp(source, target, zone).map(cast -> value -> cast.apply(value).toNative(type));
        }
        boolean date = target.kind() == ScalarKind.DATE;
        if (ScalarCasts.isText(source)) {
            return Optional.of(value -> date ? TemporalText.parseEpochDay(ScalarCasts.text(value)) : TemporalText.parseMillisOfDay(ScalarCasts.text(value)) * PICOSECONDS_PER_MILLISECOND);
        }
        if (ScalarCasts.isTimestamp(source)) {
            return Optional.of(wallClock(source, zone).andThen(clock -> date ? clock.toLocalDate().toEpochDay() : clock.getLong(ChronoField.MILLI_OF_DAY) * PICOSECONDS_PER_MILLISECOND)::apply);
        }
        return Optional.empty();
    }

    static Function<Object, LocalDateTime> wallClock(ScalarType timestamp, ZoneId zone)
    {
        Type type = StorageTypes.of(timestamp);
        return value -> LocalDateTime.ofInstant(EpochTime.fromNative(type, value).toInstant(), zoneOf(timestamp, zone));
    }

    private static Optional<Function<Object, EpochTime>> toTimestamp(ScalarType source, ScalarType target, ZoneId zone)
    {
        ZoneId targetZone = zoneOf(target, zone);
        return switch (source.kind()) {
            // Paimon stores the wall clock of these seconds, even in a zoned timestamp
            case INT, BIGINT -> Optional.of(value -> atZone(LocalDateTime.ofInstant(Instant.ofEpochMilli((long) value * 1000), targetZone), UTC));
            case DATE -> Optional.of(value -> atZone(LocalDate.ofEpochDay((long) value).atStartOfDay(), targetZone));
            case TIME -> Optional.of(value -> new EpochTime((long) value / PICOSECONDS_PER_MILLISECOND, 0));
            case CHAR, VARCHAR -> Optional.of(value -> atZone(TemporalText.parseTimestamp(ScalarCasts.text(value), target), targetZone));
            case TIMESTAMP, TIMESTAMP_LTZ -> {
                // Between zoned types the instant stays, also where a wall clock would be ambiguous
                boolean sameKind = source.kind() == target.kind();
                Function<Object, EpochTime> moved = wallClock(source, sameKind ? UTC : zone).andThen(clock -> atZone(clock, sameKind ? UTC : targetZone));
                yield Optional.of(target.precision() < source.precision() ? moved.andThen(time -> truncate(time, target.precision())) : moved);
            }
            case BOOLEAN, TINYINT, SMALLINT, FLOAT, DOUBLE, DECIMAL, BINARY, VARBINARY -> Optional.empty();
        };
    }

    private static EpochTime truncate(EpochTime time, int precision)
    {
        if (precision <= 3) {
            return new EpochTime(time.millis() - floorMod(time.millis(), IntMath.pow(10, 3 - precision)), 0);
        }
        return new EpochTime(time.millis(), time.nanosOfMilli() - time.nanosOfMilli() % IntMath.pow(10, 9 - precision));
    }

    private static EpochTime atZone(LocalDateTime clock, ZoneId zone)
    {
        return EpochTime.fromInstant(clock.atZone(zone).toInstant());
    }

    private static ZoneId zoneOf(ScalarType timestamp, ZoneId zone)
    {
        return timestamp.kind() == ScalarKind.TIMESTAMP_LTZ ? zone : UTC;
    }
}
