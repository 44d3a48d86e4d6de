package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.semantics.TableSemantics;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Comparator.comparingLong;

/**
 * Chooses the groups of files of an append table that are each rewritten as one stream of rows.
 *
 * @param ordered whether row order matters, so that only neighbors may be merged
 */
record SmallFilePicker(boolean ordered, long targetSize, long smallSize, int minFileCount, double deleteRatioThreshold)
{
    // What opening a file costs a reader, in bytes that it could have read instead
    private static final long OPEN_COST = 4L << 20;
    private static final Comparator<LiveFile> ROW_ORDER = comparingLong(file -> file.meta().minSequenceNumber());

    static SmallFilePicker of(TableSemantics table)
    {
        TableOptions options = table.options();
        return new SmallFilePicker(
                table.layout().keepsArrivalOrder(),
                table.targetFileSize(),
                options.get(CompactionOptions.FORCE_REWRITE_ALL_FILES) ? Long.MAX_VALUE : table.smallFileSize(),
                options.get(CompactionOptions.MIN_FILE_COUNT),
                options.get(CompactionOptions.DELETE_RATIO_THRESHOLD));
    }

    List<List<LiveFile>> pick(List<LiveFile> files, Strategy strategy)
    {
        List<List<LiveFile>> groups = new ArrayList<>();
        List<LiveFile> group = new ArrayList<>();
        long groupSize = 0;
        for (LiveFile file : ordered ? ImmutableList.sortedCopyOf(ROW_ORDER, files) : files) {
            // A file above level 0 has been clustered, which merging would undo, so its size is no reason
            boolean candidate = (file.meta().level() == 0 && file.meta().fileSize() < smallSize) || needsCleaning(file, strategy);
            if (candidate) {
                group.add(file);
                groupSize += file.meta().fileSize();
            }
            boolean full = groupSize / 2 >= targetSize;
            if (full || (ordered && !candidate)) {
                groups.add(full ? ImmutableList.copyOf(group) : worthMerging(group, strategy));
                group.clear();
                groupSize = 0;
            }
        }
        groups.add(worthMerging(group, strategy));
        return groups.stream().filter(chosen -> !chosen.isEmpty()).collect(toImmutableList());
    }

    private List<LiveFile> worthMerging(List<LiveFile> group, Strategy strategy)
    {
        if (group.stream().anyMatch(file -> needsCleaning(file, strategy))) {
            return ImmutableList.copyOf(group);
        }
        List<LiveFile> chosen = strategy == Strategy.FULL ? group : withoutDominantFiles(group);
        int anyFile = smallSize == Long.MAX_VALUE ? 1 : 2;
        int minimum = strategy == Strategy.FULL ? anyFile : Math.max(2, minFileCount);
        return chosen.size() >= minimum ? ImmutableList.copyOf(chosen) : ImmutableList.of();
    }

    /**
     * Leaves out the results of earlier merges until the newer files have caught up with them. Otherwise a trickle of
     * tiny writes would rewrite an almost full file again and again.
     */
    private List<LiveFile> withoutDominantFiles(List<LiveFile> group)
    {
        List<LiveFile> rest = new ArrayList<>(group);
        while (!rest.isEmpty()) {
            LiveFile suspect = ordered ? rest.getFirst() : Collections.max(rest, comparingLong(file -> file.meta().fileSize()));
            long size = suspect.meta().fileSize();
            if (size <= Levels.totalSize(rest) - size + OPEN_COST) {
                break;
            }
            rest.remove(suspect);
        }
        return rest;
    }

    private boolean needsCleaning(LiveFile file, Strategy strategy)
    {
        if (file.deletions().isEmpty()) {
            return false;
        }
        long rows = file.meta().rowCount();
        return strategy == Strategy.FULL || file.deletedRows().orElse(rows) > rows * deleteRatioThreshold;
    }
}
