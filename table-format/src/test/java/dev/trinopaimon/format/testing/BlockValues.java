package dev.trinopaimon.format.testing;

import dev.trinopaimon.format.type.EpochTime;
import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.MapBlockBuilder;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.block.SqlMap;
import io.trino.spi.block.SqlRow;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarbinaryType;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.time.ZoneOffset.UTC;

/**
 * Converts between blocks of storage types and the plain Java values of {@link TextRows}.
 */
public final class BlockValues
{
    private BlockValues() {}

    public static List<List<Object>> toRows(List<Type> types, Page page)
    {
        List<List<Object>> rows = new ArrayList<>();
        for (int position = 0; position < page.getPositionCount(); position++) {
            List<Object> row = new ArrayList<>();
            for (int channel = 0; channel < types.size(); channel++) {
                row.add(toJava(types.get(channel), page.getBlock(channel), position));
            }
            rows.add(row);
        }
        return rows;
    }

    public static Page toPage(List<Type> types, List<? extends List<?>> rows)
    {
        Block[] blocks = new Block[types.size()];
        for (int channel = 0; channel < blocks.length; channel++) {
            BlockBuilder builder = types.get(channel).createBlockBuilder(null, rows.size());
            for (List<?> row : rows) {
                write(types.get(channel), builder, row.get(channel));
            }
            blocks[channel] = builder.build();
        }
        return new Page(rows.size(), blocks);
    }

    public static Object toNative(Type type, Object value)
    {
        BlockBuilder builder = type.createBlockBuilder(null, 1);
        write(type, builder, value);
        return readNativeValue(type, builder.build(), 0);
    }

    public static Object toJava(Type type, Block block, int position)
    {
        Object value = readNativeValue(type, block, position);
        if (value == null) {
            return null;
        }
        return switch (type) {
            case DecimalType decimal -> Decimals.readBigDecimal(decimal, block, position);
            case VarbinaryType _ -> ((Slice) value).getBytes();
            case DateType _ -> LocalDate.ofEpochDay((Long) value);
            case TimeType _ -> LocalTime.ofNanoOfDay((Long) value / 1000);
            case TimestampType _ -> LocalDateTime.ofInstant(EpochTime.fromNative(type, value).toInstant(), UTC);
            case TimestampWithTimeZoneType _ -> EpochTime.fromNative(type, value).toInstant();
            case ArrayType array -> IntStream.range(0, ((Block) value).getPositionCount()).mapToObj(index -> toJava(array.getElementType(), (Block) value, index)).toList();
            case RowType rowType -> {
                SqlRow row = (SqlRow) value;
                yield IntStream.range(0, row.getFieldCount()).mapToObj(field -> toJava(rowType.getFields().get(field).getType(), row.getRawFieldBlock(field), row.getRawIndex())).toList();
            }
            case MapType mapType -> {
                SqlMap map = (SqlMap) value;
                Map<Object, Object> entries = new LinkedHashMap<>();
                for (int index = map.getRawOffset(); index < map.getRawOffset() + map.getSize(); index++) {
                    entries.put(toJava(mapType.getKeyType(), map.getRawKeyBlock(), index), toJava(mapType.getValueType(), map.getRawValueBlock(), index));
                }
                yield entries;
            }
            default -> type.getObjectValue(block, position);
        };
    }

    private static void write(Type type, BlockBuilder builder, Object value)
    {
        switch (value) {
            case null -> builder.appendNull();
            case BigDecimal decimal -> {
                BigInteger unscaled = decimal.setScale(((DecimalType) type).getScale(), RoundingMode.UNNECESSARY).unscaledValue();
                writeNativeValue(type, builder, ((DecimalType) type).isShort() ? (Object) unscaled.longValueExact() : Int128.valueOf(unscaled));
            }
            case Float real -> type.writeLong(builder, Float.floatToRawIntBits(real));
            case Double number -> type.writeDouble(builder, number);
            case Number integer -> type.writeLong(builder, integer.longValue());
            case String text -> type.writeSlice(builder, utf8Slice(text));
            case byte[] bytes -> type.writeSlice(builder, wrappedBuffer(bytes));
            case LocalDate date -> type.writeLong(builder, date.toEpochDay());
            case LocalTime time -> type.writeLong(builder, time.toNanoOfDay() * 1000);
            case LocalDateTime timestamp -> write(type, builder, timestamp.toInstant(UTC));
            case Instant instant -> writeNativeValue(type, builder, EpochTime.fromInstant(instant).toNative(type));
            case List<?> elements when type instanceof ArrayType array -> ((ArrayBlockBuilder) builder).buildEntry(target -> elements.forEach(element -> write(array.getElementType(), target, element)));
            case List<?> fields -> ((RowBlockBuilder) builder).buildEntry(targets -> IntStream.range(0, fields.size())
                    .forEach(field -> write(((RowType) type).getFields().get(field).getType(), targets.get(field), fields.get(field))));
            case Map<?, ?> map -> ((MapBlockBuilder) builder).buildEntry((keys, values) -> map.forEach((key, entry) -> {
                write(((MapType) type).getKeyType(), keys, key);
                write(((MapType) type).getValueType(), values, entry);
            }));
            default -> writeNativeValue(type, builder, value);
        }
    }
}
