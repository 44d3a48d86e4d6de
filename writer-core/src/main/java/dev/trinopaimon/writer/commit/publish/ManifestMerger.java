package dev.trinopaimon.writer.commit.publish;

import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.options.CommitOptions;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Merges small manifests once they pass Paimon's thresholds. The order of manifests is kept, since a DELETE entry must follow its ADD.
 */
final class ManifestMerger
{
    private final Table table;
    private final Function<List<ManifestEntry>, List<ManifestFileMeta>> writer;
    private final long targetSize;

    ManifestMerger(Table table, Function<List<ManifestEntry>, List<ManifestFileMeta>> writer)
    {
        this.table = table;
        this.writer = writer;
        this.targetSize = table.options().get(CoreOptions.MANIFEST_TARGET_FILE_SIZE);
    }

    /**
     * Whether {@link #mergeAll} would leave fewer manifests or entries.
     */
    static boolean canShrink(TableSemantics table, List<ManifestFileMeta> manifests)
    {
        long targetSize = table.options().get(CoreOptions.MANIFEST_TARGET_FILE_SIZE);
        return manifests.stream().anyMatch(manifest -> manifest.deletedFiles() > 0) || manifests.stream().filter(manifest -> manifest.fileSize() < targetSize).count() > 1;
    }

    List<ManifestFileMeta> mergeIfDue(List<ManifestFileMeta> manifests)
    {
        if (table.options().get(WriteOptions.WRITE_ONLY) && table.options().get(CommitOptions.MANIFEST_MERGE_SKIP_ON_WRITE_ONLY)) {
            return manifests;
        }
        long unmergedSize = manifests.stream().filter(this::isUnmerged).mapToLong(ManifestFileMeta::fileSize).sum();
        if (unmergedSize >= table.options().get(CommitOptions.MANIFEST_FULL_MERGE_SIZE) && canShrink(table.semantics(), manifests)) {
            return mergeAll(manifests);
        }

        List<ManifestFileMeta> merged = new ArrayList<>();
        int start = 0;
        long size = 0;
        for (int end = 1; end <= manifests.size(); end++) {
            size += manifests.get(end - 1).fileSize();
            if (size >= targetSize) {
                merged.addAll(mergeNeighbours(manifests.subList(start, end)));
                start = end;
                size = 0;
            }
        }
        List<ManifestFileMeta> tail = manifests.subList(start, manifests.size());
        merged.addAll(tail.size() >= table.options().get(CommitOptions.MANIFEST_MERGE_MIN_COUNT) ? mergeNeighbours(tail) : tail);
        return merged;
    }

    /**
     * Leaves only the entries of live files. Large manifests that hold nothing else are kept as they are.
     */
    List<ManifestFileMeta> mergeAll(List<ManifestFileMeta> manifests)
    {
        Set<ManifestEntry.Identity> deleted = entries(manifests.stream().filter(manifest -> manifest.deletedFiles() > 0))
                .filter(entry -> entry.kind() == FileKind.DELETE)
                .map(ManifestEntry::identity)
                .collect(toImmutableSet());
        List<ManifestFileMeta> merged = new ArrayList<>();
        List<ManifestFileMeta> rewritten = new ArrayList<>();
        for (ManifestFileMeta manifest : manifests) {
            boolean changes = isUnmerged(manifest) || (!deleted.isEmpty() && entries(Stream.of(manifest)).anyMatch(entry -> deleted.contains(entry.identity())));
            (changes ? rewritten : merged).add(manifest);
        }
        merged.addAll(writer.apply(SnapshotFiles.fold(entries(rewritten.stream()))));
        return merged;
    }

    private List<ManifestFileMeta> mergeNeighbours(List<ManifestFileMeta> manifests)
    {
        if (manifests.size() < 2) {
            return manifests;
        }
        List<ManifestEntry> merged = new ArrayList<>();
        Map<ManifestEntry.Identity, ManifestEntry> added = new LinkedHashMap<>();
        entries(manifests.stream()).forEachOrdered(entry -> {
            if (entry.kind() == FileKind.ADD) {
                added.put(entry.identity(), entry);
            }
            else if (added.remove(entry.identity()) == null) {
                // Its ADD is in an earlier manifest
                merged.add(entry);
            }
        });
        merged.addAll(added.values());
        return writer.apply(merged);
    }

    private boolean isUnmerged(ManifestFileMeta manifest)
    {
        return manifest.deletedFiles() > 0 || manifest.fileSize() < targetSize;
    }

    private Stream<ManifestEntry> entries(Stream<ManifestFileMeta> manifests)
    {
        return table.manifests().readEntries(manifests);
    }
}
