package dev.trinopaimon.writer.commit.conflict;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.writer.commit.BucketEdit;
import dev.trinopaimon.writer.commit.CommitErrors;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Finds the conflicts between a write to a primary-key table and the files that other commits changed meanwhile.
 */
final class KeyConflicts
{
    private final TableFiles table;

    private final ReadContext context;

    /**
     * The buckets among which one primary key can turn up.
     *
     * @param partitionValues of the partition columns that belong to the primary key
     * @param bucket absent if the key does not decide it
     */
    private record KeyScope(List<Optional<Object>> partitionValues, OptionalInt bucket) {}

    KeyConflicts(TableFiles table, ReadContext context)
    {
        this.table = table;
        this.context = context;
    }

    /**
     * Fails if another commit changed a key that the statement changes. Where the statement rewrote files, its changed keys
     * are those that it left out or gave a new sequence number.
     */
    void checkNoLostUpdate(List<BucketEdit> edits, List<ManifestEntry> theirs)
    {
        ListMultimap<KeyScope, ManifestEntry> rivals = byScope(theirs);
        Multimaps.asMap(Multimaps.index(edits, edit -> scope(edit.bucket()))).forEach((scope, scoped) -> {
            List<ManifestEntry> ours = new ArrayList<>();
            List<SharedKeys.CopiedRecords> copied = new ArrayList<>();
            for (BucketEdit edit : scoped) {
                checkArgument(edit.indexFiles(IndexFileMeta.DELETION_VECTORS).isEmpty(), "a write changes keys by records, not by deletion vectors");
                ours.addAll(edit.addedEntries());
                edit.files().removed().forEach(file -> ours.add(edit.entry(FileKind.DELETE, file)));
                edit.files().removed().stream().mapToLong(DataFileMeta::maxSequenceNumber).max()
                        .ifPresent(last -> edit.addedEntries().forEach(file -> copied.add(new SharedKeys.CopiedRecords(file, last))));
            }
            if (shareKeys(ours, rivals.get(scope), copied)) {
                throw CommitErrors.conflict(table.semantics(), scoped.getFirst().bucket(), "another commit changed some of the same keys");
            }
        });
    }

    /**
     * Fails if another commit put one of the keys of a cross-partition table into another bucket. Records in different buckets
     * never merge, so the key would have two rows.
     */
    void checkKeysStayInOneBucket(List<BucketEdit> edits, List<ManifestEntry> theirs)
    {
        ListMultimap<KeyScope, ManifestEntry> rivals = byScope(theirs);
        for (BucketEdit edit : edits) {
            List<ManifestEntry> elsewhere = rivals.get(scope(edit.bucket())).stream()
                    .filter(entry -> entry.kind() == FileKind.ADD && !entry.bucket().equals(edit.bucket()))
                    .collect(toImmutableList());
            if (shareKeys(edit.addedEntries(), elsewhere, ImmutableList.of())) {
                throw CommitErrors.conflict(table.semantics(), edit.bucket(), "another commit chose another partition or bucket for keys");
            }
        }
    }

    private boolean shareKeys(List<ManifestEntry> ours, List<ManifestEntry> theirs, List<SharedKeys.CopiedRecords> ignored)
    {
        try {
            return new SharedKeys(table, ours, theirs, ignored, context).exist();
        }
        catch (TrinoException e) {
            if (TableErrors.isMissingFile(e)) {
                throw CommitErrors.conflict(table.semantics(), ours.getFirst().bucket(), "files of another commit expired before they could be compared with the keys");
            }
            throw e;
        }
    }

    private ListMultimap<KeyScope, ManifestEntry> byScope(List<ManifestEntry> files)
    {
        // Postponed rows are not part of the table yet
        return Multimaps.index(Iterables.filter(files, entry -> !entry.bucket().isPostponed()), entry -> scope(entry.bucket()));
    }

    private KeyScope scope(BucketId bucket)
    {
        TableSchema schema = table.schema();
        List<Optional<Object>> partitionValues = IntStream.range(0, schema.partitionKeys().size())
                .filter(field -> schema.primaryKeys().contains(schema.partitionKeys().get(field)))
                .mapToObj(field -> table.semantics().partitionCodec().value(bucket.partition(), field))
                .collect(toImmutableList());
        return new KeyScope(partitionValues, table.semantics().layout().hasFixedBucketCount() ? OptionalInt.of(bucket.bucket()) : OptionalInt.empty());
    }
}
