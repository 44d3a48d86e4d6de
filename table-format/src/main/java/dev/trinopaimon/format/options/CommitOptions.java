package dev.trinopaimon.format.options;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

import static dev.trinopaimon.format.options.OptionTypes.DURATION;
import static dev.trinopaimon.format.options.OptionTypes.INT;
import static dev.trinopaimon.format.options.OptionTypes.SIZE;

/**
 * The options of commits.
 */
public final class CommitOptions
{
    public static final TableOption<Integer> MAX_RETRIES = TableOption.of("commit.max-retries", INT, "10", "Attempts after losing the race for a snapshot id");
    public static final TableOption<Duration> MIN_RETRY_WAIT = TableOption.of("commit.min-retry-wait", DURATION, "10 ms", "Wait before the first retry of a commit; it doubles each time");
    public static final TableOption<Duration> MAX_RETRY_WAIT = TableOption.of("commit.max-retry-wait", DURATION, "10 s", "Longest wait between retries of a commit");

    public static final TableOption<Duration> TIMEOUT = TableOption.of("commit.timeout", DURATION, "Time after which a commit that keeps losing races gives up");
    public static final TableOption<Integer> MANIFEST_MERGE_MIN_COUNT = TableOption.of("manifest.merge-min-count", INT, "30", "Small manifests at which a commit merges them");
    public static final TableOption<Long> MANIFEST_FULL_MERGE_SIZE = TableOption.of("manifest.full-compaction-threshold-size", SIZE.whereNew(bytes -> bytes > 0, "expected a positive size"), "16 mb", "Size of unmerged manifests at which a commit drops all entries of removed files");
    public static final TableOption<Boolean> MANIFEST_MERGE_SKIP_ON_WRITE_ONLY = TableOption.flag("manifest.merge.skip-on-write-only", false, "With write-only, leave merging manifests to compact_manifests");

    private CommitOptions() {}

    /**
     * Doubles with each retry, with a random part because rivals that wait equally long would meet again.
     */
    public static Duration retryWait(TableOptions options, int retry)
    {
        double millis = Math.min(options.get(MIN_RETRY_WAIT).toMillis() * Math.pow(2, retry), (double) options.get(MAX_RETRY_WAIT).toMillis());
        return Duration.ofMillis(Math.round(millis * ThreadLocalRandom.current().nextDouble(0.5, 1)));
    }
}
