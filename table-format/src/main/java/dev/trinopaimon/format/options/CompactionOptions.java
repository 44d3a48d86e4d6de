package dev.trinopaimon.format.options;

import com.google.common.math.IntMath;

import java.time.Duration;
import java.util.List;

import static dev.trinopaimon.format.options.OptionTypes.COLUMNS;
import static dev.trinopaimon.format.options.OptionTypes.DURATION;
import static dev.trinopaimon.format.options.OptionTypes.INT;
import static dev.trinopaimon.format.options.OptionTypes.NUMBER;
import static dev.trinopaimon.format.options.OptionTypes.SIZE;
import static dev.trinopaimon.format.options.OptionTypes.atLeast;

/**
 * The options of compaction and of the changelog that it produces.
 */
public final class CompactionOptions
{
    public static final TableOption<Integer> COMPACTION_TRIGGER = TableOption.of("num-sorted-run.compaction-trigger", atLeast(1), "5", "Sorted runs in a bucket at which a write compacts it");
    public static final TableOption<Integer> STOP_TRIGGER = TableOption.of("num-sorted-run.stop-trigger", atLeast(1), "Sorted runs in a bucket at which a write waits until a compaction succeeds; by default the compaction trigger plus 3");
    public static final TableOption<Integer> NUM_LEVELS = TableOption.of("num-levels", atLeast(2), "Levels of a bucket, counting level 0; by default the compaction trigger plus 1");
    public static final TableOption<Integer> MAX_SIZE_AMPLIFICATION = TableOption.of("compaction.max-size-amplification-percent", atLeast(0), "200", "Size of the newer runs, in percent of the oldest, above which all are merged");
    public static final TableOption<Integer> SIZE_RATIO = TableOption.of("compaction.size-ratio", INT, "1", "Percent by which a run may exceed all newer ones and still be merged with them");
    public static final TableOption<Long> TOTAL_SIZE_THRESHOLD = TableOption.of("compaction.total-size-threshold", SIZE, "Size under which a bucket is fully compacted by every write");
    public static final TableOption<Long> INCREMENTAL_SIZE_THRESHOLD = TableOption.of("compaction.incremental-size-threshold", SIZE, "Size of the runs below the top level above which a bucket is fully compacted");
    public static final TableOption<Duration> OPTIMIZATION_INTERVAL = TableOption.of("compaction.optimization-interval", DURATION, "Age of a bucket's last full compaction at which a write compacts it fully again");
    public static final TableOption<Boolean> FORCE_UP_LEVEL_0 = TableOption.flag("compaction.force-up-level-0", false, "Compact level 0 after every write");
    public static final TableOption<Boolean> FORCE_REWRITE_ALL_FILES = TableOption.flag("compaction.force-rewrite-all-files", false, "Rewrite even the files that a compaction could keep");
    public static final TableOption<Double> SMALL_FILE_RATIO = TableOption.of("compaction.small-file-ratio", NUMBER, "0.7", "Share of the target file size under which a file is merged with its neighbors");
    public static final TableOption<Integer> MIN_FILE_COUNT = TableOption.of("compaction.min.file-num", atLeast(1), "5", "Small files of an append table at which a write merges them");
    public static final TableOption<Double> DELETE_RATIO_THRESHOLD = TableOption.of("compaction.delete-ratio-threshold", NUMBER, "0.2", "Share of deleted rows above which a file of an append table is rewritten");
    public static final TableOption<Integer> FULL_COMPACTION_DELTA_COMMITS = TableOption.of("full-compaction.delta-commits", atLeast(0), "Writes to a bucket after which it is fully compacted");
    public static final TableOption<Integer> MAX_MERGED_RUNS = TableOption.of("sort-spill-threshold", atLeast(2), "32", "Sorted runs above which a compaction merges in stages");
    public static final TableOption<Boolean> CHANGELOG_IGNORE_DELETE = TableOption.flag("changelog-producer.ignore-delete", false, "Leave deletes out of a lookup or full-compaction changelog");
    public static final TableOption<Boolean> CHANGELOG_IGNORE_UPDATE_BEFORE = TableOption.flag("changelog-producer.ignore-update-before", false, "Leave the old rows of updates out of a lookup or full-compaction changelog");
    public static final TableOption<Boolean> ROW_DEDUPLICATE = TableOption.flag("changelog-producer.row-deduplicate", false, "Leave updates that change no value out of the changelog");
    public static final TableOption<List<String>> ROW_DEDUPLICATE_IGNORE_FIELDS = TableOption.of("changelog-producer.row-deduplicate-ignore-fields", COLUMNS, "", "Columns whose change alone does not count as an update");

    private CompactionOptions() {}

    public static int stopTrigger(TableOptions options)
    {
        int trigger = options.get(COMPACTION_TRIGGER);
        return Math.max(trigger, options.find(STOP_TRIGGER).orElse(IntMath.saturatedAdd(trigger, 3)));
    }

    /**
     * The level that a full compaction writes, unless the bucket has files above it.
     */
    public static int topLevel(TableOptions options)
    {
        return options.find(NUM_LEVELS).orElse(IntMath.saturatedAdd(options.get(COMPACTION_TRIGGER), 1)) - 1;
    }
}
