package dev.trinopaimon.maintenance.rescale;

import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.row.BucketHasher;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.maintenance.sort.Placement;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.Page;
import io.trino.spi.connector.SourcePage;

/**
 * Places rows by their new bucket, and keeps some of the buckets.
 */
final class NewBuckets
        implements Placement
{
    private final TableFiles table;
    private final RescaleTask task;
    private final BucketHasher hasher;
    private final int[] keyChannels;

    NewBuckets(TableFiles table, RescaleTask task)
    {
        this.table = table;
        this.task = task;
        this.hasher = table.semantics().newBucketHasher();
        this.keyChannels = Pages.channels(table.schema().fields(), table.semantics().bucketKeyFields());
    }

    @Override
    public long[] placesOf(SourcePage page)
    {
        Page keys = page.getColumns(keyChannels);
        long[] places = new long[page.getPositionCount()];
        for (int position = 0; position < places.length; position++) {
            int bucket = hasher.bucket(keys, position, task.bucketCount());
            places[position] = bucket / task.stride() % task.share().count() == task.share().index() ? bucket : ANOTHER_JOB;
        }
        return places;
    }

    @Override
    public int bucketOf(long place)
    {
        return (int) place;
    }

    @Override
    public RollingFileWriter newWriter(int bucket)
    {
        BucketId id = new BucketId(task.sources().getFirst().bucket().partition(), bucket);
        // Fully merged rows belong on the top level, where every kind of reader and changelog producer accepts them
        return switch (table.semantics().structure()) {
            case LSM_TREE -> RollingFileWriter.keyFiles(table, id, CompactionOptions.topLevel(table.options()), FileSource.COMPACT);
            case APPENDED_FILES, COLUMN_FILES -> RollingFileWriter.appendFiles(table, id, 0, FileSource.COMPACT);
        };
    }
}
