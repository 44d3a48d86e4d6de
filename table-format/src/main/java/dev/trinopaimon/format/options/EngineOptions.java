package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.options.Treatment.Irrelevant;

import java.util.List;

import static dev.trinopaimon.format.options.OptionTypes.BOOLEAN;
import static dev.trinopaimon.format.options.OptionTypes.DURATION;
import static dev.trinopaimon.format.options.OptionTypes.INT;
import static dev.trinopaimon.format.options.OptionTypes.LONG;
import static dev.trinopaimon.format.options.OptionTypes.NUMBER;
import static dev.trinopaimon.format.options.OptionTypes.SIZE;
import static dev.trinopaimon.format.options.OptionTypes.TEXT;
import static dev.trinopaimon.format.options.OptionTypes.oneOf;

/**
 * The options of Paimon's connectors for Flink, Spark and Hive.
 */
public final class EngineOptions
{
    private static final Irrelevant MARK_DONE = new Irrelevant("It concerns the state and the watermark of a Flink job. Trino goes by the clock and the files");
    private static final Irrelevant SPARK = new Irrelevant("Only Spark's statements use it");
    private static final Irrelevant HIVE = new Irrelevant("Only Hive's queries use it");
    private static final Irrelevant FLINK = new Irrelevant("Only Flink's jobs use it");
    private static final Irrelevant FLINK_COLUMNS = new Irrelevant("It defines Flink's computed columns and watermarks, which no file holds");

    public static final List<TableOption<?>> ALL = ImmutableList.of(
            FLINK.option("changelog-producer.compaction-interval", DURATION, "0 s"),
            FLINK.option("changelog.precommit-compact.buffer-size", SIZE, "128 mb"),
            FLINK.option("changelog.precommit-compact.thread-num", INT),
            FLINK.option("commit.custom-listeners", TEXT),
            FLINK.option("compaction.bucket-distribution-strategy", oneOf("linear", "size-aware-batch"), "linear"),
            FLINK.option("end-input.watermark", LONG),
            FLINK.flag("filesystem.job-level-settings.enabled", true),
            SPARK.flag("format-table.repair.collect-statistics", false),
            SPARK.option("format-table.statistics.parallelism", INT, "8"),
            SPARK.flag("legacy-timestamp-mapping.enabled", false),
            FLINK.flag("lookup.async", false),
            FLINK.option("lookup.async-thread-number", INT, "16"),
            FLINK.option("lookup.bootstrap-parallelism", INT, "4"),
            FLINK.option("lookup.cache", oneOf("AUTO", "FULL", "MEMORY"), "AUTO"),
            FLINK.option("lookup.dynamic-partition.refresh-interval", DURATION, "1 h"),
            FLINK.flag("lookup.dynamic-partition.refresh.async", false),
            FLINK.flag("lookup.refresh.async", false),
            FLINK.option("lookup.refresh.async.pending-snapshot-count", INT, "5"),
            FLINK.option("lookup.refresh.full-load-threshold", INT),
            FLINK.option("lookup.refresh.time-periods-blacklist", TEXT),
            HIVE.flag("paimon.respect.minmaxsplitsize.enabled", false),
            HIVE.option("paimon.split.openfilecost", LONG),
            MARK_DONE.option("partition.mark-done-action.mode", oneOf("process-time", "watermark"), "process-time"),
            MARK_DONE.flag("partition.mark-done.recover-from-state", true),
            SPARK.flag("read.allow.fullScan", true),
            SPARK.flag("read.changelog", false),
            FLINK.flag("read.shuffle-bucket-with-partition", true).withFallbacks("streaming-read.shuffle-bucket-with-partition"),
            SPARK.option("read.stream.maxBytesPerTrigger", LONG),
            SPARK.option("read.stream.maxFilesPerTrigger", INT),
            SPARK.option("read.stream.maxRowsPerTrigger", LONG),
            SPARK.option("read.stream.maxTriggerDelayMs", LONG),
            SPARK.option("read.stream.minRowsPerTrigger", LONG),
            SPARK.flag("requiredSparkConfsCheck.enabled", true),
            FLINK.option("scan.bounded", BOOLEAN),
            FLINK.flag("scan.dedicated-split-generation", false),
            FLINK.flag("scan.infer-parallelism", true),
            FLINK.option("scan.infer-parallelism.max", INT, "1024"),
            FLINK.option("scan.max-snapshot.count", INT, "-1"),
            FLINK.option("scan.parallelism", INT),
            FLINK.option("scan.partitions", TEXT.naming(ColumnSyntax.ASSIGNMENTS)).withFallbacks("lookup.dynamic-partition"),
            FLINK.flag("scan.remove-normalize", false).withFallbacks("log.scan.remove-normalize"),
            FLINK.option("scan.split-enumerator.batch-size", INT, "10"),
            FLINK.option("scan.split-enumerator.mode", oneOf("fair", "preemptive"), "fair"),
            FLINK.option("scan.watermark.alignment.group", TEXT),
            FLINK.option("scan.watermark.alignment.max-drift", DURATION),
            FLINK.option("scan.watermark.alignment.update-interval", DURATION, "1 s"),
            FLINK.option("scan.watermark.emit.strategy", oneOf("on-periodic", "on-event"), "on-event"),
            FLINK.option("scan.watermark.idle-timeout", DURATION),
            FLINK_COLUMNS.option("schema.*", TEXT),
            FLINK_COLUMNS.option("schema.*.expr", TEXT.naming(ColumnSyntax.EXPRESSION)),
            FLINK_COLUMNS.option("schema.watermark.*.rowtime", TEXT.naming(ColumnSyntax.EXPRESSION)),
            FLINK.option("sink.clustering.sample-factor", INT, "100"),
            FLINK.flag("sink.clustering.sort-in-cluster", true),
            FLINK.option("sink.committer-cpu", NUMBER, "1.0"),
            FLINK.option("sink.committer-memory", SIZE),
            FLINK.flag("sink.committer-operator-chaining", true),
            FLINK.flag("sink.coordinator-commit.enabled", false),
            FLINK.option("sink.cross-partition.managed-memory", SIZE, "256 mb"),
            FLINK.flag("sink.key-only-deletes.enabled", false),
            FLINK.option("sink.managed.writer-buffer-memory", SIZE, "256 mb"),
            FLINK.option("sink.operator-uid.suffix", TEXT),
            FLINK.option("sink.parallelism", INT),
            FLINK.flag("sink.savepoint.auto-tag", false),
            FLINK.flag("sink.use-managed-memory-allocator", false),
            FLINK.option("sink.writer-coordinator.cache-expire-after-access", DURATION),
            FLINK.option("sink.writer-coordinator.cache-memory", SIZE, "2 gb"),
            FLINK.flag("sink.writer-coordinator.cache-soft-values", true),
            FLINK.flag("sink.writer-coordinator.enabled", false),
            FLINK.option("sink.writer-coordinator.page-size", SIZE, "32 kb"),
            FLINK.flag("sink.writer-coordinator.prefetch-manifests", false),
            FLINK.option("sink.writer-cpu", NUMBER, "1.0"),
            FLINK.option("sink.writer-memory", SIZE),
            FLINK.option("sink.writer-refresh-detectors", TEXT),
            FLINK.flag("source.checkpoint-align.enabled", false),
            FLINK.option("source.checkpoint-align.timeout", DURATION, "30 s"),
            FLINK.option("source.operator-uid.suffix", TEXT),
            SPARK.flag("source.split.target-size-with-column-pruning", false),
            FLINK.option("unaware-bucket.compaction.parallelism", INT),
            FLINK.flag("unaware-bucket.no-shuffle", false),
            SPARK.option("vector-search.lateral-join.parallelism", INT, "16"),
            SPARK.option("write.data-evolution.update-conflict-retry.max-attempts", INT, "20"),
            SPARK.option("write.data-evolution.update-conflict-retry.wait-ms", LONG, "10"),
            SPARK.flag("write.hive-style-dynamic-partition.enabled", false),
            SPARK.flag("write.merge-schema", false),
            SPARK.flag("write.merge-schema.explicit-cast", false),
            SPARK.flag("write.merge-schema.type-widening", false),
            SPARK.flag("write.use-v2-write", false));

    private EngineOptions() {}
}
