package dev.trinopaimon.files.orc;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.blocks.BlockCast;
import dev.trinopaimon.files.blocks.NestedCasts;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.VariantDataType;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Changes the scalars within possibly nested blocks to the types in which Trino's ORC writer wants them.
 */
record LeafConversion(Type type, BlockCast function)
{
    /**
     * @param leaves gives the conversion of a scalar type, or empty to keep it
     */
    static LeafConversion of(DataType type, Function<ScalarType, Optional<LeafConversion>> leaves)
    {
        return find(type, leaves).orElseGet(() -> new LeafConversion(StorageTypes.of(type), BlockCast.IDENTITY));
    }

    /**
     * Converts each native value that is not null.
     */
    static LeafConversion ofValues(Type from, Type to, UnaryOperator<Object> function)
    {
        return new LeafConversion(to, BlockCast.ofNativeValues(from, to, function));
    }

    static Page convert(List<LeafConversion> conversions, Page page)
    {
        Block[] blocks = new Block[conversions.size()];
        Arrays.setAll(blocks, channel -> conversions.get(channel).function().apply(page.getBlock(channel)));
        return new Page(page.getPositionCount(), blocks);
    }

    private static Optional<LeafConversion> find(DataType type, Function<ScalarType, Optional<LeafConversion>> leaves)
    {
        if (type instanceof ScalarType scalar) {
            return leaves.apply(scalar);
        }
        List<DataType> children = childrenOf(type);
        if (children.stream().allMatch(child -> find(child, leaves).isEmpty())) {
            return Optional.empty();
        }
        List<LeafConversion> parts = children.stream().map(child -> of(child, leaves)).collect(toImmutableList());
        return Optional.of(switch (type) {
            case ArrayDataType _ -> ofArray(parts.getFirst());
            case RowDataType row -> ofRow(row, parts);
            default -> ofMap(parts.getFirst(), parts.getLast());
        });
    }

    private static List<DataType> childrenOf(DataType type)
    {
        return switch (type) {
            case ScalarType _, VariantDataType _, BlobDataType _, OpaqueType _ -> ImmutableList.of();
            case ArrayDataType array -> ImmutableList.of(array.element());
            case MapDataType map -> ImmutableList.of(map.key(), map.value());
            case MultisetDataType multiset -> childrenOf(multiset.asMap());
            case RowDataType row -> row.fields().stream().map(DataField::type).collect(toImmutableList());
        };
    }

    private static LeafConversion ofArray(LeafConversion element)
    {
        return new LeafConversion(new ArrayType(element.type()), NestedCasts.array(element.function()));
    }

    private static LeafConversion ofMap(LeafConversion key, LeafConversion value)
    {
        MapType type = new MapType(key.type(), value.type(), StorageTypes.TYPE_OPERATORS);
        return new LeafConversion(type, NestedCasts.map(type, key.function(), value.function()));
    }

    private static LeafConversion ofRow(RowDataType row, List<LeafConversion> fields)
    {
        RowType type = RowType.from(IntStream.range(0, fields.size()).mapToObj(field -> RowType.field(row.fields().get(field).name(), fields.get(field).type())).collect(toImmutableList()));
        return new LeafConversion(type, NestedCasts.fieldByField(Lists.transform(fields, LeafConversion::function)));
    }
}
