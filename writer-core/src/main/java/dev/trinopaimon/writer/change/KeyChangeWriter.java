package dev.trinopaimon.writer.change;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowEncoder;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.writer.bucket.BucketWriter;
import dev.trinopaimon.writer.bucket.WriterFiles;
import dev.trinopaimon.writer.buffer.SortingBuffer;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.file.Cleanup;
import io.trino.spi.Page;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Applies an UPDATE, DELETE or MERGE to a bucket of a primary-key table. The changes are written as a level-0 run. If
 * merging that run with the stored records would not give the statement's rows, the affected files are rewritten.
 */
final class KeyChangeWriter
        implements BucketWriter
{
    private final TableFiles table;
    private final WriterFiles files;
    private final BucketFiles base;
    private final ChangeRequest request;
    private final SortingBuffer removals;
    private final SortingBuffer additions;

    /**
     * @param uniqueKeys a merger of all fields that fails when a key repeats
     */
    KeyChangeWriter(WriterFiles files, Merger uniqueKeys, BucketFiles base, ChangeRequest request)
    {
        this.table = files.table();
        this.files = files;
        this.base = base;
        this.request = request;
        this.removals = new SortingBuffer(uniqueKeys, files.spillFile(), 0, _ -> {});
        this.additions = new SortingBuffer(uniqueKeys, files.spillFile(), 0, _ -> {});
    }

    @Override
    public void append(Page changes)
    {
        IntArrayList removed = new IntArrayList();
        IntArrayList added = new IntArrayList();
        for (int position = 0; position < changes.getPositionCount(); position++) {
            (RowKind.isRetraction(Pages.kind(changes, position)) ? removed : added).add(position);
        }
        if (!removed.isEmpty()) {
            removals.append(Pages.select(changes, removed));
        }
        if (!added.isEmpty()) {
            additions.append(Pages.select(changes, added));
        }
    }

    @Override
    public long bufferedBytes()
    {
        return removals.retainedBytes() + additions.retainedBytes();
    }

    /**
     * Always spills, because a key's fate is known only once all changes are in.
     */
    @Override
    public void releaseBuffer()
    {
        removals.spill();
        additions.spill();
    }

    @Override
    public FileChanges finish()
    {
        Delta delta = writeDelta();
        DeltaCheck check = new DeltaCheck(table, base, delta);
        check.checkNoKeyHasHiddenChange();
        check.checkInsertedKeysAreNew();
        if (check.mergesExactly()) {
            return new FileChanges(delta.files(), ImmutableList.of(), delta.changelog(), ImmutableList.of());
        }
        RewriteChangelog.checkAllowed(table.semantics(), request);
        check.checkRowsSurviveLookups();
        FileChanges rewrite = SectionRewriter.rewrite(files, base, delta);
        List<DataFileMeta> changelog = RewriteChangelog.of(files, base, delta, rewrite);
        Cleanup.deleteQuietly(table, base.bucket(), Stream.concat(delta.files().stream(), delta.changelog().stream()).filter(file -> !changelog.contains(file)).toList());
        return new FileChanges(rewrite.added(), rewrite.removed(), changelog, ImmutableList.of());
    }

    /**
     * A key that is both removed and added is updated, even if the new row stems from another key, as in {@code SET id = id + 1}.
     */
    private Delta writeDelta()
    {
        List<DataField> fields = table.schema().fields();
        RecordCollector records = new RecordCollector(table.semantics(), files.keyFiles(base.bucket(), 0));
        Optional<RecordCollector> changelog = KeyRowChanges.logsInput(table.semantics()) ? Optional.of(new RecordCollector(table.semantics(), files.changelogFiles(base.bucket()))) : Optional.empty();
        // The changelog gets the whole old row, but an engine that combines records would build the key's next row on it
        boolean bareDeletes = changelog.isPresent() && !table.semantics().engine().keepsLastRecord();
        IntSet deleteChannels = new IntOpenHashSet(Pages.channels(fields, KeyRowChanges.deleteRecordFields(table.semantics())));
        InsertedKeys insertedKeys = new InsertedKeys();
        long sequenceNumber = base.nextSequenceNumber();
        boolean deletes = false;
        boolean updates = false;
        try (RecordCursor removed = new RecordCursor(table.semantics(), fields, removals.take()); RecordCursor added = new RecordCursor(table.semantics(), fields, additions.take())) {
            while (removed.hasRecord() || added.hasRecord()) {
                int order = !added.hasRecord() ? -1 : (!removed.hasRecord() ? 1 : removed.compareTo(added));
                RecordCursor record = order < 0 ? removed : added;
                byte kind = record.kind();
                if (order == 0) {
                    if (changelog.isPresent()) {
                        changelog.orElseThrow().add(removed, sequenceNumber++, RowKind.UPDATE_BEFORE);
                    }
                    removed.advance();
                    kind = RowKind.UPDATE_AFTER;
                }
                deletes |= kind == RowKind.DELETE;
                updates |= kind == RowKind.UPDATE_AFTER;
                if (kind == RowKind.INSERT) {
                    insertedKeys.add(record);
                }
                if (changelog.isPresent()) {
                    changelog.orElseThrow().add(record, sequenceNumber, kind);
                }
                if (kind == RowKind.DELETE && bareDeletes) {
                    records.addBareDelete(record, sequenceNumber++, deleteChannels);
                }
                else {
                    records.add(record, sequenceNumber++, kind);
                }
                record.advance();
            }
        }
        return new Delta(records.finish(), changelog.map(RecordCollector::finish).orElse(ImmutableList.of()), deletes, updates, insertedKeys.span());
    }

    private final class InsertedKeys
    {
        private final RowEncoder encoder = table.semantics().keyCodec().newEncoder();
        private Optional<BinaryRow> first = Optional.empty();
        private Page lastPage = new Page(0);
        private int lastPosition;

        void add(RecordCursor record)
        {
            lastPage = record.keys();
            lastPosition = record.position();
            if (first.isEmpty()) {
                first = Optional.of(encoder.encode(lastPage, lastPosition));
            }
        }

        Optional<Delta.KeySpan> span()
        {
            return first.map(key -> new Delta.KeySpan(key, encoder.encode(lastPage, lastPosition)));
        }
    }
}
