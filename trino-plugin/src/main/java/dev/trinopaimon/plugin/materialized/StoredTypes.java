package dev.trinopaimon.plugin.materialized;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Streams;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.plugin.type.SqlTypes;
import dev.trinopaimon.plugin.type.SupportedTypes;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimeWithTimeZoneType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.UuidType;

import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * The types in which a materialized view keeps its values. One that Paimon would round, or lacks, is kept as text, which the
 * engine casts back.
 */
final class StoredTypes
{
    private static final int TIME_DIGITS = 3;

    private StoredTypes() {}

    static Type of(Type type)
    {
        return switch (type) {
            case TimeType time when time.getPrecision() > TIME_DIGITS -> VARCHAR;
            case TimestampType timestamp when timestamp.getPrecision() > SqlTypes.MAX_TIME_PRECISION -> VARCHAR;
            // Paimon keeps no zone
            case TimeWithTimeZoneType _, TimestampWithTimeZoneType _, UuidType _ -> VARCHAR;
            case ArrayType array -> new ArrayType(of(array.getElementType()));
            case MapType map -> new MapType(of(map.getKeyType()), of(map.getValueType()), StorageTypes.TYPE_OPERATORS);
            case RowType row -> RowType.from(Streams.mapWithIndex(row.getFields().stream(), (field, index) -> RowType.field(field.getName().orElse("_" + index), of(field.getType()))).toList());
            default -> ImmutableSet.of(StandardTypes.IPADDRESS, StandardTypes.NUMBER).contains(type.getBaseName()) ? VARCHAR : SupportedTypes.replacement(type).orElse(type);
        };
    }
}
