package dev.trinopaimon.writer.change;

import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.Sections;
import dev.trinopaimon.writer.bucket.WriterFiles;
import dev.trinopaimon.writer.commit.FileChanges;
import io.trino.spi.Page;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Applies changes that no new record could express, by rewriting the sections of a bucket that hold their keys. A
 * section has all records of its keys, so the result can go to the top level with one record per row.
 */
final class SectionRewriter
{
    private SectionRewriter() {}

    static FileChanges rewrite(WriterFiles files, BucketFiles base, Delta delta)
    {
        TableFiles table = files.table();
        List<DataField> fields = table.schema().fields();
        RowCodec keys = table.semantics().keyCodec();
        int level = base.files().stream().mapToInt(file -> file.meta().level()).reduce(CompactionOptions.topLevel(table.options()), Math::max);
        RecordCollector output = new RecordCollector(table.semantics(), files.keyFiles(base.bucket(), level));
        List<DataFileMeta> removed = new ArrayList<>();

        try (RecordCursor changes = RecordCursor.ofFiles(table, fields, base.bucket(), delta.liveFiles(), KeyRange.ALL)) {
            for (List<LiveFile> section : Sections.of(table, base.files())) {
                Page firstKey = keys.toPage(section.stream().map(file -> file.meta().minKey()).min(keys).orElseThrow());
                Page lastKey = keys.toPage(section.stream().map(file -> file.meta().maxKey()).max(keys).orElseThrow());
                copyWhile(changes, () -> changes.compareTo(firstKey) < 0, output);
                if (!changes.hasRecord() || changes.compareTo(lastKey) > 0) {
                    output.roll();
                    continue;
                }
                try (RecordCursor stored = RecordCursor.ofFiles(table, fields, base.bucket(), section, KeyRange.ALL)) {
                    while (changes.hasRecord() && changes.compareTo(lastKey) <= 0) {
                        copyWhile(stored, () -> stored.compareTo(changes) < 0, output);
                        if (stored.hasRecord() && stored.compareTo(changes) == 0) {
                            stored.advance();
                        }
                        copy(changes, output);
                    }
                    copyWhile(stored, () -> true, output);
                }
                section.forEach(file -> removed.add(file.meta()));
            }
            copyWhile(changes, () -> true, output);
        }
        return FileChanges.replacing(removed, output.finish());
    }

    private static void copyWhile(RecordCursor records, BooleanSupplier condition, RecordCollector output)
    {
        while (records.hasRecord() && condition.getAsBoolean()) {
            copy(records, output);
        }
    }

    private static void copy(RecordCursor records, RecordCollector output)
    {
        if (!records.isRetraction()) {
            output.add(records);
        }
        records.advance();
    }
}
