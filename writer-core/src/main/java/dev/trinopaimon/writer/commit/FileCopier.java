package dev.trinopaimon.writer.commit;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.Page;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Reads and copies the uncommitted files of a statement on the coordinator. The copies join the staged files.
 */
public final class FileCopier
{
    private final TableFiles table;
    private final StagedFiles staged;
    private final CommitBudget budget;

    public FileCopier(TableFiles table, StagedFiles staged, CommitBudget budget)
    {
        this.table = table;
        this.staged = staged;
        this.budget = budget;
    }

    /**
     * Copies level-0 files of a primary-key table, changing each page of records on the way.
     */
    public List<DataFileMeta> copyData(BucketId from, List<DataFileMeta> files, BucketId to, UnaryOperator<Page> change)
    {
        return copyRuns(from, files, to, change, RollingFileWriter.keyFiles(table, to, 0, FileSource.APPEND));
    }

    public List<DataFileMeta> copyChangelog(BucketId from, List<DataFileMeta> files, BucketId to, UnaryOperator<Page> change)
    {
        return files.isEmpty() ? files : copyRuns(from, files, to, change, RollingFileWriter.changelogFiles(table, to, 0));
    }

    /**
     * Merges files of an append table.
     */
    public List<DataFileMeta> concatenate(BucketId bucket, List<DataFileMeta> files)
    {
        RollingFileWriter writer = RollingFileWriter.appendFiles(table, bucket, files.getFirst().minSequenceNumber(), FileSource.APPEND);
        return copy(files, bucket, writer, file -> read(bucket, file, table.schema().fields(), writer::write));
    }

    public void read(BucketId bucket, DataFileMeta file, List<DataField> fields, Consumer<Page> consumer)
    {
        Pages.drain(DataFiles.open(table, bucket, LiveFile.of(file), FileRead.wholeFile(file, fields, TupleDomain.all()), budget.readContext()), consumer);
    }

    private List<DataFileMeta> copyRuns(BucketId from, List<DataFileMeta> files, BucketId to, UnaryOperator<Page> change, RollingFileWriter writer)
    {
        List<DataField> fields = ImmutableList.<DataField>builder().addAll(table.schema().fields()).add(SystemFields.SEQUENCE_NUMBER, SystemFields.VALUE_KIND).build();
        return copy(files, to, writer, file -> {
            read(from, file, fields, page -> writer.write(change.apply(page)));
            // The next file may belong to another sorted run
            writer.roll();
        });
    }

    private List<DataFileMeta> copy(List<DataFileMeta> files, BucketId to, RollingFileWriter writer, Consumer<DataFileMeta> copyFile)
    {
        try {
            files.forEach(copyFile);
            List<DataFileMeta> copies = writer.finish();
            staged.add(to, FileChanges.adding(copies));
            return copies;
        }
        catch (RuntimeException e) {
            writer.abort();
            throw e;
        }
    }
}
