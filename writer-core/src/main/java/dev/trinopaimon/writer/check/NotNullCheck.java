package dev.trinopaimon.writer.check;

import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.Page;
import io.trino.spi.block.Block;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Rejects nulls in NOT NULL columns before anything sorts or merges them, which could hide or misplace such a row.
 */
public final class NotNullCheck
{
    private NotNullCheck() {}

    public static void check(TableSemantics table, Page rows)
    {
        List<DataField> fields = table.schema().fields();
        for (int channel = 0; channel < fields.size(); channel++) {
            DataField field = fields.get(channel);
            if (!field.type().nullable() && hasNull(rows.getBlock(channel))) {
                throw WriteErrors.badRow(table, "NULL value not allowed for NOT NULL column: " + field.name());
            }
        }
    }

    /**
     * A dictionary block also reports the nulls of its dictionary that no row uses.
     */
    private static boolean hasNull(Block block)
    {
        return block.hasNull() && IntStream.range(0, block.getPositionCount()).anyMatch(block::isNull);
    }
}
