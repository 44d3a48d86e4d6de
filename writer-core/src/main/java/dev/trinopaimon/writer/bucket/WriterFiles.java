package dev.trinopaimon.writer.bucket;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.writer.buffer.SpillFile;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.file.Cleanup;
import dev.trinopaimon.writer.file.RollingFileWriter;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Every file that one writer has made, so that a failure leaves none of them.
 */
public final class WriterFiles
{
    private final TableFiles table;
    private final SpillFile spillFile;
    private final long maxSpillSize;
    private final boolean countedByTrino;
    private final List<RollingFileWriter> writers = new ArrayList<>();
    private final List<Runnable> deletions = new ArrayList<>();

    /**
 * @param countedByTrino whether Trino asks the writer for its memory between pages, and so knows of an append file that stays open
 */
    public WriterFiles(TableFiles table, Path spillDirectory, boolean countedByTrino)
    {
        this.countedByTrino = countedByTrino;
        this.table = table;
        this.spillFile = new SpillFile(table.name(), spillDirectory);
        this.maxSpillSize = table.options().get(WriteOptions.BUFFER_SPILLABLE) ? table.options().find(WriteOptions.SPILL_MAX_DISK_SIZE).orElse(Long.MAX_VALUE) : 0;
    }

    public TableFiles table()
    {
        return table;
    }

    public SpillFile spillFile()
    {
        return spillFile;
    }

    public boolean maySpill()
    {
        return spillFile.size() < maxSpillSize;
    }

    public RollingFileWriter keyFiles(BucketId bucket, int level)
    {
        return track(RollingFileWriter.keyFiles(table, bucket, level, level == 0 ? FileSource.APPEND : FileSource.COMPACT).countedOnNode());
    }

    public RollingFileWriter changelogFiles(BucketId bucket)
    {
        return track(RollingFileWriter.changelogFiles(table, bucket, 0).countedOnNode());
    }

    /**
 * @param fields one for each channel
 */
    public RollingFileWriter appendFiles(List<DataField> fields, BucketId bucket, long firstSequenceNumber)
    {
        RollingFileWriter writer = RollingFileWriter.appendFiles(table, fields, bucket, firstSequenceNumber, FileSource.APPEND);
        return track(countedByTrino ? writer : writer.countedOnNode());
    }

    /**
     * Takes over files that were written by other means.
     */
    public FileChanges adopt(BucketId bucket, FileChanges changes)
    {
        deletions.add(() -> Cleanup.deleteQuietly(table.location(), changes.newLocations(table.dataPaths(), bucket)));
        return changes;
    }

    public FileChanges adoptIndex(BucketId bucket, IndexFileMeta index)
    {
        return adopt(bucket, new FileChanges(ImmutableList.of(), ImmutableList.of(), ImmutableList.of(), ImmutableList.of(index)));
    }

    public long writtenBytes()
    {
        return writers.stream().mapToLong(RollingFileWriter::writtenBytes).sum();
    }

    public void deleteAll()
    {
        spillFile.close();
        writers.forEach(RollingFileWriter::abort);
        deletions.forEach(Runnable::run);
        deletions.clear();
    }

    private RollingFileWriter track(RollingFileWriter writer)
    {
        writers.add(writer);
        return writer;
    }
}
