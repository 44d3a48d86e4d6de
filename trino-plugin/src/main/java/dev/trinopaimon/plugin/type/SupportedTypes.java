package dev.trinopaimon.plugin.type;

import dev.trinopaimon.format.type.StorageTypes;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.CharType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;

import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Replaces the SQL types that Paimon lacks by their nearest neighbours, in new columns.
 */
public final class SupportedTypes
{
    private SupportedTypes() {}

    /**
     * Returns empty if the type needs no replacement, or has none.
     */
    public static Optional<Type> replacement(Type type)
    {
        return Optional.of(nearest(type)).filter(nearest -> !nearest.equals(type));
    }

    private static Type nearest(Type type)
    {
        return switch (type) {
            case VarcharType text when text.getLength().equals(Optional.of(0)) -> VarcharType.VARCHAR;
            case CharType text -> CharType.createCharType(Math.max(1, text.getLength()));
            case TimeType time -> TimeType.createTimeType(Math.min(time.getPrecision(), SqlTypes.MAX_TIME_PRECISION));
            case TimestampType timestamp -> TimestampType.createTimestampType(Math.min(timestamp.getPrecision(), SqlTypes.MAX_TIME_PRECISION));
            case TimestampWithTimeZoneType timestamp -> TimestampWithTimeZoneType.createTimestampWithTimeZoneType(Math.min(timestamp.getPrecision(), SqlTypes.MAX_TIME_PRECISION));
            case ArrayType array -> new ArrayType(nearest(array.getElementType()));
            case MapType map -> new MapType(nearest(map.getKeyType()), nearest(map.getValueType()), StorageTypes.TYPE_OPERATORS);
            case RowType row -> RowType.from(row.getFields().stream().map(field -> new RowType.Field(field.getName(), nearest(field.getType()))).collect(toImmutableList()));
            default -> type;
        };
    }
}
