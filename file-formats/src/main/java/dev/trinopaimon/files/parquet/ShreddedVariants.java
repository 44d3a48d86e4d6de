package dev.trinopaimon.files.parquet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import dev.trinopaimon.files.blocks.BlockCast;
import dev.trinopaimon.files.blocks.Variants;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.parquet.ParquetTypeUtils;
import io.trino.spi.block.Block;
import io.trino.spi.block.ColumnarArray;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.VariantBlockBuilder;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.variant.Header;
import io.trino.spi.variant.Metadata;
import io.trino.spi.variant.Variant;
import io.trino.spi.variant.VariantDecoder;
import io.trino.spi.variant.VariantEncoder;
import org.apache.parquet.io.ColumnIO;
import org.apache.parquet.io.GroupColumnIO;
import org.apache.parquet.io.PrimitiveColumnIO;
import org.apache.parquet.schema.LogicalTypeAnnotation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static java.lang.Math.toIntExact;

/**
 * Puts variants together from a Parquet group. A group has the encoded {@code value}, a {@code typed_value}, or both. A typed
 * value is a scalar, a list of such groups, or one such group for each of some keys of an object. A plain variant has no typed
 * value.
 * <p>
 * With {@code a} shredded as an integer, {"a": 1, "b": 2} has the value {"b": 2} and typed_value.a.typed_value = 1. In {"a": "x"},
 * the text does not fit, and is in typed_value.a.value.
 *
 * @see <a
 *         href="https://parquet.apache.org/docs/file-format/types/variantshredding/">Parquet's specification</a>
 */
final class ShreddedVariants
{
    private static final String METADATA = "metadata";
    private static final String VALUE = "value";
    private static final String TYPED_VALUE = "typed_value";

    /**
     * Gives the encoded value at a position of the block to which it is bound, or empty if there is none.
     */
    private interface Values
    {
        Optional<Slice> at(int position, Metadata names);
    }

    private record Part(Type type, Function<Block, Values> binder) {}

    private ShreddedVariants() {}

    static ColumnDecoding decoding(GroupColumnIO variant)
    {
        checkArgument(variant.getChild(METADATA) instanceof PrimitiveColumnIO, "a variant has no metadata");
        Part whole = group(variant, ImmutableList.of(RowType.field(METADATA, VARBINARY)));
        return new ColumnDecoding(whole.type(), BlockCast.ofValues(block -> {
            Block metadata = RowBlock.getRowFieldsFromBlock(block).getLast();
            Values values = whole.binder().apply(block);
            VariantBlockBuilder variants = new VariantBlockBuilder(null, block.getPositionCount());
            Metadata names = Metadata.EMPTY_METADATA;
            for (int position = 0; position < block.getPositionCount(); position++) {
                if (block.isNull(position)) {
                    variants.appendNull();
                    continue;
                }
                Slice encodedNames = VARBINARY.getSlice(metadata, position);
                if (!encodedNames.equals(names.toSlice())) {
                    names = Metadata.from(encodedNames);
                    names.validateFully();
                }
                Variant value = Variant.from(names, values.at(position, names).orElse(Variant.NULL_VALUE.data()));
                Variants.checkWellFormed(value);
                variants.writeEntry(value);
            }
            return variants.build();
        }));
    }

    private static Part group(ColumnIO column, List<RowType.Field> trailing)
    {
        if (!(column instanceof GroupColumnIO group)) {
            throw new IllegalArgumentException("a part of a shredded variant is no group");
        }
        boolean hasValue = group.getChild(VALUE) != null;
        Optional<Part> typed = Optional.ofNullable(group.getChild(TYPED_VALUE)).map(ShreddedVariants::typedValue);
        checkArgument(hasValue || typed.isPresent(), "a variant has no value");
        List<RowType.Field> fields = new ArrayList<>();
        if (hasValue) {
            fields.add(RowType.field(VALUE, VARBINARY));
        }
        typed.ifPresent(part -> fields.add(RowType.field(TYPED_VALUE, part.type())));
        fields.addAll(trailing);
        return new Part(RowType.from(fields), block -> {
            List<Block> blocks = RowBlock.getRowFieldsFromBlock(block);
            Values encoded = hasValue ? scalars(blocks.getFirst(), VARBINARY::getSlice) : (_, _) -> Optional.empty();
            if (typed.isEmpty()) {
                return encoded;
            }
            Values shredded = typed.orElseThrow().binder().apply(blocks.get(hasValue ? 1 : 0));
            return (position, names) -> Stream.of(shredded.at(position, names), encoded.at(position, names)).flatMap(Optional::stream).reduce((left, right) -> unite(left, right, names));
        });
    }

    private static Part typedValue(ColumnIO column)
    {
        if (!(column instanceof GroupColumnIO group)) {
            ShreddedScalar scalar = ShreddedScalar.of(column.getType().asPrimitiveType());
            return new Part(scalar.type(), block -> scalars(block, (values, position) -> scalar.decoder().apply(values, position).data()));
        }
        return group.getType().getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation ? list(group) : object(group);
    }

    private static Part list(GroupColumnIO list)
    {
        Part element = group(ParquetTypeUtils.getArrayElementColumn(list.getChild(0)), ImmutableList.of());
        return new Part(new ArrayType(element.type()), block -> {
            ColumnarArray arrays = ColumnarArray.toColumnarArray(block);
            Values elements = element.binder().apply(arrays.getElementsBlock());
            return (position, names) -> {
                if (arrays.isNull(position)) {
                    return Optional.empty();
                }
                List<Slice> items = IntStream.range(0, arrays.getLength(position))
                        .mapToObj(index -> elements.at(arrays.getOffset(position) + index, names).orElse(Variant.NULL_VALUE.data()))
                        .toList();
                Slice array = Slices.allocate(VariantEncoder.encodedArraySize(items.size(), totalLength(items)));
                VariantEncoder.encodeArray(items, array, 0);
                return Optional.of(array);
            };
        });
    }

    private static Part object(GroupColumnIO object)
    {
        List<ColumnIO> columns = IntStream.range(0, object.getChildrenCount()).mapToObj(object::getChild).toList();
        List<Part> parts = columns.stream().map(column -> group(column, ImmutableList.of())).toList();
        List<Slice> keys = columns.stream().map(column -> utf8Slice(ParquetFooter.unescape(column.getName()))).toList();
        return new Part(RowType.from(Streams.zip(columns.stream(), parts.stream(), (column, part) -> RowType.field(column.getName(), part.type())).toList()), block -> {
            List<Values> fields = Streams.zip(parts.stream(), RowBlock.getRowFieldsFromBlock(block).stream(), (part, field) -> part.binder().apply(field)).toList();
            return (position, names) -> {
                if (block.isNull(position)) {
                    return Optional.empty();
                }
                SortedMap<Slice, Slice> present = new TreeMap<>();
                for (int field = 0; field < fields.size(); field++) {
                    Slice key = keys.get(field);
                    fields.get(field).at(position, names).ifPresent(value -> present.put(key, value));
                }
                return Optional.of(encodeObject(present, names));
            };
        });
    }

    /**
     * Only an object has both a typed value and an encoded rest.
     */
    private static Slice unite(Slice shredded, Slice rest, Metadata names)
    {
        SortedMap<Slice, Slice> fields = new TreeMap<>();
        for (Slice part : ImmutableList.of(rest, shredded)) {
            Variant object = Variant.from(names, part);
            checkArgument(object.basicType() == Header.BasicType.OBJECT, "a shredded variant has two values");
            Variants.checkWellFormed(object);
            object.objectFields().forEach(field -> fields.put(names.get(field.fieldId()), field.value().data().slice(0, VariantDecoder.valueSize(field.value().data(), 0))));
        }
        return encodeObject(fields, names);
    }

    private static Slice encodeObject(SortedMap<Slice, Slice> fields, Metadata names)
    {
        int[] ids = fields.keySet().stream().mapToInt(names::id).toArray();
        checkArgument(IntStream.of(ids).allMatch(id -> id >= 0), "the metadata of a variant lacks one of its keys");
        List<Slice> values = ImmutableList.copyOf(fields.values());
        Slice object = Slices.allocate(VariantEncoder.encodedObjectSize(IntStream.of(ids).max().orElse(0), ids.length, totalLength(values)));
        VariantEncoder.encodeObject(ids.length, index -> ids[index], values::get, object, 0);
        return object;
    }

    private static Values scalars(Block block, BiFunction<Block, Integer, Slice> encoder)
    {
        return (position, _) -> block.isNull(position) ? Optional.empty() : Optional.of(encoder.apply(block, position));
    }

    private static int totalLength(List<Slice> values)
    {
        return toIntExact(values.stream().mapToLong(Slice::length).sum());
    }
}
