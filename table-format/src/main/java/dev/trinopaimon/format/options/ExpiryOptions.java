package dev.trinopaimon.format.options;

import java.time.Duration;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.UnaryOperator;

import static dev.trinopaimon.format.options.OptionTypes.COLUMN;
import static dev.trinopaimon.format.options.OptionTypes.DURATION;
import static dev.trinopaimon.format.options.OptionTypes.INT;
import static dev.trinopaimon.format.options.OptionTypes.POSITIVE_INT;
import static dev.trinopaimon.format.options.OptionTypes.RETENTION;
import static dev.trinopaimon.format.options.OptionTypes.TEXT;
import static dev.trinopaimon.format.options.OptionTypes.TIME_ZONE;
import static dev.trinopaimon.format.options.OptionTypes.oneOf;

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

    public enum TagCreation
    {
        NONE, PROCESS_TIME, WATERMARK, BATCH,
    }

    public enum TagPeriod
    {
        DAILY, HOURLY, TWO_HOURS,
    }

    private static final OptionType<Duration> PERIOD = DURATION.where(period -> period.compareTo(Duration.ofMillis(1)) >= 0, "expected a period such as '30 min'");
    private static final OptionType<DateTimeFormatter> TIME_FORMAT = OptionType.of(OptionType.Kind.TEXT, ExpiryOptions::parseTimeFormat, UnaryOperator.identity());

    public static final TableOption<Integer> SNAPSHOTS_RETAINED_MIN = TableOption.of("snapshot.num-retained.min", INT, "10", "Snapshots kept whatever their age");
    public static final TableOption<Integer> SNAPSHOTS_RETAINED_MAX = TableOption.of("snapshot.num-retained.max", INT, String.valueOf(Integer.MAX_VALUE), "Snapshots beyond which the oldest expire whatever their age");
    public static final TableOption<Duration> SNAPSHOT_TIME_RETAINED = TableOption.of("snapshot.time-retained", RETENTION, "1 h", "How long a snapshot is kept after the next one was made");
    public static final TableOption<Integer> SNAPSHOT_EXPIRE_LIMIT = TableOption.of("snapshot.expire.limit", INT, "50", "Most snapshots that expire after one commit");
    public static final TableOption<Boolean> CLEAN_EMPTY_DIRECTORIES = TableOption.flag("snapshot.clean-empty-directories", false, "Remove bucket and partition folders that expiry has emptied")
            .withFallbacks("snapshot.expire.clean-empty-directories");
    public static final TableOption<Integer> CHANGELOGS_RETAINED_MIN = TableOption.of("changelog.num-retained.min", INT, "Commits whose changes are kept whatever their age");
    public static final TableOption<Integer> CHANGELOGS_RETAINED_MAX = TableOption.of("changelog.num-retained.max", INT, "Commits beyond which the oldest changes expire whatever their age");
    public static final TableOption<Duration> CHANGELOG_TIME_RETAINED = TableOption.of("changelog.time-retained", RETENTION, "How long the changes of a commit are kept for streaming readers");
    public static final TableOption<Duration> CONSUMER_EXPIRATION_TIME = TableOption.of("consumer.expiration-time", RETENTION, "Idle time after which a consumer stops holding snapshots");
    public static final TableOption<Boolean> CONSUMER_CHANGELOG_ONLY = TableOption.flag("consumer.changelog-only", false, "Consumers hold only long-lived changelogs, and let snapshots expire");

    public static final TableOption<Boolean> TAG_SUCCESS_FILE = TableOption.flag("tag.create-success-file", false, "Write a _SUCCESS file for each new tag");
    public static final TableOption<TagCreation> TAG_CREATION = TableOption.of("tag.automatic-creation", oneOf(TagCreation.class), "none", "Which snapshots are tagged before they expire: none, process-time, watermark or batch");
    public static final TableOption<TagPeriod> TAG_PERIOD = TableOption.of("tag.creation-period", oneOf(TagPeriod.class), "daily", "Period of automatic tags: daily, hourly or two-hours");
    public static final TableOption<Duration> TAG_PERIOD_DURATION = TableOption.of("tag.creation-period-duration", PERIOD, "Any other period of automatic tags");
    public static final TableOption<String> TAG_PERIOD_FORMATTER = TableOption.of("tag.period-formatter", oneOf("with_dashes", "without_dashes", "without_dashes_and_spaces"), "with_dashes", "Names of automatic tags: with_dashes, without_dashes or without_dashes_and_spaces");
    public static final TableOption<Duration> TAG_DELAY = TableOption.of("tag.creation-delay", DURATION, "0 ms", "How long after the end of a period its tag is due");
    public static final TableOption<Boolean> TAG_COMPLETION = TableOption.flag("tag.automatic-completion", false, "Also give automatic tags to the periods without a commit");
    public static final TableOption<String> TAG_BATCH_NAME = TableOption.of("tag.batch.customized-name", TEXT.whereNew(name -> !name.isBlank(), "it cannot be empty"), "Name of the one tag that batch jobs move, in place of a tag for each day");
    public static final TableOption<ZoneId> PROCESS_TIME_ZONE = TableOption.of("sink.process-time-zone", TIME_ZONE, "Zone of automatic tags by commit time; by default the catalog's");
    public static final TableOption<ZoneId> WATERMARK_TIME_ZONE = TableOption.of("sink.watermark-time-zone", TIME_ZONE, "UTC", "Zone of automatic tags by watermark");
    public static final TableOption<Duration> TAG_TIME_RETAINED = TableOption.of("tag.default-time-retained", RETENTION, "How long a new tag is kept");
    public static final TableOption<Integer> TAGS_RETAINED_MAX = TableOption.of("tag.num-retained-max", POSITIVE_INT, "Automatic tags beyond which the oldest are dropped. In batch mode all tags count");
    public static final TableOption<Boolean> TAGS_EXPIRE = TableOption.flag("tag.time-expire-enabled", true, "Drop tags whose retention has passed");
    public static final TableOption<Duration> PARTITION_EXPIRATION_TIME = TableOption.of("partition.expiration-time", RETENTION, "Age at which a partition is dropped");
    public static final TableOption<Duration> PARTITION_CHECK_INTERVAL = TableOption.of("partition.expiration-check-interval", DURATION, "1 h", "How often writes look for partitions that have expired or fallen idle");
    public static final TableOption<Boolean> PARTITION_CHECK_ALWAYS = TableOption.flag("end-input.check-partition-expire", false, "Look for such partitions after every write");
    public static final TableOption<PartitionAge> PARTITION_EXPIRATION_STRATEGY = TableOption.of("partition.expiration-strategy", oneOf(PartitionAge.class), "values-time", "What gives a partition its age: values-time or update-time");
    public static final TableOption<Integer> PARTITION_EXPIRATION_MAX = TableOption.of("partition.expiration-max-num", INT, "100", "Most partitions that expire at a time");
    public static final TableOption<String> PARTITION_TIMESTAMP_PATTERN = TableOption.of("partition.timestamp-pattern", TEXT.naming(ColumnSyntax.PLACEHOLDERS), "Builds a partition's time from its columns, such as $year-$month-$day");
    public static final TableOption<DateTimeFormatter> PARTITION_TIMESTAMP_FORMATTER = TableOption.of("partition.timestamp-formatter", TIME_FORMAT, "Format of a partition's time, such as yyyyMMdd");
    public static final TableOption<Boolean> PARTITION_TIMESTAMP_STRICT = TableOption.flag("partition.timestamp-format.strict", false, "Refuse rows of a partition whose values are no time in that format");

    public static final TableOption<Duration> RECORD_EXPIRE_TIME = TableOption.of("record-level.expire-time", RETENTION, "Age at which compaction drops a row of a primary-key table");
    public static final TableOption<String> RECORD_TIME_FIELD = TableOption.of("record-level.time-field", COLUMN, "Column that gives a row its age");

    private ExpiryOptions() {}

    private static DateTimeFormatter parseTimeFormat(String value)
    {
        try {
            return DateTimeFormatter.ofPattern(value, Locale.ROOT);
        }
        catch (RuntimeException e) {
            // Some bad patterns get a ClassCastException from the JDK
            throw new IllegalArgumentException("expected a pattern such as 'yyyyMMdd': " + e.getMessage(), e);
        }
    }
}
