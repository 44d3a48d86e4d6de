package dev.trinopaimon.files.blocks;

import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.Fixed12BlockBuilder;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;

import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

/**
 * Appends timestamps of any storage type without an object per value.
 */
public final class TimestampValues
{
    private TimestampValues() {}

    /**
     * Drops the digits that the type cannot hold.
     */
    public static void write(Type type, BlockBuilder builder, long millis, int nanosOfMilli)
    {
        if (type instanceof TimestampWithTimeZoneType zoned) {
            long packed = packDateTimeWithZone(millis, UTC_KEY);
            if (zoned.isShort()) {
                type.writeLong(builder, packed);
            }
            else {
                ((Fixed12BlockBuilder) builder).writeFixed12(packed, (zoned.getPrecision() == 6 ? nanosOfMilli / 1000 * 1000 : nanosOfMilli) * 1000);
            }
            return;
        }
        TimestampType plain = (TimestampType) type;
        long micros = Math.multiplyExact(millis, 1000) + (plain.getPrecision() == 3 ? 0 : nanosOfMilli / 1000);
        if (plain.isShort()) {
            type.writeLong(builder, micros);
        }
        else {
            ((Fixed12BlockBuilder) builder).writeFixed12(micros, nanosOfMilli % 1000 * 1000);
        }
    }
}
