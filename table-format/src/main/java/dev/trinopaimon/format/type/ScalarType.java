package dev.trinopaimon.format.type;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * @param precision digits of a decimal, fraction digits of a time or timestamp, length of a string or binary, else 0
 */
public record ScalarType(ScalarKind kind, int precision, int scale, boolean nullable)
        implements DataType
{
    public static final int UNBOUNDED = Integer.MAX_VALUE;
    public static final ScalarType STRING = of(ScalarKind.VARCHAR, UNBOUNDED);
    public static final ScalarType BYTES = of(ScalarKind.VARBINARY, UNBOUNDED);

    public ScalarType
    {
        boolean valid = switch (kind) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DATE -> precision == 0 && scale == 0;
            case DECIMAL -> precision >= 1 && precision <= 38 && scale >= 0 && scale <= precision;
            case CHAR, VARCHAR, BINARY, VARBINARY -> precision >= 1 && scale == 0;
            case TIME, TIMESTAMP, TIMESTAMP_LTZ -> precision >= 0 && precision <= 9 && scale == 0;
        };
        checkArgument(valid, "%s cannot have precision %s and scale %s", kind, precision, scale);
    }

    public static ScalarType of(ScalarKind kind)
    {
        return of(kind, 0);
    }

    public static ScalarType of(ScalarKind kind, int precision)
    {
        return new ScalarType(kind, precision, 0, true);
    }

    public static ScalarType decimal(int precision, int scale)
    {
        return new ScalarType(ScalarKind.DECIMAL, precision, scale, true);
    }

    @Override
    public ScalarType withNullable(boolean nullable)
    {
        return new ScalarType(kind, precision, scale, nullable);
    }

    @Override
    public String toString()
    {
        String name = switch (kind) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DATE -> kind.name();
            case DECIMAL -> "DECIMAL(%s, %s)".formatted(precision, scale);
            case VARCHAR -> precision == UNBOUNDED ? "STRING" : "VARCHAR(%s)".formatted(precision);
            case VARBINARY -> precision == UNBOUNDED ? "BYTES" : "VARBINARY(%s)".formatted(precision);
            case CHAR, BINARY, TIME, TIMESTAMP -> "%s(%s)".formatted(kind, precision);
            case TIMESTAMP_LTZ -> "TIMESTAMP(%s) WITH LOCAL TIME ZONE".formatted(precision);
        };
        return TypeText.withNullability(name, nullable);
    }
}
