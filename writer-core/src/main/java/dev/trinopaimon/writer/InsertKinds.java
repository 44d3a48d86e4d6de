package dev.trinopaimon.writer;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.writer.check.WriteErrors;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.type.VarcharType;
import it.unimi.dsi.fastutil.ints.IntArrayList;

import java.util.List;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.Iterables.getOnlyElement;
import static java.util.Locale.ENGLISH;

/**
 * Gives inserted rows their kind: that which {@code rowkind.field} names, or else INSERT.
 */
final class InsertKinds
{
    // In the order of their RowKind values
    private static final List<String> SPELLINGS = ImmutableList.of("+I", "-U", "+U", "-D");

    private final TableFiles table;
    private final Optional<DataField> kindField;
    private final boolean ignoreDelete;
    private final boolean ignoreUpdateBefore;

    InsertKinds(TableFiles table)
    {
        this.table = table;
        this.kindField = table.options().find(WriteOptions.ROW_KIND_FIELD, this::kindField);
        this.ignoreDelete = table.options().get(CoreOptions.IGNORE_DELETE);
        this.ignoreUpdateBefore = ignoreDelete || table.options().get(WriteOptions.IGNORE_UPDATE_BEFORE);
    }

    /**
     * Adds the kind as a last channel, and drops the rows that the table ignores.
     */
    Page apply(Page rows)
    {
        if (kindField.isEmpty()) {
            return Pages.withKind(rows, RowKind.INSERT);
        }
        Block spellings = rows.getBlock(table.schema().fields().indexOf(kindField.orElseThrow()));
        byte[] kinds = new byte[rows.getPositionCount()];
        IntArrayList kept = new IntArrayList(kinds.length);
        int probedKinds = 0;
        for (int position = 0; position < kinds.length; position++) {
            byte kind = parse(spellings, position);
            kinds[position] = kind;
            if ((kind == RowKind.DELETE && ignoreDelete) || (kind == RowKind.UPDATE_BEFORE && ignoreUpdateBefore)) {
                continue;
            }
            kept.add(position);
            if (RowKind.isRetraction(kind) && (probedKinds & (1 << kind)) == 0) {
                probedKinds |= 1 << kind;
                checkRetractable(rows, position, kind);
            }
        }
        return Pages.select(rows.appendColumn(Blocks.ofBytes(kinds)), kept);
    }

    private DataField kindField(String name)
    {
        DataField field = getOnlyElement(table.schema().fieldsNamed(ImmutableList.of(name)));
        checkArgument(field.storageType() instanceof VarcharType, "the column is not a string");
        return field;
    }

    private byte parse(Block spellings, int position)
    {
        String spelling = spellings.isNull(position) ? "NULL" : VarcharType.VARCHAR.getSlice(spellings, position).toStringUtf8();
        int kind = SPELLINGS.indexOf(spelling.toUpperCase(ENGLISH));
        if (kind < 0) {
            throw WriteErrors.badRow(table.semantics(), "column '%s' is the rowkind.field and must be one of %s, not %s".formatted(kindField.orElseThrow().name(), SPELLINGS, spelling));
        }
        return (byte) kind;
    }

    /**
     * A lone record bypasses the merge engine, so one that the engine rejects would be stored and fail later reads.
     * Letting the row retract itself raises that error now.
     */
    private void checkRetractable(Page rows, int position, byte kind)
    {
        if (!table.semantics().isKeyed()) {
            throw WriteErrors.badRow(table.semantics(), "its rowkind.field holds %s, which needs a primary key".formatted(SPELLINGS.get(kind)));
        }
        Page records = rows.copyPositions(new int[] {position, position}, 0, 2)
                .appendColumn(Blocks.ofLongs(new long[] {0, 1}))
                .appendColumn(Blocks.ofBytes(new byte[] {RowKind.INSERT, kind}));
        Pages.drain(new Merger(table, table.schema().fields()).sortAndMerge(records), _ -> {});
    }
}
