package dev.trinopaimon.reader.engine.function;

import io.trino.spi.block.Block;
import io.trino.spi.block.SqlMap;
import io.trino.spi.block.SqlRow;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Java objects that are equal exactly when Paimon holds two values equal: NaN equals itself, -0.0 differs from 0.0,
 * and null equals null.
 */
final class ValueKeys
{
    private ValueKeys() {}

    static Object of(Type type, Block block, int position)
    {
        if (block.isNull(position)) {
            return Optional.empty();
        }
        return switch (type) {
            case RealType real -> real.getFloat(block, position);
            case ArrayType array -> {
                Block elements = array.getObject(block, position);
                yield IntStream.range(0, elements.getPositionCount()).mapToObj(index -> of(array.getElementType(), elements, index)).toList();
            }
            case RowType row -> ofFields(row, row.getObject(block, position), IntStream.range(0, row.getFields().size()).boxed().toList());
            case MapType mapType -> {
                SqlMap map = mapType.getObject(block, position);
                Map<Object, Object> entries = new HashMap<>();
                for (int index = map.getRawOffset(); index < map.getRawOffset() + map.getSize(); index++) {
                    entries.put(of(mapType.getKeyType(), map.getRawKeyBlock(), index), of(mapType.getValueType(), map.getRawValueBlock(), index));
                }
                yield entries;
            }
            default -> TypeUtils.readNativeValue(type, block, position);
        };
    }

    static List<Object> ofFields(RowType type, SqlRow row, List<Integer> fields)
    {
        return fields.stream().map(field -> of(type.getFields().get(field).getType(), row.getRawFieldBlock(field), row.getRawIndex())).toList();
    }
}
