package dev.trinopaimon.writer.file;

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
import java.util.stream.IntStream;

import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;

/**
 * Files have no way to store a null where the type says NOT NULL, and the engine checks only whole columns.
 */
final class NullConstraints
{
    private NullConstraints() {}

    static void check(TableSemantics table, List<DataField> fields, Page page)
    {
        for (int channel = 0; channel < fields.size(); channel++) {
            DataField field = fields.get(channel);
            if (isViolated(field.type(), page.getBlock(channel))) {
                throw new TrinoException(CONSTRAINT_VIOLATION, "Cannot write table %s: NULL value not allowed in column '%s' of type %s".formatted(table.name(), field.name(), field.type()));
            }
        }
    }

    private static boolean isViolated(DataType type, Block block)
    {
        // A dictionary block claims the nulls of its dictionary, even those that it does not use
        if (!type.nullable() && block.hasNull() && IntStream.range(0, block.getPositionCount()).anyMatch(block::isNull)) {
            return true;
        }
        return switch (type) {
            case ScalarType _, VariantDataType _, BlobDataType _, OpaqueType _ -> false;
            case ArrayDataType array -> isViolated(array.element(), ColumnarArray.toColumnarArray(block).getElementsBlock());
            case MultisetDataType multiset -> isViolated(multiset.asMap(), block);
            case MapDataType map -> {
                ColumnarMap entries = ColumnarMap.toColumnarMap(block);
                yield isViolated(map.key(), entries.getKeysBlock()) || isViolated(map.value(), entries.getValuesBlock());
            }
            case RowDataType row -> {
                List<Block> values = RowBlock.getNullSuppressedRowFieldsFromBlock(block);
                yield IntStream.range(0, values.size()).anyMatch(field -> isViolated(row.fields().get(field).type(), values.get(field)));
            }
        };
    }
}
