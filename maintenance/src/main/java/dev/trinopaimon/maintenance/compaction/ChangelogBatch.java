package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.reader.merge.RowEquality;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.bytes.ByteArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;

import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Turns pairs of a key's previous and present record into changelog records: +I for a new row, -D with the previous
 * values for a deleted one, and -U followed by +U for an updated one.
 */
final class ChangelogBatch
{
    static final int NO_ROW = -1;

    private final List<Type> types;
    private final boolean skipsDeletes;
    private final boolean skipsUpdateBefore;
    private final boolean skipsUnchanged;
    private final boolean keepsKinds;
    private final RowEquality equality;
    private final IntArrayList beforeRows = new IntArrayList();
    private final IntArrayList afterRows = new IntArrayList();

    ChangelogBatch(TableSemantics table)
    {
        List<DataField> fields = table.schema().fields();
        List<String> ignored = table.options().get(CompactionOptions.ROW_DEDUPLICATE_IGNORE_FIELDS);
        this.types = ImmutableList.<Type>builder().addAll(StorageTypes.of(fields)).add(BigintType.BIGINT).build();
        this.skipsDeletes = table.options().get(CompactionOptions.CHANGELOG_IGNORE_DELETE);
        this.skipsUpdateBefore = table.options().get(CompactionOptions.CHANGELOG_IGNORE_UPDATE_BEFORE);
        this.skipsUnchanged = table.options().get(CompactionOptions.ROW_DEDUPLICATE);
        // Paimon logs the first record of a key in a first-row table with the kind that it came with
        this.keepsKinds = table.engine().keepsFirstRecord();
        this.equality = new RowEquality(fields, fields.stream().filter(field -> skipsUnchanged && !ignored.contains(field.name())).collect(toImmutableList()));
    }

    /**
     * Adds a key by its positions in the pages that {@link #drain} will get. The present record may be a retraction.
     */
    void add(int beforeRow, int afterRow)
    {
        beforeRows.add(beforeRow);
        afterRows.add(afterRow);
    }

    /**
     * Returns a record page of the changes added since the last call, unless there are none.
     */
    Optional<Page> drain(Optional<SourcePage> before, Optional<SourcePage> after)
    {
        // Rows are numbered as if the present records followed the previous ones
        int afterOffset = before.map(SourcePage::getPositionCount).orElse(0);
        IntArrayList rows = new IntArrayList();
        ByteArrayList kinds = new ByteArrayList();
        for (int key = 0; key < beforeRows.size(); key++) {
            int beforeRow = beforeRows.getInt(key);
            int afterRow = afterRows.getInt(key);
            boolean existed = beforeRow != NO_ROW;
            byte kind = afterRow == NO_ROW ? RowKind.DELETE : TinyintType.TINYINT.getByte(after.orElseThrow().getBlock(types.size()), afterRow);
            boolean exists = !RowKind.isRetraction(kind);
            if (existed && exists && skipsUnchanged && equality.identical(before.orElseThrow()::getBlock, beforeRow, after.orElseThrow()::getBlock, afterRow)) {
                continue;
            }
            if (existed && !(exists ? skipsUpdateBefore : skipsDeletes)) {
                rows.add(beforeRow);
                kinds.add(exists ? RowKind.UPDATE_BEFORE : RowKind.DELETE);
            }
            if (exists) {
                rows.add(afterOffset + afterRow);
                byte newKeyKind = keepsKinds ? kind : RowKind.INSERT;
                kinds.add(existed ? RowKind.UPDATE_AFTER : newKeyKind);
            }
        }
        beforeRows.clear();
        afterRows.clear();
        if (rows.isEmpty()) {
            return Optional.empty();
        }

        Block[] blocks = new Block[types.size() + 1];
        for (int channel = 0; channel < types.size(); channel++) {
            blocks[channel] = concatenate(channel, before, after).copyPositions(rows.elements(), 0, rows.size());
        }
        blocks[types.size()] = Blocks.ofBytes(kinds.toByteArray());
        return Optional.of(new Page(blocks));
    }

    private Block concatenate(int channel, Optional<SourcePage> before, Optional<SourcePage> after)
    {
        if (before.isEmpty() || after.isEmpty()) {
            return before.or(() -> after).orElseThrow().getBlock(channel);
        }
        Block first = before.orElseThrow().getBlock(channel);
        Block second = after.orElseThrow().getBlock(channel);
        BlockBuilder builder = types.get(channel).createBlockBuilder(null, first.getPositionCount() + second.getPositionCount());
        builder.appendBlockRange(first, 0, first.getPositionCount());
        builder.appendBlockRange(second, 0, second.getPositionCount());
        return builder.build();
    }
}
