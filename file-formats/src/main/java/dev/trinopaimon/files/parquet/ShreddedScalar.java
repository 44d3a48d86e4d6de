package dev.trinopaimon.files.parquet;

import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;
import io.trino.spi.type.UuidType;
import io.trino.spi.variant.Variant;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

import java.util.function.BiFunction;
import java.util.function.LongFunction;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * The type in which a scalar {@code typed_value} is read, and the variant that each of its values stands for.
 */
record ShreddedScalar(Type type, BiFunction<Block, Integer, Variant> decoder)
{
    static ShreddedScalar of(PrimitiveType column)
    {
        return switch (column.getLogicalTypeAnnotation()) {
            case null -> plain(column);
            case LogicalTypeAnnotation.IntLogicalTypeAnnotation integer when integer.isSigned() -> switch (integer.getBitWidth()) {
                case Byte.SIZE -> ofLongs(INTEGER, value -> Variant.ofByte((byte) value));
                case Short.SIZE -> ofLongs(INTEGER, value -> Variant.ofShort((short) value));
                default -> plain(column);
            };
            case LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal -> {
                DecimalType type = DecimalType.createDecimalType(decimal.getPrecision(), decimal.getScale());
                yield new ShreddedScalar(type, (block, position) -> Variant.ofDecimal(Decimals.readBigDecimal(type, block, position)));
            }
            case LogicalTypeAnnotation.StringLogicalTypeAnnotation _ -> new ShreddedScalar(VARCHAR, (block, position) -> Variant.ofString(VARCHAR.getSlice(block, position)));
            case LogicalTypeAnnotation.UUIDLogicalTypeAnnotation _ -> new ShreddedScalar(UuidType.UUID, (block, position) -> Variant.ofUuid(UuidType.UUID.getSlice(block, position)));
            case LogicalTypeAnnotation.DateLogicalTypeAnnotation _ -> ofLongs(DateType.DATE, days -> Variant.ofDate((int) days));
            case LogicalTypeAnnotation.TimestampLogicalTypeAnnotation time when time.getUnit() == LogicalTypeAnnotation.TimeUnit.MICROS -> ofLongs(BIGINT, micros -> time.isAdjustedToUTC() ? Variant.ofTimestampMicrosUtc(micros) : Variant.ofTimestampMicrosNtz(micros));
            default -> throw unsupported(column);
        };
    }

    private static ShreddedScalar plain(PrimitiveType column)
    {
        return switch (column.getPrimitiveTypeName()) {
            case BOOLEAN -> new ShreddedScalar(BooleanType.BOOLEAN, (block, position) -> Variant.ofBoolean(BooleanType.BOOLEAN.getBoolean(block, position)));
            case INT32 -> ofLongs(INTEGER, value -> Variant.ofInt((int) value));
            case INT64 -> ofLongs(BIGINT, Variant::ofLong);
            case FLOAT -> ofLongs(RealType.REAL, bits -> Variant.ofFloat(Float.intBitsToFloat((int) bits)));
            case DOUBLE -> new ShreddedScalar(DoubleType.DOUBLE, (block, position) -> Variant.ofDouble(DoubleType.DOUBLE.getDouble(block, position)));
            case BINARY -> new ShreddedScalar(VARBINARY, (block, position) -> Variant.ofBinary(VARBINARY.getSlice(block, position)));
            case INT96, FIXED_LEN_BYTE_ARRAY -> throw unsupported(column);
        };
    }

    private static ShreddedScalar ofLongs(Type type, LongFunction<Variant> variant)
    {
        return new ShreddedScalar(type, (block, position) -> variant.apply(type.getLong(block, position)));
    }

    private static TrinoException unsupported(PrimitiveType column)
    {
        return new TrinoException(NOT_SUPPORTED, "a variant is shredded as '%s', which is not supported".formatted(column));
    }
}
