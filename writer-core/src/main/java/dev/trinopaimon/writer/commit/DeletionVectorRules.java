package dev.trinopaimon.writer.commit;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableKind;
import dev.trinopaimon.format.index.DeletionVector;
import dev.trinopaimon.format.index.DeletionVectorFiles;
import dev.trinopaimon.format.manifest.BucketId;
import dev.trinopaimon.format.manifest.DataFileMeta;
import dev.trinopaimon.format.manifest.DeletionFile;
import dev.trinopaimon.format.manifest.IndexFileMeta;
import dev.trinopaimon.format.manifest.ManifestEntry;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Brings the deletion vectors of an edit together with those of the latest snapshot.
 */
final class DeletionVectorRules
{
    private final Table table;
    private final TableState base;
    private final TableState latest;
    private final StagedFiles staged;

    DeletionVectorRules(Table table, TableState base, TableState latest, StagedFiles staged)
    {
        this.table = table;
        this.base = base;
        this.latest = latest;
        this.staged = staged;
    }

    /**
     * Returns the bucket's index files after the edit, or throws a conflict.
     */
    List<IndexFileMeta> apply(BucketEdit edit, List<IndexFileMeta> indexFiles)
    {
        BucketId bucket = edit.bucket();
        List<IndexFileMeta> sentFiles = edit.indexFiles(IndexFileMeta.DELETION_VECTORS);
        Set<String> added = names(edit.files().added());
        Set<String> gone = Sets.difference(names(edit.files().removed()), added);
        if (sentFiles.isEmpty() && gone.isEmpty()) {
            return indexFiles;
        }

        // If the base has expired, every present vector counts as new, which errs towards a conflict
        Map<String, DeletionFile> before = base.unlessExpired(state -> vectors(bucket, state.indexFiles(bucket))).orElse(ImmutableMap.of());
        Map<String, DeletionFile> present = vectors(bucket, indexFiles);
        gone.forEach(name -> checkRewrittenFileHasSameRows(bucket, name, find(before, name), find(present, name)));

        Set<String> live = Sets.union(added, names(Lists.transform(latest.entries(bucket), ManifestEntry::file)));
        Map<String, DeletionFile> stored = new LinkedHashMap<>(present);
        Map<String, DeletionVector> united = new LinkedHashMap<>();
        vectors(bucket, sentFiles).forEach((name, sent) -> {
            if (live.contains(name) && isSame(find(before, name), find(present, name))) {
                stored.put(name, sent);
            }
            else if (!isSame(find(before, name), Optional.of(sent))) {
                if (!live.contains(name)) {
                    throw CommitErrors.conflict(table, bucket, "another commit removed or rewrote file " + name);
                }
                stored.remove(name);
                united.put(name, uniteDistinctDeletes(bucket, name, read(find(before, name)), read(find(present, name)), read(Optional.of(sent))));
            }
        });
        stored.keySet().removeAll(gone);
        return pack(bucket, ImmutableList.copyOf(Iterables.concat(indexFiles, sentFiles)), stored, united);
    }

    private void checkRewrittenFileHasSameRows(BucketId bucket, String name, Optional<DeletionFile> before, Optional<DeletionFile> present)
    {
        if (!isSame(before, present)) {
            throw CommitErrors.conflict(table, bucket, "another commit changed rows of file " + name);
        }
    }

    private DeletionVector uniteDistinctDeletes(BucketId bucket, String name, DeletionVector before, DeletionVector theirs, DeletionVector ours)
    {
        long expected = theirs.cardinality() + ours.cardinality() - before.cardinality();
        DeletionVector union = theirs.copy();
        union.deleteAll(before);
        boolean rolledBack = union.cardinality() != theirs.cardinality();
        union.deleteAll(ours);
        if (rolledBack || union.cardinality() != expected) {
            throw CommitErrors.conflict(table, bucket, "another commit changed the same rows of file " + name);
        }
        return union;
    }

    /**
     * Keeps the index files whose vectors all remain, and writes the other remaining vectors to a new one.
     */
    private List<IndexFileMeta> pack(BucketId bucket, List<IndexFileMeta> indexFiles, Map<String, DeletionFile> stored, Map<String, DeletionVector> united)
    {
        List<IndexFileMeta> kept = new ArrayList<>();
        Map<String, DeletionFile> loose = new LinkedHashMap<>(stored);
        // Paimon expects all vectors of a bucket in one file, unless the table is bucket-unaware
        boolean manyFiles = table.kind() == TableKind.UNAWARE_APPEND;
        for (IndexFileMeta file : indexFiles) {
            Map<String, DeletionFile> vectors = vectors(bucket, ImmutableList.of(file));
            boolean intact = !vectors.isEmpty() && stored.entrySet().containsAll(vectors.entrySet());
            if (!file.indexType().equals(IndexFileMeta.DELETION_VECTORS) || (intact && (manyFiles || vectors.size() == stored.size() + united.size()))) {
                kept.add(file);
                loose.keySet().removeAll(vectors.keySet());
            }
        }

        Map<String, DeletionVector> rewritten = new LinkedHashMap<>(united);
        loose.forEach((name, vector) -> rewritten.put(name, DeletionVectorFiles.read(table, vector)));
        if (!rewritten.isEmpty()) {
            IndexFileMeta file = DeletionVectorFiles.write(table, bucket, rewritten);
            staged.add(bucket, file);
            kept.add(file);
        }
        return kept;
    }

    private boolean isSame(Optional<DeletionFile> left, Optional<DeletionFile> right)
    {
        return left.equals(right) || read(left).equals(read(right));
    }

    private DeletionVector read(Optional<DeletionFile> vector)
    {
        return vector.map(file -> DeletionVectorFiles.read(table, file)).orElseGet(DeletionVector::new);
    }

    private Map<String, DeletionFile> vectors(BucketId bucket, List<IndexFileMeta> indexFiles)
    {
        Map<String, DeletionFile> vectors = new LinkedHashMap<>();
        for (IndexFileMeta file : indexFiles) {
            String location = table.dataPaths().indexFile(bucket, file).toString();
            file.deletionVectors().forEach(vector -> vectors.put(vector.dataFileName(), new DeletionFile(location, file.fileSize(), vector)));
        }
        return vectors;
    }

    private static Optional<DeletionFile> find(Map<String, DeletionFile> vectors, String dataFileName)
    {
        return Optional.ofNullable(vectors.get(dataFileName));
    }

    private static Set<String> names(List<DataFileMeta> files)
    {
        return files.stream().map(DataFileMeta::fileName).collect(toImmutableSet());
    }
}
