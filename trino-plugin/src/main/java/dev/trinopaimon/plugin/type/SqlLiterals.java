package dev.trinopaimon.plugin.type;

import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.airlift.slice.Slice;
import io.trino.spi.type.CharType;
import io.trino.spi.type.Chars;
import io.trino.spi.type.SqlDecimal;
import io.trino.spi.type.SqlVarbinary;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;

import java.util.HexFormat;

import static io.trino.spi.type.TypeUtils.writeNativeValue;

/**
 * Spells names and values so that they can be pasted into SQL. Values are the native ones of the storage types.
 */
public final class SqlLiterals
{
    private SqlLiterals() {}

    public static String identifier(String name)
    {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String of(ScalarType type, Object value)
    {
        String text = text(type, value);
        String quoted = "'" + text.replace("'", "''") + "'";
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT -> text;
            case FLOAT -> "REAL " + quoted;
            case DOUBLE, DECIMAL, DATE, TIME -> type.kind() + " " + quoted;
            case CHAR, VARCHAR -> SqlTypes.toSql(type) instanceof CharType ? "CHAR " + quoted : quoted;
            case BINARY, VARBINARY -> "X" + quoted;
            case TIMESTAMP, TIMESTAMP_LTZ -> "TIMESTAMP " + quoted;
        };
    }

    /**
     * The literal without its type and quotes.
     */
    public static String text(ScalarType type, Object value)
    {
        Type sqlType = SqlTypes.toSql(type);
        if (sqlType instanceof CharType || sqlType instanceof VarcharType) {
            return (sqlType instanceof CharType ? Chars.trimTrailingSpaces((Slice) value) : (Slice) value).toStringUtf8();
        }
        return switch (sqlType.getObjectValue(SqlBlocks.toSql(type, writeNativeValue(StorageTypes.of(type), value)), 0)) {
            case SqlDecimal decimal -> decimal.toBigDecimal().toPlainString();
            case SqlVarbinary binary -> HexFormat.of().formatHex(binary.getBytes());
            case Object other -> other.toString();
        };
    }
}
