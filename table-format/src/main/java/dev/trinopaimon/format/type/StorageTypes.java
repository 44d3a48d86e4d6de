package dev.trinopaimon.format.type;

import io.trino.spi.TrinoException;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.SmallintType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import io.trino.spi.type.VariantType;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/**
 * The Trino types in which the core modules hold values. They keep exactly what files can store, whatever the column
 * declares, so that keys compare as in Paimon and compaction loses nothing: strings are unbounded and unpadded, times
 * have milliseconds, and timestamps have 3, 6 or 9 digits, with zoned ones in UTC.
 */
public final class StorageTypes
{
    public static final TypeOperators TYPE_OPERATORS = new TypeOperators();

    private StorageTypes() {}

    public static List<Type> of(List<DataField> fields)
    {
        return fields.stream().map(DataField::storageType).collect(toImmutableList());
    }

    public static Type of(DataType type)
    {
        return switch (type) {
            case ScalarType scalar -> ofScalar(scalar);
            case VariantDataType _ -> VariantType.VARIANT;
            case BlobDataType _ -> VarbinaryType.VARBINARY;
            case ArrayDataType array -> new ArrayType(of(array.element()));
            case MapDataType map -> new MapType(of(map.key()), of(map.value()), TYPE_OPERATORS);
            case MultisetDataType multiset -> of(multiset.asMap());
            case RowDataType row -> RowType.from(row.fields().stream().map(field -> RowType.field(field.name(), field.storageType())).collect(toImmutableList()));
            case OpaqueType opaque -> throw new TrinoException(NOT_SUPPORTED, "Paimon type %s is not supported".formatted(opaque.name()));
        };
    }

    /**
     * Names the first type within a column's type that cannot be decoded.
     */
    public static Optional<String> findUnsupported(DataType column)
    {
        return column.withNestedTypes()
                .flatMap(type -> switch (type) {
                    case OpaqueType opaque -> Stream.of(opaque.name());
                    case BlobDataType _ when !(column instanceof BlobDataType) -> Stream.of(column.withNullable(true).toString());
                    default -> Stream.<String>empty();
                })
                .findFirst();
    }

    private static Type ofScalar(ScalarType type)
    {
        return switch (type.kind()) {
            case BOOLEAN -> BooleanType.BOOLEAN;
            case TINYINT -> TinyintType.TINYINT;
            case SMALLINT -> SmallintType.SMALLINT;
            case INT -> IntegerType.INTEGER;
            case BIGINT -> BigintType.BIGINT;
            case FLOAT -> RealType.REAL;
            case DOUBLE -> DoubleType.DOUBLE;
            case DECIMAL -> DecimalType.createDecimalType(type.precision(), type.scale());
            case CHAR, VARCHAR -> VarcharType.VARCHAR;
            case BINARY, VARBINARY -> VarbinaryType.VARBINARY;
            case DATE -> DateType.DATE;
            case TIME -> TimeType.TIME_MILLIS;
            case TIMESTAMP -> TimestampType.createTimestampType(storedDigits(type));
            case TIMESTAMP_LTZ -> TimestampWithTimeZoneType.createTimestampWithTimeZoneType(storedDigits(type));
        };
    }

    private static int storedDigits(ScalarType timestamp)
    {
        return Math.max(3, Math.ceilDiv(timestamp.precision(), 3) * 3);
    }
}
