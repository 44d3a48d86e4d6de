package dev.trinopaimon.writer.change;

import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.writer.TableWriter;
import dev.trinopaimon.writer.WriteContext;
import dev.trinopaimon.writer.check.ValueCheck;
import dev.trinopaimon.writer.check.WriteErrors;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;

import java.util.Arrays;
import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Turns row changes of a primary-key table into records: DELETE for a row that goes, INSERT for one that comes, and
 * UPDATE_AFTER for one that is known to replace another.
 */
public final class KeyRowChanges
        implements RowChangeWriter
{
    private final TableSemantics table;
    private final int[] rowIdChannels;
    private final TableWriter<KeyChangeWriter> writer;

    KeyRowChanges(WriteContext context, ChangeRequest request)
    {
        TableFiles table = context.table().files();
        List<DataField> fields = table.schema().fields();
        this.table = table.semantics();
        this.rowIdChannels = fields.stream().mapToInt(rowIdFields(table.semantics())::indexOf).toArray();

        List<DataField> keyFields = table.schema().keyFields();
        int[] keyChannels = Pages.channels(fields, keyFields);
        Merger uniqueKeys = new Merger(table, fields, _ -> records -> {
            throw WriteErrors.duplicateKey(table.semantics(), keyFields, field -> records.page(0).block(keyChannels[field]), records.position(0));
        });
        this.writer = new TableWriter<>(context, (files, base, _) -> new KeyChangeWriter(files, uniqueKeys, base, request));
    }

    /**
     * The old values that a delete needs. They are few, because the scan reads them for every row of the table.
     */
    public static List<DataField> rowIdFields(TableSemantics table)
    {
        return logsInput(table) ? table.schema().fields() : deleteRecordFields(table);
    }

    static List<DataField> deleteRecordFields(TableSemantics table)
    {
        TableSchema schema = table.schema();
        List<DataField> sequenceFields = table.fieldsListedIn(CoreOptions.SEQUENCE_FIELD);
        return schema.fields().stream()
                .filter(field -> !field.type().nullable()
                        || schema.primaryKeys().contains(field.name())
                        || schema.partitionKeys().contains(field.name())
                        || sequenceFields.contains(field))
                .collect(toImmutableList());
    }

    /**
     * Whether updates that keep their key may come through {@link #replace}, without the deletes of their old rows.
     */
    public static boolean acceptsReplace(TableSemantics table)
    {
        return table.isKeyed() && !logsInput(table);
    }

    /**
     * Refuses an UPDATE at planning time if it could only be done by a rewrite, and the table allows none.
     */
    public static void checkUpdatable(TableSemantics table, ChangeRequest request)
    {
        if (!DeltaCheck.mayExpressUpdates(table)) {
            RewriteChangelog.checkAllowed(table, request);
        }
    }

    /**
     * A change is routed by the partition values that the scan returned. Aggregation can alter those outside the primary key,
     * and only a cross-partition table looks up where a key is stored.
     */
    public static void checkPartitionsAreKnown(TableSemantics table)
    {
        TableSchema schema = table.schema();
        if (table.engine() == MergeEngineType.AGGREGATION && table.isKeyed()
                && !table.layout().movesKeys() && !schema.primaryKeys().containsAll(schema.partitionKeys())) {
            throw TableErrors.unsupported(table.name(), "change rows of", "its primary key lacks a partition column, whose values merge-engine 'aggregation' may alter");
        }
    }

    /**
     * Whether streaming readers expect a record of each deleted row, and the table can give them one.
     */
    public static boolean owesDeleteRecords(TableSemantics table)
    {
        return table.isKeyed() && DeltaCheck.streamsDeletes(table.options()) && (DeltaCheck.hasDeleteRecords(table) || RewriteChangelog.isWritten(table));
    }

    static boolean logsInput(TableSemantics table)
    {
        return table.changelog() == ChangelogProducer.INPUT;
    }

    @Override
    public void delete(Page rowIds)
    {
        List<DataField> fields = table.schema().fields();
        Block[] blocks = new Block[fields.size()];
        Arrays.setAll(blocks, field -> rowIdChannels[field] >= 0
                ? rowIds.getBlock(rowIdChannels[field])
                : RunLengthEncodedBlock.create(fields.get(field).storageType(), null, rowIds.getPositionCount()));
        writer.write(Pages.withKind(new Page(blocks), RowKind.DELETE));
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
        ValueCheck.checkRows(table, rows);
        writer.write(Pages.withKind(rows, RowKind.UPDATE_AFTER));
    }

    @Override
    public TableWriter<?> writer()
    {
        return writer;
    }
}
