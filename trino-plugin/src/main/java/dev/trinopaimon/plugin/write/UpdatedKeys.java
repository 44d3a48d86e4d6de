package dev.trinopaimon.plugin.write;

import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.plugin.type.SqlBlocks;
import dev.trinopaimon.plugin.type.SqlTypes;
import dev.trinopaimon.writer.change.KeyRowChanges;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import it.unimi.dsi.fastutil.ints.IntList;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.spi.type.TypeUtils.readNativeValue;

/**
 * What an update does to the key of its row. Files may hold a key with trailing spaces or digits that its SQL value lacks.
 * The new row is made of SQL values, so it would get another key, and the next upsert of the old one would double it.
 */
final class UpdatedKeys
{
    private final TableSemantics table;
    private final List<Set<Integer>> assignedFields;
    // The key columns to check, by their place in the row id
    private final Map<DataField, Integer> checkedFields;

    UpdatedKeys(TableSemantics table, List<Set<Integer>> assignedFields)
    {
        this.table = table;
        this.assignedFields = assignedFields;
        this.checkedFields = RoutingColumns.identity(table).stream()
                .filter(field -> table.isKeyed() && mayLoseDetailInSql(field) && !assignedFields.stream().allMatch(clause -> clause.contains(field.id())))
                .collect(toImmutableMap(field -> field, RoutingColumns.rowId(table)::indexOf));
    }

    /**
     * Whether the delete half of an update can be dropped, because the insert half replaces the same row.
     */
    boolean staySame()
    {
        return KeyRowChanges.acceptsReplace(table) && RoutingColumns.identity(table).stream().noneMatch(field -> assignedFields.stream().anyMatch(clause -> clause.contains(field.id())));
    }

    /**
     * Refuses to alter a key column unless every SET clause assigns it.
     */
    void checkKept(Block rowIds, IntList positions)
    {
        checkedFields.forEach((field, place) -> checkKept(field, RowBlock.getRowFieldsFromBlock(rowIds).get(place).copyPositions(positions.toIntArray(), 0, positions.size())));
    }

    private void checkKept(DataField field, Block stored)
    {
        Block written = SqlBlocks.toStorage(table.name(), field, SqlBlocks.toSql(field.type(), stored));
        for (int position = 0; position < stored.getPositionCount(); position++) {
            if (!Objects.equals(readNativeValue(field.storageType(), stored, position), readNativeValue(field.storageType(), written, position))) {
                throw TableErrors.unsupported(table.name(), "update", ("key column '%1$s' holds trailing spaces or digits that type %2$s lacks, so the row would get another key; " +
                        "add '%1$s = %1$s' to SET to accept that").formatted(field.name(), SqlTypes.toSql(field.type())));
            }
        }
    }

    private static boolean mayLoseDetailInSql(DataField field)
    {
        return !SqlTypes.toSql(field.type()).equals(field.storageType()) && ((ScalarType) field.type()).kind() != ScalarKind.VARCHAR;
    }
}
