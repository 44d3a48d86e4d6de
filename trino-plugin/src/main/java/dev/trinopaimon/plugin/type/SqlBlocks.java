package dev.trinopaimon.plugin.type;

import com.google.common.math.LongMath;
import dev.trinopaimon.files.blocks.BlockCast;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.NestedCasts;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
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
import io.airlift.slice.SliceUtf8;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.Fixed12BlockBuilder;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.block.VariableWidthBlockBuilder;
import io.trino.spi.type.CharType;
import io.trino.spi.type.Chars;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Timestamps;
import io.trino.spi.type.Type;

import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;

import static io.trino.spi.StandardErrorCode.INVALID_CAST_ARGUMENT;
import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MILLISECOND;
import static java.lang.Math.floorMod;
import static java.lang.Math.toIntExact;

/**
 * Converts blocks between storage types and SQL types. Most types need no work, and their blocks pass untouched.
 */
public final class SqlBlocks
{
    private SqlBlocks() {}

    /**
     * Files may hold trailing spaces in a CHAR and more digits than a time declares. SQL values cannot, so they are cut.
     */
    public static Block toSql(DataType type, Block block)
    {
        return convert(type, block, SqlTypes::toSql, SqlBlocks::toSqlScalar);
    }

    /**
     * For values that go to the engine, which cannot handle a CHAR above its length. Paimon's writers do not enforce one.
     */
    public static Block toSql(TableName table, String column, DataType type, Block block)
    {
        return convert(type, block, SqlTypes::toSql, (scalar, values) -> {
            Block converted = toSqlScalar(scalar, values);
            if (SqlTypes.toSql(scalar) instanceof CharType text && hasLongerValue((VariableWidthBlock) converted, text.getLength())) {
                throw TableErrors.unsupported(table, "read", "column %s holds a value longer than %s; change its type to varchar".formatted(column, text));
            }
            return converted;
        });
    }

    /**
     * Moves zoned timestamps to UTC, and refuses times that Paimon's milliseconds cannot hold.
     */
    public static Block toStorage(TableName table, DataField column, Block block)
    {
        return convert(column.type(), block, StorageTypes::of, (type, values) -> toStorageScalar(table, column, type, values));
    }

    private static Block convert(DataType type, Block block, Function<DataType, Type> targetTypes, BiFunction<ScalarType, ValueBlock, Block> scalars)
    {
        return conversion(type, targetTypes, scalars).apply(block);
    }

    private static BlockCast conversion(DataType type, Function<DataType, Type> targetTypes, BiFunction<ScalarType, ValueBlock, Block> scalars)
    {
        if (!mayDiffer(type)) {
            return BlockCast.IDENTITY;
        }
        Function<DataType, BlockCast> part = partType -> conversion(partType, targetTypes, scalars);
        return switch (type) {
            case ScalarType scalar -> BlockCast.ofValues(values -> scalars.apply(scalar, values));
            case ArrayDataType array -> NestedCasts.array(part.apply(array.element()));
            case MapDataType map -> NestedCasts.map((MapType) targetTypes.apply(type), part.apply(map.key()), part.apply(map.value()));
            case MultisetDataType multiset -> part.apply(multiset.asMap());
            case RowDataType row -> NestedCasts.fieldByField(row.fields().stream().map(DataField::type).map(part).toList());
            case VariantDataType _, BlobDataType _, OpaqueType _ -> BlockCast.IDENTITY;
        };
    }

    private static boolean mayDiffer(DataType type)
    {
        return switch (type) {
            case ScalarType scalar -> scalar.kind() == ScalarKind.CHAR || scalar.kind() == ScalarKind.TIME || scalar.kind() == ScalarKind.TIMESTAMP_LTZ || hasUndeclaredDigits(scalar);
            case ArrayDataType array -> mayDiffer(array.element());
            case MapDataType map -> mayDiffer(map.key()) || mayDiffer(map.value());
            case MultisetDataType multiset -> mayDiffer(multiset.element());
            case RowDataType row -> row.fields().stream().anyMatch(field -> mayDiffer(field.type()));
            case VariantDataType _, BlobDataType _, OpaqueType _ -> false;
        };
    }

    public static boolean hasUndeclaredDigits(ScalarType type)
    {
        boolean timestamp = type.kind() == ScalarKind.TIMESTAMP || type.kind() == ScalarKind.TIMESTAMP_LTZ;
        return (type.precision() < 3 && (timestamp || type.kind() == ScalarKind.TIME)) || (timestamp && type.precision() % 3 != 0);
    }

    private static Block toSqlScalar(ScalarType type, ValueBlock block)
    {
        if (SqlTypes.toSql(type) instanceof CharType) {
            return trimTrailingSpaces((VariableWidthBlock) block);
        }
        if (!hasUndeclaredDigits(type)) {
            return block;
        }
        long picos = LongMath.pow(10, 12 - type.precision());
        if (block instanceof Fixed12Block wide) {
            return mapWide(wide, first -> first, fraction -> (int) floorTo(fraction, picos));
        }
        if (type.kind() == ScalarKind.TIMESTAMP_LTZ) {
            return mapLongs(block, packed -> packDateTimeWithZone(floorTo(unpackMillisUtc(packed), picos / PICOSECONDS_PER_MILLISECOND), UTC_KEY));
        }
        long unit = type.kind() == ScalarKind.TIME ? picos : picos / Timestamps.PICOSECONDS_PER_MICROSECOND;
        return mapLongs(block, value -> floorTo(value, unit));
    }

    private static Block toStorageScalar(TableName table, DataField column, ScalarType type, ValueBlock block)
    {
        if (type.kind() == ScalarKind.TIMESTAMP_LTZ) {
            LongUnaryOperator toUtc = packed -> packDateTimeWithZone(unpackMillisUtc(packed), UTC_KEY);
            return block instanceof Fixed12Block wide ? mapWide(wide, toUtc, fraction -> fraction) : mapLongs(block, toUtc);
        }
        if (type.kind() == ScalarKind.TIME) {
            for (int position = 0; position < block.getPositionCount(); position++) {
                if (!block.isNull(position) && ((LongArrayBlock) block).getLong(position) % PICOSECONDS_PER_MILLISECOND != 0) {
                    throw new TrinoException(INVALID_CAST_ARGUMENT, "Cannot write %s to column %s of table %s: Paimon stores times in milliseconds"
                            .formatted(SqlTypes.toSql(type).getObjectValue(block, position), column.name(), table));
                }
            }
        }
        return block;
    }

    private static Block trimTrailingSpaces(VariableWidthBlock block)
    {
        VariableWidthBlockBuilder builder = new VariableWidthBlockBuilder(null, block.getPositionCount(), toIntExact(block.getSizeInBytes()));
        for (int position = 0; position < block.getPositionCount(); position++) {
            if (block.isNull(position)) {
                builder.appendNull();
            }
            else {
                builder.writeEntry(Chars.trimTrailingSpaces(block.getSlice(position)));
            }
        }
        return builder.buildValueBlock();
    }

    private static boolean hasLongerValue(VariableWidthBlock block, int length)
    {
        for (int position = 0; position < block.getPositionCount(); position++) {
            if (block.getSliceLength(position) > length && SliceUtf8.countCodePoints(block.getSlice(position)) > length) {
                return true;
            }
        }
        return false;
    }

    private static Block mapLongs(ValueBlock block, LongUnaryOperator mapper)
    {
        long[] values = new long[block.getPositionCount()];
        for (int position = 0; position < values.length; position++) {
            values[position] = block.isNull(position) ? 0 : mapper.applyAsLong(((LongArrayBlock) block).getLong(position));
        }
        return Blocks.ofLongs(values, block);
    }

    private static Block mapWide(Fixed12Block block, LongUnaryOperator first, IntUnaryOperator second)
    {
        Fixed12BlockBuilder builder = new Fixed12BlockBuilder(null, block.getPositionCount());
        for (int position = 0; position < block.getPositionCount(); position++) {
            if (block.isNull(position)) {
                builder.appendNull();
            }
            else {
                builder.writeFixed12(first.applyAsLong(block.getFixed12First(position)), second.applyAsInt(block.getFixed12Second(position)));
            }
        }
        return builder.build();
    }

    private static long floorTo(long value, long unit)
    {
        return value - floorMod(value, unit);
    }
}
