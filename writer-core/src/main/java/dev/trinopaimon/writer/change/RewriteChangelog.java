package dev.trinopaimon.writer.change;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.RowEquality;
import dev.trinopaimon.writer.bucket.WriterFiles;
import dev.trinopaimon.writer.commit.FileChanges;

import java.util.List;

/**
 * The changelog of a statement that rewrites files. Streaming readers skip the files of such a commit, and follow its changelog.
 */
final class RewriteChangelog
{
    private RewriteChangelog() {}

    /**
     * The changelog of producer {@code input} holds the inputs of the merge engine. Under an engine that combines them, no input
     * sets a row to given values.
     */
    static boolean isWritten(TableSemantics table)
    {
        return switch (table.changelog()) {
            case NONE -> false;
            case INPUT -> !table.engine().combinesRecords();
            case LOOKUP, FULL_COMPACTION -> true;
        };
    }

    static void checkAllowed(TableSemantics table, ChangeRequest request)
    {
        if (table.changelog() != ChangelogProducer.NONE && !isWritten(table) && !request.mayBypassChangelog()) {
            throw TableErrors.unsupported(table.name(), "change rows of", ("changelog-producer 'input' passes on the inputs of merge-engine '%s', and no input has the effect of this statement. "
                    + "Set the session property %s to go ahead unseen by streaming readers").formatted(OptionValues.spelling(table.engine()), ChangeRequest.BYPASS_PROPERTY));
        }
    }

    static List<DataFileMeta> of(WriterFiles files, BucketFiles base, Delta delta, FileChanges rewrite)
    {
        TableSemantics table = files.table().semantics();
        if (!isWritten(table)) {
            return ImmutableList.of();
        }
        if (KeyRowChanges.logsInput(table)) {
            return delta.changelog();
        }
        // The rewrite also takes in the newer records that no compaction has logged yet
        int firstLoggedLevel = table.changelog() == ChangelogProducer.LOOKUP ? 1 : CompactionOptions.topLevel(table.options());
        List<LiveFile> logged = base.files().stream().filter(file -> file.meta().level() >= firstLoggedLevel && rewrite.removes(file.meta())).toList();
        return difference(files, base.bucket(), logged, Lists.transform(rewrite.added(), LiveFile::of));
    }

    private static List<DataFileMeta> difference(WriterFiles files, BucketId bucket, List<LiveFile> oldFiles, List<LiveFile> newFiles)
    {
        TableFiles table = files.table();
        List<DataField> fields = table.schema().fields();
        RowEquality equality = new RowEquality(fields, fields);
        RecordCollector changelog = new RecordCollector(table.semantics(), files.changelogFiles(bucket));
        try (RecordCursor before = RecordCursor.ofFiles(table, fields, bucket, oldFiles, KeyRange.ALL);
                RecordCursor after = RecordCursor.ofFiles(table, fields, bucket, newFiles, KeyRange.ALL)) {
            while (hasRow(before) || hasRow(after)) {
                int order = !hasRow(after) ? -1 : (!hasRow(before) ? 1 : before.compareTo(after));
                boolean changed = order != 0 || !equality.identical(before.page()::getBlock, before.position(), after.page()::getBlock, after.position());
                if (order <= 0) {
                    if (changed) {
                        changelog.add(before, before.sequenceNumber(), order == 0 ? RowKind.UPDATE_BEFORE : RowKind.DELETE);
                    }
                    before.advance();
                }
                if (order >= 0) {
                    if (changed) {
                        changelog.add(after, after.sequenceNumber(), order == 0 ? RowKind.UPDATE_AFTER : RowKind.INSERT);
                    }
                    after.advance();
                }
            }
        }
        return changelog.finish();
    }

    private static boolean hasRow(RecordCursor records)
    {
        while (records.hasRecord() && records.isRetraction()) {
            records.advance();
        }
        return records.hasRecord();
    }
}
