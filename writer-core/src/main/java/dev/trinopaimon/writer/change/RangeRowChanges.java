package dev.trinopaimon.writer.change;

import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.options.ColumnFileOptions;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.writer.TableWriter;
import dev.trinopaimon.writer.WriteContext;
import dev.trinopaimon.writer.check.NotNullCheck;
import dev.trinopaimon.writer.check.ValueCheck;
import io.trino.spi.Page;

import java.util.List;
import java.util.Set;

/**
 * The row changes of a data-evolution table. An update stays at its position, and only the assigned columns are written.
 */
public final class RangeRowChanges
        implements RowChangeWriter
{
    private final TableSemantics table;
    private final List<DataField> changedFields;
    private final TableWriter<RangeChangeWriter> writer;

    RangeRowChanges(WriteContext context, Set<Integer> assigned)
    {
        this.table = context.table().semantics();
        this.changedFields = table.schema().fields().stream().filter(field -> assigned.contains(field.id())).toList();
        this.writer = new TableWriter<>(context, (files, base, first) -> new RangeChangeWriter(files, base, changedFields, first));
    }

    /**
     * Refuses at planning time what an update in place cannot do.
     */
    public static void checkAssignable(TableSemantics table, Set<Integer> assigned)
    {
        for (DataField field : table.schema().fields()) {
            if (assigned.contains(field.id()) && table.schema().partitionKeys().contains(field.name())) {
                throw TableErrors.unsupported(table.name(), "update", "with option 'data-evolution.enabled' a row cannot leave its partition; delete it and insert it with the new '%s'".formatted(field.name()));
            }
            if (assigned.contains(field.id()) && field.type() instanceof BlobDataType && table.hasDedicatedFiles(field) && table.options().get(ColumnFileOptions.BLOB_AS_DESCRIPTOR)) {
                throw TableErrors.unsupported(table.name(), "update", "with option 'blob-as-descriptor' the old values of '%s' would be stored as descriptors; set it to false".formatted(field.name()));
            }
        }
    }

    @Override
    public void delete(Page rowIds)
    {
        FilePositions.of(rowIds).forEach(rows -> rows.deleteIn(writer.writerOf(rows.bucket()).deletionsOf(rows.fileName()), rowIds));
    }

    @Override
    public void insert(Page rows)
    {
        ValueCheck.checkRows(table, rows);
        writer.write(Pages.withKind(rows, RowKind.INSERT));
    }

    @Override
    public void replace(Page rows, Page rowIds)
    {
        NotNullCheck.check(table, rows);
        Page changed = rows.getColumns(Pages.channels(table.schema().fields(), changedFields));
        ValueCheck.check(table, changedFields, changed);
        Page withIds = changed.appendColumn(rowIds.getBlock(FilePositions.LASTING_ID_CHANNEL));
        for (FilePositions stretch : FilePositions.of(rowIds)) {
            writer.write(stretch.bucket(), bucket -> bucket.update(stretch.fileName(), withIds.getRegion(stretch.start(), stretch.count())));
        }
    }

    @Override
    public TableWriter<?> writer()
    {
        return writer;
    }
}
