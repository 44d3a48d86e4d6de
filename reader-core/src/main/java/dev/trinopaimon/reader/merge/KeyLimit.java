package dev.trinopaimon.reader.merge;

import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.ScalarType;

/**
 * Asks only for the rows with the smallest or the greatest keys.
 */
public record KeyLimit(int rows, boolean descending)
{
    public static final int MAX_ROWS = 10_000;

    /**
     * Whether keys order the values of the type as SQL does, and files store the values that queries see.
     */
    public static boolean supports(DataType type)
    {
        return type instanceof ScalarType scalar && switch (scalar.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DECIMAL, VARCHAR, BINARY, VARBINARY, DATE -> true;
            case TIMESTAMP, TIMESTAMP_LTZ -> scalar.precision() > 0 && scalar.precision() % 3 == 0;
            case FLOAT, DOUBLE, CHAR, TIME -> false;
        };
    }
}
