package dev.trinopaimon.files.orc;

import com.google.common.math.LongMath;
import dev.trinopaimon.files.blocks.TimestampValues;
import dev.trinopaimon.files.io.Domains;
import dev.trinopaimon.format.type.EpochTime;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.Type;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.TimeZone;
import java.util.function.Supplier;

import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_NANOS;
import static java.lang.Math.floorMod;

/**
 * Gives ORC timestamps the values that Paimon reads. Trino's reader differs from Apache ORC's before 1970 and in old
 * zone rules, so it only decodes each column as nanosecond instants, from which the stored numbers are recovered.
 */
final class OrcTimestampDecoding
{
    static final Type DECODED_TYPE = TIMESTAMP_TZ_NANOS;

    private static final long ORC_EPOCH_MILLIS = Instant.parse("2015-01-01T00:00:00Z").toEpochMilli();
    private static final TimeZone NO_SHIFT = TimeZone.getTimeZone(ZoneOffset.UTC);
    private static final long ROUNDING_MARGIN_MILLIS = 2000;
    private static final long ZONE_MARGIN_MILLIS = Duration.ofDays(1).toMillis();

    private final Type target;
    private final boolean wallClock;
    private final Supplier<TimeZone> zone;

    /**
     * @param wallClock whether the column is ORC's timestamp, which counts from 2015 in the writer's zone, and not its instant
     * @param writerZone of the current stripe
     * @param legacyZone what instants are shifted by
     */
    OrcTimestampDecoding(Type target, boolean wallClock, Supplier<TimeZone> writerZone, Optional<TimeZone> legacyZone)
    {
        this.target = target;
        this.wallClock = wallClock;
        this.zone = wallClock ? writerZone : () -> legacyZone.orElse(NO_SHIFT);
    }

    /**
     * Statistics are in milliseconds, share the one-second errors before 1970, and know nothing of the legacy shift.
     */
    Domain statisticsDomain(Domain domain)
    {
        long margin = wallClock || zone.get().hasSameRules(NO_SHIFT) ? ROUNDING_MARGIN_MILLIS : ZONE_MARGIN_MILLIS;
        return Domains.mapBounds(domain, TimestampType.TIMESTAMP_MILLIS, value -> micros(value, -margin), value -> micros(value, margin));
    }

    private long micros(Object value, long addedMillis)
    {
        return LongMath.saturatedMultiply(EpochTime.fromNative(target, value).millis() + addedMillis, 1000);
    }

    Block convert(ValueBlock block)
    {
        Fixed12Block decoded = (Fixed12Block) block;
        TimeZone shift = zone.get();
        long epochShift = wallClock ? shift.getOffset(ORC_EPOCH_MILLIS - shift.getRawOffset()) : 0;
        BlockBuilder result = target.createBlockBuilder(null, block.getPositionCount());
        for (int position = 0; position < block.getPositionCount(); position++) {
            if (block.isNull(position)) {
                result.appendNull();
                continue;
            }
            long millis = unpackMillisUtc(decoded.getFixed12First(position));
            int nanosOfMilli = decoded.getFixed12Second(position) / 1000;
            boolean hasMillis = floorMod(millis, 1000) != 0;
            // Trino takes a second off before 1970 for any fraction; Apache ORC only for one of a millisecond or more
            if (millis < 0 && (hasMillis || nanosOfMilli != 0)) {
                millis += 1000;
            }
            millis -= epochShift;
            if (millis < 0 && hasMillis) {
                millis -= 1000;
            }
            TimestampValues.write(target, result, millis + shift.getOffset(millis), nanosOfMilli);
        }
        return result.build();
    }
}
