package dev.trinopaimon.writer.commit.conflict;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.index.DeletionVector;
import dev.trinopaimon.format.index.DeletionVectorFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.DeletionFile;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.writer.commit.BucketEdit;
import dev.trinopaimon.writer.commit.CommitErrors;
import dev.trinopaimon.writer.commit.StagedFiles;
import dev.trinopaimon.writer.commit.TableState;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Merges the deletion vectors of a bucket's edits with those of the latest snapshot. The edits must concern
 * different data files.
 */
final class BucketVectors
{
    private final TableFiles table;
    private final BucketId bucket;
    private final TableState latest;
    private final List<IndexFileMeta> indexFiles;
    private final Map<String, DeletionFile> before;
    private final Map<String, DeletionFile> present;

    private final Map<String, DeletionFile> stored;
    private final Map<String, DeletionVector> united = new LinkedHashMap<>();

    BucketVectors(TableFiles table, BucketId bucket, TableState base, TableState latest)
    {
        this.table = table;
        this.bucket = bucket;
        this.latest = latest;
        this.indexFiles = Lists.newArrayList(Iterables.filter(latest.indexFiles(bucket), BucketVectors::holdsVectors));
        // If the base snapshot has expired, every present vector counts as new. That can cause a needless conflict, but hides none.
        this.before = base.unlessExpired(state -> vectors(state.indexFiles(bucket))).orElse(ImmutableMap.of());
        this.present = vectors(indexFiles);
        this.stored = new LinkedHashMap<>(present);
    }

    static boolean holdsVectors(IndexFileMeta file)
    {
        return file.indexType().equals(IndexFileMeta.DELETION_VECTORS);
    }

    static boolean areAffectedBy(BucketEdit edit)
    {
        return !edit.indexFiles(IndexFileMeta.DELETION_VECTORS).isEmpty() || !goneFiles(edit).isEmpty();
    }

    /**
     * Changes nothing if it throws a conflict.
     */
    void apply(BucketEdit edit)
    {
        Set<String> gone = goneFiles(edit);
        gone.forEach(this::checkRewrittenFileHasSameRows);

        List<IndexFileMeta> sentFiles = edit.indexFiles(IndexFileMeta.DELETION_VECTORS);
        Set<String> live = sentFiles.isEmpty() ? ImmutableSet.of() : Sets.union(names(edit.files().added()), names(Lists.transform(latest.entries(bucket), ManifestEntry::file)));
        Map<String, DeletionFile> taken = new LinkedHashMap<>();
        Map<String, DeletionVector> unions = new LinkedHashMap<>();
        vectors(sentFiles).forEach((name, sent) -> {
            if (live.contains(name) && isSame(find(before, name), find(present, name))) {
                taken.put(name, sent);
            }
            else if (!isSame(find(before, name), Optional.of(sent))) {
                if (!live.contains(name)) {
                    throw CommitErrors.conflict(table.semantics(), bucket, "another commit removed or rewrote file " + name);
                }
                unions.put(name, uniteDistinctDeletes(name, read(find(before, name)), read(find(present, name)), read(Optional.of(sent))));
            }
        });

        indexFiles.addAll(sentFiles);
        stored.putAll(taken);
        united.putAll(unions);
        Iterables.concat(unions.keySet(), gone).forEach(stored::remove);
    }

    /**
     * Returns the bucket's files of vectors after all edits. It keeps those whose vectors all remain, and writes the other
     * remaining vectors to a new one.
     */
    List<IndexFileMeta> pack(StagedFiles staged)
    {
        List<IndexFileMeta> kept = new ArrayList<>();
        Map<String, DeletionFile> loose = new LinkedHashMap<>(stored);
        // Paimon expects all vectors of a bucket in one file, unless the table is bucket-unaware
        boolean manyFiles = !table.semantics().layout().hasBuckets();
        for (IndexFileMeta file : indexFiles) {
            Map<String, DeletionFile> vectors = vectors(ImmutableList.of(file));
            boolean intact = !vectors.isEmpty() && stored.entrySet().containsAll(vectors.entrySet());
            if (intact && (manyFiles || vectors.size() == stored.size() + united.size())) {
                kept.add(file);
                vectors.keySet().forEach(loose::remove);
            }
        }

        Map<String, DeletionVector> rewritten = new LinkedHashMap<>(united);
        rewritten.putAll(DeletionVectorFiles.readAll(table.location(), loose.values()));
        if (!rewritten.isEmpty()) {
            IndexFileMeta file = DeletionVectorFiles.write(table, bucket, rewritten);
            staged.add(bucket, file);
            kept.add(file);
        }
        return kept;
    }

    private void checkRewrittenFileHasSameRows(String name)
    {
        if (!isSame(find(before, name), find(present, name))) {
            throw CommitErrors.conflict(table.semantics(), bucket, "another commit changed rows of file " + name);
        }
    }

    private DeletionVector uniteDistinctDeletes(String name, DeletionVector common, DeletionVector theirs, DeletionVector ours)
    {
        long expected = theirs.cardinality() + ours.cardinality() - common.cardinality();
        DeletionVector union = theirs.copy();
        union.deleteAll(common);
        boolean rolledBack = union.cardinality() != theirs.cardinality();
        union.deleteAll(ours);
        if (rolledBack || union.cardinality() != expected) {
            throw CommitErrors.conflict(table.semantics(), bucket, "another commit changed the same rows of file " + name);
        }
        return union;
    }

    private boolean isSame(Optional<DeletionFile> left, Optional<DeletionFile> right)
    {
        return left.equals(right) || read(left).equals(read(right));
    }

    private DeletionVector read(Optional<DeletionFile> vector)
    {
        return vector.map(file -> DeletionVectorFiles.read(table.location(), file)).orElseGet(DeletionVector::new);
    }

    private Map<String, DeletionFile> vectors(List<IndexFileMeta> files)
    {
        Map<String, DeletionFile> vectors = new LinkedHashMap<>();
        for (IndexFileMeta file : files) {
            String location = table.dataPaths().indexFile(bucket, file).toString();
            file.deletionVectors().forEach(vector -> vectors.put(vector.dataFileName(), new DeletionFile(location, file.fileSize(), vector)));
        }
        return vectors;
    }

    private static Optional<DeletionFile> find(Map<String, DeletionFile> vectors, String dataFileName)
    {
        return Optional.ofNullable(vectors.get(dataFileName));
    }

    private static Set<String> goneFiles(BucketEdit edit)
    {
        return Sets.difference(names(edit.files().removed()), names(edit.files().added()));
    }

    private static Set<String> names(List<DataFileMeta> files)
    {
        return files.stream().map(DataFileMeta::fileName).collect(toImmutableSet());
    }
}
