package dev.trinopaimon.format.options;

import java.time.Duration;
import java.util.List;

import static dev.trinopaimon.format.options.OptionTypes.DURATION;
import static dev.trinopaimon.format.options.OptionTypes.listOf;
import static dev.trinopaimon.format.options.OptionTypes.oneOf;

/**
 * The options by which a partition is announced as complete.
 */
public final class DoneOptions
{
    public static final String SUCCESS_FILE = "success-file";

    public static final TableOption<Boolean> AFTER_WRITE = TableOption.flag("partition.end-input-to-done", false, "Mark the partitions that a statement has written as done");
    public static final TableOption<Duration> IDLE_TIME = TableOption.of("partition.idle-time-to-done", DURATION, "Time without writes, after the end of its period, at which a partition is marked done");
    public static final TableOption<Duration> PERIOD = TableOption.of("partition.time-interval", DURATION, "The time that one partition covers");
    public static final TableOption<List<String>> ACTIONS = TableOption.of("partition.mark-done-action", listOf(oneOf(SUCCESS_FILE, "done-partition", "mark-event", "http-report", "custom")), SUCCESS_FILE, "How a partition is marked done. Trino carries out only success-file");

    private DoneOptions() {}
}
