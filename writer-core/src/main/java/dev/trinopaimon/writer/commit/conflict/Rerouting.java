package dev.trinopaimon.writer.commit.conflict;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.index.HashIndexFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowEncoder;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.writer.commit.BucketEdit;
import dev.trinopaimon.writer.commit.CommitErrors;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.commit.FileCopier;
import dev.trinopaimon.writer.commit.StagedFiles;
import dev.trinopaimon.writer.commit.TableState;
import io.trino.spi.Page;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Keeps each key of a dynamic-bucket table in one bucket when a partition's hash index changed during a write. The commit
 * that came first decides: records whose hash it gave to another bucket move there, and the other hashes join the index.
 */
final class Rerouting
{
    private final TableFiles table;
    private final FileCopier copier;
    private final StagedFiles staged;

    Rerouting(TableFiles table, FileCopier copier, StagedFiles staged)
    {
        this.table = table;
        this.copier = copier;
        this.staged = staged;
    }

    List<BucketEdit> apply(List<BucketEdit> edits, TableState base, TableState latest)
    {
        if (!table.semantics().layout().hasHashIndex() || base.snapshot().equals(latest.snapshot())) {
            return edits;
        }
        Map<BucketId, IndexFileMeta> indexes = hashIndexes(latest);
        Optional<Map<BucketId, IndexFileMeta>> before = base.unlessExpired(Rerouting::hashIndexes);
        Set<BucketId> changed = before.map(known -> changedBuckets(known, indexes)).orElse(indexes.keySet());
        ListMultimap<BinaryRow, BucketId> changedByPartition = Multimaps.index(changed, BucketId::partition);

        List<BucketEdit> routed = new ArrayList<>();
        for (BucketEdit edit : edits) {
            List<BucketId> rivals = changedByPartition.get(edit.bucket().partition());
            routed.addAll(rivals.isEmpty() && before.isPresent() ? ImmutableList.of(edit) : reroute(edit, base, before, rivals, indexes));
        }
        return BucketEdit.combine(routed);
    }

    private List<BucketEdit> reroute(BucketEdit edit, TableState base, Optional<Map<BucketId, IndexFileMeta>> before, List<BucketId> rivals, Map<BucketId, IndexFileMeta> indexes)
    {
        IntSet own = new IntOpenHashSet(readIndex(edit.bucket(), indexes));
        // The worker's index lists the new hashes. Keys are read only if the bucket may have lost hashes, as by an overwrite.
        boolean keptHashes = before.flatMap(old -> base.unlessExpired(_ -> Arrays.stream(readIndex(edit.bucket(), old)).allMatch(own::contains))).orElse(false);
        IntSet unassigned = keptHashes ? indexedHashes(edit) : hashesOf(edit);
        unassigned.removeAll(own);

        List<BucketEdit> edits = new ArrayList<>();
        IntSet leaving = new IntOpenHashSet();
        for (BucketId rival : rivals) {
            if (unassigned.isEmpty() || rival.equals(edit.bucket())) {
                continue;
            }
            IntSet taken = IntOpenHashSet.toSet(Arrays.stream(readIndex(rival, indexes)).filter(unassigned::contains));
            if (!taken.isEmpty()) {
                unassigned.removeAll(taken);
                leaving.addAll(taken);
                edits.add(new BucketEdit(rival, edit.totalBuckets(), copy(edit, rival, taken::contains)));
            }
        }

        FileChanges files = edit.files();
        if (!leaving.isEmpty() && !files.removed().isEmpty()) {
            throw CommitErrors.conflict(table.semantics(), edit.bucket(), "another commit chose another bucket for keys that were rewritten");
        }
        FileChanges staying = leaving.isEmpty() ? files : copy(edit, edit.bucket(), hash -> !leaving.contains(hash));
        List<IndexFileMeta> indexFiles = new ArrayList<>(edit.indexFiles(IndexFileMeta.DELETION_VECTORS));
        if (own.addAll(unassigned)) {
            IndexFileMeta index = HashIndexFiles.write(table, edit.bucket(), own.toIntArray());
            staged.add(edit.bucket(), index);
            indexFiles.add(index);
        }
        edits.add(edit.withFiles(new FileChanges(staying.added(), files.removed(), staying.changelog(), indexFiles)));
        return edits;
    }

    private IntSet indexedHashes(BucketEdit edit)
    {
        return IntOpenHashSet.toSet(edit.indexFiles(IndexFileMeta.HASH).stream().flatMapToInt(file -> Arrays.stream(HashIndexFiles.read(table, edit.bucket(), file))));
    }

    private IntSet hashesOf(BucketEdit edit)
    {
        RowEncoder encoder = table.semantics().keyCodec().newEncoder();
        IntSet hashes = new IntOpenHashSet();
        for (DataFileMeta file : edit.files().written()) {
            copier.read(edit.bucket(), file, table.schema().keyFields(), keys -> {
                for (int position = 0; position < keys.getPositionCount(); position++) {
                    hashes.add(encoder.hash(keys, position));
                }
            });
        }
        return hashes;
    }

    private FileChanges copy(BucketEdit edit, BucketId to, IntPredicate hashes)
    {
        RowEncoder encoder = table.semantics().keyCodec().newEncoder();
        int[] keyChannels = Pages.channels(table.schema().fields(), table.schema().keyFields());
        UnaryOperator<Page> filter = records -> {
            Page keys = records.getColumns(keyChannels);
            return Pages.select(records, IntArrayList.toList(IntStream.range(0, keys.getPositionCount()).filter(position -> hashes.test(encoder.hash(keys, position)))));
        };
        return new FileChanges(
                copier.copyData(edit.bucket(), edit.files().added(), to, filter),
                ImmutableList.of(),
                copier.copyChangelog(edit.bucket(), edit.files().changelog(), to, filter),
                ImmutableList.of());
    }

    private int[] readIndex(BucketId bucket, Map<BucketId, IndexFileMeta> indexes)
    {
        return indexes.containsKey(bucket) ? HashIndexFiles.read(table, bucket, indexes.get(bucket)) : new int[0];
    }

    private static Set<BucketId> changedBuckets(Map<BucketId, IndexFileMeta> before, Map<BucketId, IndexFileMeta> after)
    {
        return Sets.union(before.keySet(), after.keySet()).stream().filter(bucket -> !Objects.equals(before.get(bucket), after.get(bucket))).collect(toImmutableSet());
    }

    private static Map<BucketId, IndexFileMeta> hashIndexes(TableState state)
    {
        return state.indexEntries().stream()
                .filter(entry -> entry.file().indexType().equals(IndexFileMeta.HASH))
                .collect(toImmutableMap(IndexManifestEntry::bucket, IndexManifestEntry::file));
    }
}
