package dev.trinopaimon.writer.commit.conflict;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.manifest.BucketId;
import dev.trinopaimon.format.manifest.DataFileMeta;
import dev.trinopaimon.format.manifest.FileSource;
import dev.trinopaimon.format.manifest.LiveFile;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import dev.trinopaimon.writer.commit.StagedFiles;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.Page;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Copies a statement's own level-0 and changelog files with some change to their record pages.
 */
final class RunCopier
{
    private final Table table;
    private final StagedFiles staged;

    RunCopier(Table table, StagedFiles staged)
    {
        this.table = table;
        this.staged = staged;
    }

    List<DataFileMeta> copyData(BucketId from, List<DataFileMeta> files, BucketId to, UnaryOperator<Page> change)
    {
        return copy(from, files, to, change, RollingFileWriter.keyFiles(table, to, 0, FileSource.APPEND));
    }

    List<DataFileMeta> copyChangelog(BucketId from, List<DataFileMeta> files, BucketId to, UnaryOperator<Page> change)
    {
        return files.isEmpty() ? files : copy(from, files, to, change, RollingFileWriter.changelogFiles(table, to, 0));
    }

    void read(BucketId bucket, DataFileMeta file, List<DataField> fields, Consumer<Page> consumer)
    {
        Pages.drain(DataFiles.open(table, bucket, LiveFile.of(file), FileRead.wholeFile(file, fields, TupleDomain.all()), ReadContext.unaccounted()), consumer);
    }

    private List<DataFileMeta> copy(BucketId from, List<DataFileMeta> files, BucketId to, UnaryOperator<Page> change, RollingFileWriter writer)
    {
        List<DataField> fields = ImmutableList.<DataField>builder().addAll(table.schema().fields()).add(SystemFields.SEQUENCE_NUMBER, SystemFields.VALUE_KIND).build();
        try {
            for (DataFileMeta file : files) {
                read(from, file, fields, page -> writer.write(change.apply(page)));
                // The next file may belong to another sorted run
                writer.roll();
            }
            List<DataFileMeta> copies = writer.finish();
            copies.forEach(copy -> staged.add(to, copy));
            return copies;
        }
        catch (RuntimeException e) {
            writer.abort();
            throw e;
        }
    }
}
