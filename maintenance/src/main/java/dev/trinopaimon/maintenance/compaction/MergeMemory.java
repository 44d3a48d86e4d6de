package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.reader.merge.Sections;

import java.util.List;

/**
 * Estimates the memory of a compaction from its files' metadata. An open file holds, for each column, a piece of the
 * stored bytes and a decompressed page. In a table of hundreds of columns, the pieces add up to a whole row group.
 */
public final class MergeMemory
{
    private static final long PIECE_BYTES = 4 << 20;
    private static final long READ_ROW_GROUP_BYTES = 128 << 20;
    private static final long WRITTEN_ROW_GROUP_BYTES = 64 << 20;
    private static final long PAGE_ROWS = 20_000;
    private static final long BYTES_PER_VALUE = 10;

    private MergeMemory() {}

    /**
     * @param description one of the jobs of a {@link TableCompaction}
     */
    public static long ofJob(TableFiles table, String description)
    {
        return CompactionTask.fromJson(description).rewrites().stream().mapToLong(rewrite -> ofRewrite(table, rewrite)).max().orElseThrow();
    }

    /**
     * How many runs of these files one merge should open.
     */
    static int maxRuns(TableFiles table, List<LiveFile> files)
    {
        long runs = (table.memory().limit() - ofWriter(table.semantics(), files)) / Math.max(1, ofReader(table.semantics(), files));
        return Math.clamp(runs, 2, table.options().get(CompactionOptions.MAX_MERGED_RUNS));
    }

    private static long ofRewrite(TableFiles table, Rewrite rewrite)
    {
        List<LiveFile> files = ImmutableList.copyOf(Iterables.concat(rewrite.inputs(), rewrite.deeper()));
        long readers = switch (table.semantics().structure()) {
            case LSM_TREE -> Sections.runs(table, files).stream().mapToLong(run -> ofReader(table.semantics(), run)).sum();
            case APPENDED_FILES, COLUMN_FILES -> ofReader(table.semantics(), files);
        };
        return Math.min(readers, maxRuns(table, files) * ofReader(table.semantics(), files)) + ofWriter(table.semantics(), files);
    }

    /**
     * For the largest of the files.
     */
    private static long ofReader(TableSemantics table, List<LiveFile> files)
    {
        long pieces = Math.min(READ_ROW_GROUP_BYTES, table.schema().fields().size() * PIECE_BYTES);
        return files.stream().mapToLong(file -> Math.min(file.meta().fileSize(), pieces) + ofPages(table, file.meta().rowCount())).max().orElse(0);
    }

    private static long ofWriter(TableSemantics table, List<LiveFile> files)
    {
        return Math.min(Levels.totalSize(files), WRITTEN_ROW_GROUP_BYTES) + ofPages(table, files.stream().mapToLong(file -> file.meta().rowCount()).sum());
    }

    private static long ofPages(TableSemantics table, long rows)
    {
        return Math.min(rows, PAGE_ROWS) * table.schema().fields().size() * BYTES_PER_VALUE;
    }
}
