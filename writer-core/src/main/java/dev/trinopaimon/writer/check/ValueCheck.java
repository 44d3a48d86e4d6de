package dev.trinopaimon.writer.check;

import com.google.common.collect.Streams;
import dev.trinopaimon.files.blob.BlobDescriptor;
import dev.trinopaimon.files.blocks.Variants;
import dev.trinopaimon.format.semantics.BlobHome;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.VariantDataType;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.ColumnarArray;
import io.trino.spi.block.ColumnarMap;
import io.trino.spi.block.RowBlock;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

/**
 * Refuses the new values that their SQL type allows, but Paimon's type does not.
 */
public final class ValueCheck
{
    private ValueCheck() {}

    /**
     * Checks whole rows, also for nulls in NOT NULL columns.
     */
    public static void checkRows(TableSemantics table, Page rows)
    {
        NotNullCheck.check(table, rows);
        check(table, table.schema().fields(), rows);
    }

    /**
     * @param rows one channel for each of the columns
     */
    public static void check(TableSemantics table, List<DataField> columns, Page rows)
    {
        for (int channel = 0; channel < columns.size(); channel++) {
            DataField column = columns.get(channel);
            Optional<String> problem = column.type() instanceof BlobDataType && table.homeOf(column) == BlobHome.ELSEWHERE
                    ? findBadDescriptor(rows.getBlock(channel))
                    : findProblem(column.type(), rows.getBlock(channel));
            if (problem.isPresent()) {
                throw new TrinoException(CONSTRAINT_VIOLATION, "Cannot write column '%s' of table %s: %s".formatted(column.name(), table.name(), problem.orElseThrow()));
            }
        }
    }

    private static Optional<String> findProblem(DataType type, Block values)
    {
        if (type instanceof ScalarType || type.withNestedTypes().noneMatch(part -> part instanceof VariantDataType || ArrayDataType.isVector(part))) {
            return Optional.empty();
        }
        return switch (type) {
            case VariantDataType _ -> findBadVariant(values);
            case ArrayDataType array -> {
                ColumnarArray arrays = ColumnarArray.toColumnarArray(values);
                yield array.length().isPresent() ? findBadVector(arrays, array.length().orElseThrow()) : findProblem(array.element(), arrays.getElementsBlock());
            }
            case MapDataType map -> {
                ColumnarMap maps = ColumnarMap.toColumnarMap(values);
                yield findProblem(map.key(), maps.getKeysBlock()).or(() -> findProblem(map.value(), maps.getValuesBlock()));
            }
            case MultisetDataType multiset -> findProblem(multiset.asMap(), values);
            case RowDataType row -> Streams.zip(row.fields().stream(), RowBlock.getRowFieldsFromBlock(values).stream(), (field, block) -> findProblem(field.type(), block)).flatMap(Optional::stream).findFirst();
            case ScalarType _, BlobDataType _, OpaqueType _ -> Optional.empty();
        };
    }

    private static Optional<String> findBadVariant(Block values)
    {
        try {
            return Variants.findUnknownToPaimon(values).map("a variant holds %s, which Paimon cannot read; cast it to varchar first"::formatted);
        }
        catch (IllegalArgumentException e) {
            return Optional.of(e.getMessage());
        }
    }

    private static Optional<String> findBadVector(ColumnarArray vectors, int length)
    {
        for (int position = 0; position < vectors.getPositionCount(); position++) {
            if (!vectors.isNull(position) && vectors.getLength(position) != length) {
                return Optional.of("it is a VECTOR of length %s, but a value has %s elements".formatted(length, vectors.getLength(position)));
            }
        }
        Block elements = vectors.getElementsBlock();
        boolean hasNull = elements.mayHaveNull() && IntStream.range(0, elements.getPositionCount()).anyMatch(elements::isNull);
        return hasNull ? Optional.of("it is a VECTOR, whose elements cannot be NULL") : Optional.empty();
    }

    private static Optional<String> findBadDescriptor(Block values)
    {
        try {
            IntStream.range(0, values.getPositionCount()).filter(position -> !values.isNull(position)).forEach(position -> BlobDescriptor.parse(VARBINARY.getSlice(values, position)));
            return Optional.empty();
        }
        catch (IllegalArgumentException e) {
            return Optional.of("option 'blob-descriptor-field' lists it, but %s; copy the values from a table with option 'blob-as-descriptor'".formatted(e.getMessage()));
        }
    }
}
