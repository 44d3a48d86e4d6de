package dev.trinopaimon.format.type;

import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;

import java.time.Instant;
import java.time.temporal.ChronoField;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;

/**
 * Paimon's form of a timestamp, zoned or not, and its conversion to and from Trino's native values.
 */
public record EpochTime(long millis, int nanosOfMilli)
{
    public EpochTime
    {
        checkArgument(nanosOfMilli >= 0 && nanosOfMilli < 1_000_000, "nanosOfMilli is out of range: %s", nanosOfMilli);
    }

    public static EpochTime fromInstant(Instant instant)
    {
        return new EpochTime(instant.toEpochMilli(), instant.get(ChronoField.NANO_OF_SECOND) % 1_000_000);
    }

    public static EpochTime fromNative(Type type, Object value)
    {
        return switch (value) {
            case Long packed when type instanceof TimestampWithTimeZoneType -> new EpochTime(unpackMillisUtc(packed), 0);
            case Long micros -> new EpochTime(floorDiv(micros, 1000), floorMod(micros, 1000) * 1000);
            case LongTimestamp timestamp -> new EpochTime(floorDiv(timestamp.getEpochMicros(), 1000), floorMod(timestamp.getEpochMicros(), 1000) * 1000 + timestamp.getPicosOfMicro() / 1000);
            case LongTimestampWithTimeZone timestamp -> new EpochTime(timestamp.getEpochMillis(), timestamp.getPicosOfMilli() / 1000);
            default -> throw new IllegalArgumentException("Not a timestamp: " + type);
        };
    }

    public Object toNative(Type type)
    {
        if (type instanceof TimestampWithTimeZoneType zoned) {
            if (zoned.isShort()) {
                return packDateTimeWithZone(millis, UTC_KEY);
            }
            return LongTimestampWithTimeZone.fromEpochMillisAndFraction(millis, nanosOfMilli * 1000, UTC_KEY);
        }
        if (((TimestampType) type).isShort()) {
            return micros();
        }
        return new LongTimestamp(micros(), nanosOfMilli % 1000 * 1000);
    }

    public long micros()
    {
        return Math.addExact(Math.multiplyExact(millis, 1000L), nanosOfMilli / 1000);
    }

    public Instant toInstant()
    {
        return Instant.ofEpochMilli(millis).plusNanos(nanosOfMilli);
    }
}
