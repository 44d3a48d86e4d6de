package dev.trinopaimon.writer;

import com.google.common.collect.Multimaps;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.manifest.BucketId;
import dev.trinopaimon.format.manifest.DataFileMeta;
import dev.trinopaimon.format.manifest.FileSource;
import dev.trinopaimon.format.manifest.LiveFile;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import dev.trinopaimon.writer.bucket.WriterFiles;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.file.Cleanup;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Reconciles the writers of a table without buckets, several of which may have written to one partition.
 */
public final class AppendConsolidation
{
    /**
     * This runs on the committing node, so larger files are left to compaction.
     */
    private static final long MAX_TINY_FILE_SIZE = 8 << 20;

    private final Table table;
    private final long targetSize;
    private final List<Runnable> afterSuccess = new ArrayList<>();
    private final List<RollingFileWriter> writers = new ArrayList<>();

    private AppendConsolidation(Table table)
    {
        this.table = table;
        this.targetSize = table.targetFileSize();
    }

    /**
     * Returns one change per partition. It takes over the files of the changes: on failure they are deleted.
     */
    public static List<BucketChange> consolidate(Table table, List<BucketChange> changes)
    {
        AppendConsolidation consolidation = new AppendConsolidation(table);
        try {
            List<BucketChange> result = Multimaps.asMap(Multimaps.index(changes, BucketChange::bucket)).values().stream()
                    .map(consolidation::combine)
                    .collect(toImmutableList());
            consolidation.afterSuccess.forEach(Runnable::run);
            return result;
        }
        catch (RuntimeException e) {
            consolidation.writers.forEach(RollingFileWriter::abort);
            changes.forEach(change -> WriterFiles.discard(table, change));
            throw e;
        }
    }

    private BucketChange combine(List<BucketChange> changes)
    {
        BucketChange first = changes.getFirst();
        if (changes.size() == 1) {
            return first;
        }
        BucketId bucket = first.bucket();
        FileChanges write = FileChanges.NONE;
        FileChanges compaction = FileChanges.NONE;
        for (BucketChange change : changes) {
            write = write.plus(change.write());
            // The writers' compactions may have picked the same old files
            if (compaction.changesNothing()) {
                compaction = change.compaction();
            }
            else {
                afterSuccess.add(() -> WriterFiles.discard(table, bucket, change.compaction()));
            }
        }
        if (table.options().get(WriteOptions.PRECOMMIT_COMPACT)) {
            write = new FileChanges(mergeTinyFiles(bucket, write.added(), compaction), write.removed(), write.changelog(), write.indexFiles());
        }
        return new BucketChange(bucket, first.totalBuckets(), write, compaction);
    }

    private List<DataFileMeta> mergeTinyFiles(BucketId bucket, List<DataFileMeta> added, FileChanges compaction)
    {
        Set<String> compacted = compaction.removed().stream().map(DataFileMeta::fileName).collect(toImmutableSet());
        Predicate<DataFileMeta> tiny = file -> file.fileSize() < Math.min(MAX_TINY_FILE_SIZE, targetSize / 2) && !compacted.contains(file.fileName());
        List<DataFileMeta> inputs = added.stream().filter(tiny).collect(toImmutableList());
        if (inputs.size() < 2) {
            return added;
        }
        RollingFileWriter writer = RollingFileWriter.appendFiles(table, bucket, inputs.getFirst().minSequenceNumber(), FileSource.APPEND);
        writers.add(writer);
        for (DataFileMeta file : inputs) {
            FileRead read = FileRead.wholeFile(file, table.schema().fields(), TupleDomain.all());
            Pages.drain(DataFiles.open(table, bucket, LiveFile.of(file), read, ReadContext.unaccounted()), writer::write);
        }
        afterSuccess.add(() -> Cleanup.deleteQuietly(table, bucket, inputs));
        return Stream.concat(added.stream().filter(tiny.negate()), writer.finish().stream()).collect(toImmutableList());
    }
}
