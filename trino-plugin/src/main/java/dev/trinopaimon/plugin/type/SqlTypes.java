package dev.trinopaimon.plugin.type;

import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.VariantDataType;
import io.trino.spi.TrinoException;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.CharType;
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
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import io.trino.spi.type.VariantType;

import java.util.function.IntSupplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/**
 * The types that users see. They declare lengths and precisions that storage types do not; {@link SqlBlocks} converts the values.
 */
public final class SqlTypes
{
    public static final int MAX_TIME_PRECISION = 9;

    private SqlTypes() {}

    /**
     * A column of a type without a SQL counterpart is left out, so that it does not block the others.
     */
    public static boolean isVisible(DataField column)
    {
        return StorageTypes.findUnsupported(column.type()).isEmpty();
    }

    public static Type toSql(DataType type)
    {
        return switch (type) {
            case ScalarType scalar -> toSqlScalar(scalar);
            case ArrayDataType array -> new ArrayType(toSql(array.element()));
            case MapDataType map -> new MapType(toSql(map.key()), toSql(map.value()), StorageTypes.TYPE_OPERATORS);
            case MultisetDataType multiset -> toSql(multiset.asMap());
            case RowDataType row -> RowType.from(row.fields().stream().map(field -> RowType.field(field.name(), toSql(field.type()))).collect(toImmutableList()));
            case VariantDataType _, BlobDataType _, OpaqueType _ -> StorageTypes.of(type);
        };
    }

    /**
     * @param fieldIds gives the id of each nested field
     * @throws TrinoException if Paimon has no such type
     */
    public static DataType fromSql(Type type, IntSupplier fieldIds)
    {
        return switch (type) {
            case BooleanType _ -> ScalarType.of(ScalarKind.BOOLEAN);
            case TinyintType _ -> ScalarType.of(ScalarKind.TINYINT);
            case SmallintType _ -> ScalarType.of(ScalarKind.SMALLINT);
            case IntegerType _ -> ScalarType.of(ScalarKind.INT);
            case BigintType _ -> ScalarType.of(ScalarKind.BIGINT);
            case RealType _ -> ScalarType.of(ScalarKind.FLOAT);
            case DoubleType _ -> ScalarType.of(ScalarKind.DOUBLE);
            case DecimalType decimal -> ScalarType.decimal(decimal.getPrecision(), decimal.getScale());
            case CharType text -> ScalarType.of(ScalarKind.CHAR, Math.max(1, text.getLength()));
            case VarcharType text -> ScalarType.of(ScalarKind.VARCHAR, Math.max(1, text.getLength().orElse(ScalarType.UNBOUNDED)));
            case VarbinaryType _ -> ScalarType.BYTES;
            case VariantType _ -> new VariantDataType(true);
            case DateType _ -> ScalarType.of(ScalarKind.DATE);
            case TimeType time when time.getPrecision() <= MAX_TIME_PRECISION -> ScalarType.of(ScalarKind.TIME, time.getPrecision());
            case TimestampType timestamp when timestamp.getPrecision() <= MAX_TIME_PRECISION -> ScalarType.of(ScalarKind.TIMESTAMP, timestamp.getPrecision());
            case TimestampWithTimeZoneType timestamp when timestamp.getPrecision() <= MAX_TIME_PRECISION -> ScalarType.of(ScalarKind.TIMESTAMP_LTZ, timestamp.getPrecision());
            case ArrayType array -> new ArrayDataType(fromSql(array.getElementType(), fieldIds), true);
            case MapType map -> new MapDataType(fromSql(map.getKeyType(), fieldIds), fromSql(map.getValueType(), fieldIds), true);
            case RowType row -> new RowDataType(row.getFields().stream().map(field -> fromSql(row, field, fieldIds)).collect(toImmutableList()), true);
            default -> throw new TrinoException(NOT_SUPPORTED, "Type not supported for Paimon: " + type.getDisplayName());
        };
    }

    private static DataField fromSql(RowType row, RowType.Field field, IntSupplier fieldIds)
    {
        String name = field.getName().orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "Row type field does not have a name: " + row.getDisplayName()));
        return DataField.of(fieldIds.getAsInt(), name, fromSql(field.getType(), fieldIds));
    }

    private static Type toSqlScalar(ScalarType type)
    {
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL, BINARY, VARBINARY, DATE -> StorageTypes.of(type);
            case CHAR -> type.precision() <= CharType.MAX_LENGTH ? CharType.createCharType(type.precision()) : VarcharType.VARCHAR;
            case VARCHAR -> type.precision() == ScalarType.UNBOUNDED ? VarcharType.VARCHAR : VarcharType.createVarcharType(type.precision());
            case TIME -> TimeType.createTimeType(type.precision());
            case TIMESTAMP -> TimestampType.createTimestampType(type.precision());
            case TIMESTAMP_LTZ -> TimestampWithTimeZoneType.createTimestampWithTimeZoneType(type.precision());
        };
    }
}
