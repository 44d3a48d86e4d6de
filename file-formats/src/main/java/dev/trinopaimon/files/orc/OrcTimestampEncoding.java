package dev.trinopaimon.files.orc;

import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.trino.spi.TrinoException;
import io.trino.spi.type.Type;

import java.time.Duration;
import java.time.ZoneOffset;
import java.util.TimeZone;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/**
 * Turns timestamps into the values from which Paimon's ORC reader gets them back, and refuses those that have none.
 * All become instants, because only for those does Trino's writer round seconds before 1970 as Apache ORC expects.
 */
final class OrcTimestampEncoding
{
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    private OrcTimestampEncoding() {}

    static LeafConversion conversion(TableSemantics table, String column, ScalarType type)
    {
        Type from = StorageTypes.of(type);
        Type to = StorageTypes.of(ScalarType.of(ScalarKind.TIMESTAMP_LTZ, type.precision()));
        boolean shifted = type.kind() == ScalarKind.TIMESTAMP_LTZ && table.options().get(FileOptions.ORC_LEGACY_ZONED_TIMESTAMPS);
        TimeZone zone = TimeZone.getTimeZone(shifted ? table.zone() : ZoneOffset.UTC);
        return LeafConversion.ofValues(from, to, value -> {
            EpochTime time = EpochTime.fromNative(from, value);
            long stored = time.millis() - zone.getOffset(time.millis() - DAY_MILLIS);
            if (stored + zone.getOffset(stored) != time.millis()) {
                stored = time.millis() - zone.getOffset(time.millis() + DAY_MILLIS);
            }
            if (stored + zone.getOffset(stored) != time.millis()) {
                throw unstorable(table, column, time, "with '%s' it is stored as a local time, which does not exist in zone %s".formatted(FileOptions.ORC_LEGACY_ZONED_TIMESTAMPS.key(), zone.getID()));
            }
            if (stored < 0 && stored > -1000) {
                throw unstorable(table, column, time, "ORC cannot tell the last second before 1970 from the first one after");
            }
            return new EpochTime(stored, time.nanosOfMilli()).toNative(to);
        });
    }

    private static TrinoException unstorable(TableSemantics table, String column, EpochTime time, String reason)
    {
        return new TrinoException(NOT_SUPPORTED, "Cannot write table %s: an ORC file cannot hold %s in column '%s': %s".formatted(table.name(), time.toInstant(), column, reason));
    }
}
