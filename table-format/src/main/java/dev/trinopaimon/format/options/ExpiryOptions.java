package dev.trinopaimon.format.options;

import java.time.Duration;
import java.time.format.DateTimeFormatter;

/**
 * The options that limit how long snapshots, tags and partitions are kept.
 */
public final class ExpiryOptions
{
    public enum PartitionAge
    {
        VALUES_TIME,
        UPDATE_TIME,
    }

    public static final TableOption<Integer> SNAPSHOTS_RETAINED_MIN = TableOption.of("snapshot.num-retained.min", OptionValues::parseInt, "10", "Snapshots kept whatever their age");
    public static final TableOption<Integer> SNAPSHOTS_RETAINED_MAX = TableOption.of("snapshot.num-retained.max", OptionValues::parseInt, String.valueOf(Integer.MAX_VALUE), "Snapshots beyond which the oldest expire whatever their age");
    public static final TableOption<Duration> SNAPSHOT_TIME_RETAINED = TableOption.of("snapshot.time-retained", OptionValues::parseDuration, "1 h", "How long a snapshot is kept after the next one was made");
    public static final TableOption<Integer> SNAPSHOT_EXPIRE_LIMIT = TableOption.of("snapshot.expire.limit", OptionValues::parseInt, "50", "Most snapshots that expire after one commit");
    public static final TableOption<Boolean> CLEAN_EMPTY_DIRECTORIES = TableOption.flag("snapshot.clean-empty-directories", false, "Remove bucket and partition folders that expiry has emptied");
    public static final TableOption<Integer> CHANGELOGS_RETAINED_MIN = TableOption.of("changelog.num-retained.min", OptionValues::parseInt, "Commits whose changes are kept whatever their age");
    public static final TableOption<Integer> CHANGELOGS_RETAINED_MAX = TableOption.of("changelog.num-retained.max", OptionValues::parseInt, "Commits beyond which the oldest changes expire whatever their age");
    public static final TableOption<Duration> CHANGELOG_TIME_RETAINED = TableOption.of("changelog.time-retained", OptionValues::parseDuration, "How long the changes of a commit are kept for streaming readers");
    public static final TableOption<Duration> CONSUMER_EXPIRATION_TIME = TableOption.of("consumer.expiration-time", OptionValues::parseDuration, "Idle time after which a consumer stops holding snapshots");
    public static final TableOption<Duration> TAG_TIME_RETAINED = TableOption.of("tag.default-time-retained", OptionValues::parseDuration, "How long a new tag is kept");
    public static final TableOption<Boolean> TAGS_EXPIRE = TableOption.flag("tag.time-expire-enabled", true, "Drop tags whose retention has passed");
    public static final TableOption<Duration> PARTITION_EXPIRATION_TIME = TableOption.of("partition.expiration-time", OptionValues::parseDuration, "Age at which expire_partitions drops a partition");
    public static final TableOption<PartitionAge> PARTITION_EXPIRATION_STRATEGY = TableOption.of("partition.expiration-strategy", OptionValues.enumParser(PartitionAge.class), "values-time", "What gives a partition its age: values-time or update-time");
    public static final TableOption<Integer> PARTITION_EXPIRATION_MAX = TableOption.of("partition.expiration-max-num", OptionValues::parseInt, "Most partitions that one expire_partitions drops");
    public static final TableOption<String> PARTITION_TIMESTAMP_PATTERN = TableOption.of("partition.timestamp-pattern", OptionValues::parseText, "Builds a partition's time from its columns, such as $year-$month-$day");
    public static final TableOption<DateTimeFormatter> PARTITION_TIMESTAMP_FORMATTER = TableOption.of("partition.timestamp-formatter", OptionValues::parseTimePattern, "Format of a partition's time, such as yyyyMMdd");
    public static final TableOption<Boolean> PARTITION_TIMESTAMP_STRICT = TableOption.flag("partition.timestamp-format.strict", false, "Refuse rows of a partition whose values are no time in that format");

    private ExpiryOptions() {}
}
