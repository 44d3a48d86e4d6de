package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.index.DeletionVector;
import dev.trinopaimon.format.index.DeletionVectorFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.semantics.Structure;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.file.Cleanup;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.Page;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.collect.Iterables.getOnlyElement;

/**
 * The files that one task writes.
 */
final class TaskOutput
{
    private final TableFiles table;
    private final BucketId bucket;
    private final int level;
    private final RollingFileWriter data;
    private final Optional<MergedRange> range;
    private final Optional<RecordExpiry> expiry;
    private final Map<String, DeletionVector> vectors = new LinkedHashMap<>();
    private final List<RollingFileWriter> scratch = new ArrayList<>();
    private Optional<RollingFileWriter> changelog = Optional.empty();
    private Optional<IndexFileMeta> vectorFile = Optional.empty();

    TaskOutput(TableFiles table, CompactionTask task)
    {
        this.table = table;
        this.bucket = task.bucket();
        this.level = task.outputLevel();
        this.expiry = RecordExpiry.of(table).filter(_ -> task.dropRetractions());
        this.range = Optional.of(task.rewrites().getFirst()).filter(_ -> table.semantics().structure() == Structure.COLUMN_FILES).map(rewrite -> MergedRange.of(table, rewrite));
        // Readers order append files by their first sequence number, so the output takes the place of its first input
        this.data = switch (table.semantics().structure()) {
            case LSM_TREE -> RollingFileWriter.keyFiles(table, bucket, level, FileSource.COMPACT);
            case APPENDED_FILES -> RollingFileWriter.appendFiles(table, table.semantics().copiedFields(), bucket, task.rewrites().getFirst().inputs().getFirst().meta().minSequenceNumber(), FileSource.COMPACT);
            case COLUMN_FILES -> RollingFileWriter.compactedRange(table, range.orElseThrow().fields(), bucket);
        };
    }

    void writeData(Page page)
    {
        Page kept = expiry.map(rule -> rule.withoutExpired(page)).orElse(page);
        if (kept.getPositionCount() > 0) {
            data.write(kept);
        }
    }

    void writeChangelog(Page page)
    {
        if (changelog.isEmpty()) {
            changelog = Optional.of(RollingFileWriter.changelogFiles(table, bucket, level));
        }
        changelog.orElseThrow().write(page);
    }

    /**
     * The vector in which to delete further rows of a file.
     */
    DeletionVector vectorOf(LiveFile file)
    {
        return vectors.computeIfAbsent(file.meta().fileName(), _ -> file.deletions().map(stored -> DeletionVectorFiles.read(table.location(), stored)).orElseGet(DeletionVector::new));
    }

    /**
     * Writes level-0 files that last until {@link #endRewrite}.
     */
    RollingFileWriter newScratchWriter()
    {
        scratch.add(RollingFileWriter.keyFiles(table, bucket, 0, FileSource.COMPACT));
        return scratch.getLast();
    }

    void endRewrite()
    {
        // No file may span two rewrites, since a lifted file can lie between them
        data.roll();
        deleteScratch();
    }

    FileChanges finish()
    {
        List<DataFileMeta> files = range.<List<DataFileMeta>>map(merged -> ImmutableList.of(merged.place(getOnlyElement(data.finish())))).orElseGet(data::finish);
        range.map(MergedRange::deletedRows).filter(deleted -> !deleted.isEmpty()).ifPresent(deleted -> vectors.put(files.getFirst().fileName(), deleted));
        if (!vectors.isEmpty()) {
            vectorFile = Optional.of(DeletionVectorFiles.write(table, bucket, vectors));
            vectors.clear();
        }
        return new FileChanges(files, ImmutableList.of(), changelog.map(RollingFileWriter::finish).orElse(ImmutableList.of()), vectorFile.stream().toList());
    }

    /**
     * Deletes all that was written, also after {@link #finish}.
     */
    void abort()
    {
        data.abort();
        changelog.ifPresent(RollingFileWriter::abort);
        deleteScratch();
        vectorFile.ifPresent(file -> Cleanup.deleteQuietly(table.location(), ImmutableList.of(table.dataPaths().indexFile(bucket, file))));
        vectorFile = Optional.empty();
    }

    long retainedBytes()
    {
        return data.retainedBytes()
                + changelog.map(RollingFileWriter::retainedBytes).orElse(0L)
                + (scratch.isEmpty() ? 0 : scratch.getLast().retainedBytes())
                + vectors.values().stream().mapToLong(DeletionVector::retainedSizeInBytes).sum();
    }

    private void deleteScratch()
    {
        scratch.forEach(RollingFileWriter::abort);
        scratch.clear();
    }
}
