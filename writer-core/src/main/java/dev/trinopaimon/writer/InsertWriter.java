package dev.trinopaimon.writer;

import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.writer.bucket.AppendBucketWriter;
import dev.trinopaimon.writer.bucket.BucketWriter;
import dev.trinopaimon.writer.bucket.KeyBucketWriter;
import dev.trinopaimon.writer.check.ValueCheck;
import io.trino.spi.Page;

/**
 * Writes the rows of an INSERT. In a primary-key table they go through the merge engine.
 */
public final class InsertWriter
{
    private final TableFiles table;
    private final NestedDefaults defaults;
    private final InsertKinds kinds;
    private final TableWriter<BucketWriter> writer;

    public InsertWriter(WriteContext context)
    {
        this.table = context.table().files();
        this.defaults = new NestedDefaults(table.semantics());
        this.kinds = new InsertKinds(table);
        this.writer = new TableWriter<>(context, switch (table.semantics().structure()) {
            case LSM_TREE -> keyWriters(context);
            case APPENDED_FILES, COLUMN_FILES -> AppendBucketWriter::new;
        });
    }

    /**
     * @param rows one channel per field of the table, in storage types
     */
    public void insert(Page rows)
    {
        ValueCheck.checkRows(table.semantics(), rows);
        writer.write(kinds.apply(defaults.apply(rows)));
    }

    public TableWriter<?> writer()
    {
        return writer;
    }

    private static TableWriter.Factory<BucketWriter> keyWriters(WriteContext context)
    {
        TableFiles table = context.table().files();
        Merger merger = new Merger(table, table.schema().fields());
        boolean logInput = context.mode() != WriteMode.OVERWRITE && table.semantics().changelog() == ChangelogProducer.INPUT;
        return (files, base, _) -> new KeyBucketWriter(files, merger, base, logInput);
    }
}
