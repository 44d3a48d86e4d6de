package dev.trinopaimon.format.options;

import static dev.trinopaimon.format.options.OptionTypes.COLUMN;
import static dev.trinopaimon.format.options.OptionTypes.INT;
import static dev.trinopaimon.format.options.OptionTypes.POSITIVE_INT;
import static dev.trinopaimon.format.options.OptionTypes.POSITIVE_LONG;
import static dev.trinopaimon.format.options.OptionTypes.POSITIVE_SIZE;
import static dev.trinopaimon.format.options.OptionTypes.SIZE;
import static dev.trinopaimon.format.options.TableOption.Trait.IMMUTABLE;

/**
 * The options of writers.
 */
public final class WriteOptions
{
    /**
     * Paimon holds dynamic bucket ids in 16 bits.
     */
    public static final int DYNAMIC_BUCKET_LIMIT = Short.MAX_VALUE;

    private static final OptionType<Integer> BUCKET_LIMIT = INT.where(limit -> limit > 0 || limit == -1, "expected a positive integer or -1")
            .whereNew(limit -> limit <= DYNAMIC_BUCKET_LIMIT + 1, "Paimon allows at most " + (DYNAMIC_BUCKET_LIMIT + 1));

    public static final TableOption<Boolean> WRITE_ONLY = TableOption.flag("write-only", false, "Turn off compaction and expiry after writes").withFallbacks("write.compaction-skip");
    public static final TableOption<Long> BUFFER_SIZE = TableOption.of("write-buffer-size", SIZE, "256 mb", "Memory in which one writer collects the rows of all its buckets; Paimon's writers need at least 192 kb");
    public static final TableOption<Boolean> BUFFER_SPILLABLE = TableOption.flag("write-buffer-spillable", true, "Spill a full write buffer to local disk instead of writing small files");
    public static final TableOption<Long> SPILL_MAX_DISK_SIZE = TableOption.of("write-buffer-spill.max-disk-size", SIZE, "Local disk space after which a writer stops spilling");
    public static final TableOption<String> ROW_KIND_FIELD = TableOption.of("rowkind.field", COLUMN, "Column whose value, +I, -U, +U or -D, is the kind of an inserted row").with(IMMUTABLE);
    public static final TableOption<Boolean> IGNORE_UPDATE_BEFORE = TableOption.flag("ignore-update-before", false, "Drop inserted rows of kind -U");
    public static final TableOption<Boolean> PRECOMMIT_COMPACT = TableOption.flag("precommit-compact", true, "Merge the tiny files that the writers of one statement leave in an append table")
            .withFallbacks("changelog.precommit-compact");
    public static final TableOption<Boolean> DYNAMIC_PARTITION_OVERWRITE = TableOption.flag("dynamic-partition-overwrite", true, "An overwriting INSERT replaces only the partitions that it writes, not the whole table");
    public static final TableOption<Long> DYNAMIC_TARGET_KEYS = TableOption.of("dynamic-bucket.target-row-num", POSITIVE_LONG, "2000000", "Keys that fill a dynamic bucket");
    public static final TableOption<Integer> DYNAMIC_INITIAL_BUCKETS = TableOption.of("dynamic-bucket.initial-buckets", POSITIVE_INT, "Dynamic buckets of a partition that take new keys at the same time").with(IMMUTABLE);
    public static final TableOption<Integer> DYNAMIC_MAX_BUCKETS = TableOption.of("dynamic-bucket.max-buckets", BUCKET_LIMIT, "-1", "Most dynamic buckets in a partition; -1 for no limit");
    public static final TableOption<Integer> POSTPONE_DEFAULT_BUCKETS = TableOption.of("postpone.default-bucket-num", POSITIVE_INT, "Buckets of a new partition when bucket is -2");
    public static final TableOption<Long> POSTPONE_TARGET_ROWS = TableOption.of("postpone.target-row-num-per-bucket", POSITIVE_LONG, "Waiting rows for each bucket of a new partition, unless postpone.default-bucket-num is set");
    public static final TableOption<Long> POSTPONE_TARGET_SIZE = TableOption.of("postpone.target-size-per-bucket", POSITIVE_SIZE, "1 gb", "Waiting bytes for each bucket of a new partition, unless a count of buckets or rows is set");
    public static final TableOption<Boolean> POSTPONE_BATCH_WRITE_FIXED_BUCKET = TableOption.flag("postpone.batch-write-fixed-bucket", true, "If false, a write is refused where it would have to choose a partition's bucket count");
    public static final TableOption<Boolean> DELETES_ARE_LOGGED = TableOption.flag("delete.force-produce-changelog", false, "Delete whole partitions row by row, so that streaming readers see it");

    private WriteOptions() {}

    public static int maxDynamicBuckets(TableOptions options)
    {
        int limit = options.get(DYNAMIC_MAX_BUCKETS);
        return limit == -1 ? DYNAMIC_BUCKET_LIMIT : Math.min(limit, DYNAMIC_BUCKET_LIMIT);
    }
}
