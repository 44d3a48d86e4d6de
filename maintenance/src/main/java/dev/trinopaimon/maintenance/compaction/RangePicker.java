package dev.trinopaimon.maintenance.compaction;

import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.reader.range.RowRange;

import java.util.ArrayList;
import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Chooses the row ranges of a data-evolution table whose ordinary files are merged into one. Only ranges with neighboring ids can
 * share a file.
 */
public final class RangePicker
{
    private RangePicker() {}

    static List<List<RowRange>> pick(TableSemantics table, List<LiveFile> files, Strategy strategy)
    {
        List<List<RowRange>> groups = new ArrayList<>();
        long groupSize = 0;
        for (RowRange range : RowRange.of(table.name(), files)) {
            // The columns of later files mostly replace those of the first
            long size = range.ordinary().stream().mapToLong(file -> file.meta().fileSize()).max().orElseThrow();
            boolean joins = !groups.isEmpty() && groups.getLast().getLast().endRowId() == range.firstRowId()
                    && Math.max(size, groupSize) < table.smallFileSize()
                    && range.endRowId() - groups.getLast().getFirst().firstRowId() <= Integer.MAX_VALUE;
            if (!joins) {
                groups.add(new ArrayList<>());
                groupSize = 0;
            }
            groups.getLast().add(range);
            groupSize += size;
        }
        int anyFile = table.options().get(CompactionOptions.FORCE_REWRITE_ALL_FILES) ? 1 : 2;
        int minimum = strategy == Strategy.FULL ? anyFile : Math.max(2, table.options().get(CompactionOptions.MIN_FILE_COUNT));
        return groups.stream().filter(group -> group.stream().mapToInt(range -> range.ordinary().size()).sum() >= minimum).collect(toImmutableList());
    }

    /**
     * The most ordinary files that one compaction would merge.
     */
    public static int mergeableFiles(TableSemantics table, List<LiveFile> files)
    {
        return pick(table, files, Strategy.FULL).stream().mapToInt(group -> group.stream().mapToInt(range -> range.ordinary().size()).sum()).max().orElse(0);
    }
}
