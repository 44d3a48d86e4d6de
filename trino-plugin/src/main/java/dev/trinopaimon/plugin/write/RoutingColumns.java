package dev.trinopaimon.plugin.write;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.type.SqlBlocks;
import dev.trinopaimon.writer.change.KeyRowChanges;
import dev.trinopaimon.writer.route.RowRouter;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;

import java.util.Arrays;
import java.util.List;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * The columns by which the engine's exchanges see a row.
 */
final class RoutingColumns
{
    private static final List<DataField> APPEND_ROW_ID = ImmutableList.of(PaimonColumnHandle.PARTITION, PaimonColumnHandle.BUCKET, PaimonColumnHandle.FILE_NAME, SystemFields.ROW_POSITION);

    private RoutingColumns() {}

    /**
     * In table order, which the engine takes for granted when it splits an update.
     */
    static List<DataField> of(TableSemantics table)
    {
        List<DataField> keys = RowRouter.keyFields(table);
        return table.schema().fields().stream()
                .filter(field -> keys.contains(field) || table.schema().partitionKeys().contains(field.name()))
                .collect(toImmutableList());
    }

    /**
     * The columns that tell which row of a primary-key table is meant, and where it lies.
     */
    static Set<DataField> identity(TableSemantics table)
    {
        return ImmutableSet.<DataField>builder().addAll(table.schema().keyFields()).addAll(table.schema().partitionFields()).build();
    }

    static List<DataField> rowId(TableSemantics table)
    {
        return switch (table.structure()) {
            case LSM_TREE -> KeyRowChanges.rowIdFields(table);
            case APPENDED_FILES, COLUMN_FILES -> table.tracksRows() ? ImmutableList.<DataField>builder().addAll(APPEND_ROW_ID).add(SystemFields.ROW_ID).build() : APPEND_ROW_ID;
        };
    }

    static Page toStorage(TableSemantics table, List<DataField> fields, Page page)
    {
        Block[] blocks = new Block[fields.size()];
        Arrays.setAll(blocks, channel -> SqlBlocks.toStorage(table.name(), fields.get(channel), page.getBlock(channel)));
        return new Page(page.getPositionCount(), blocks);
    }

    static Page fieldsOf(Block rowIds)
    {
        return new Page(rowIds.getPositionCount(), RowBlock.getRowFieldsFromBlock(rowIds).toArray(Block[]::new));
    }
}
