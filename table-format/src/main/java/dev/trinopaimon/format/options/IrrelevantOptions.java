package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.options.Treatment.Irrelevant;

import java.util.List;

import static dev.trinopaimon.format.options.OptionTypes.BOOLEAN;
import static dev.trinopaimon.format.options.OptionTypes.COLUMN;
import static dev.trinopaimon.format.options.OptionTypes.COLUMNS;
import static dev.trinopaimon.format.options.OptionTypes.DURATION;
import static dev.trinopaimon.format.options.OptionTypes.INT;
import static dev.trinopaimon.format.options.OptionTypes.LONG;
import static dev.trinopaimon.format.options.OptionTypes.NAME;
import static dev.trinopaimon.format.options.OptionTypes.NUMBER;
import static dev.trinopaimon.format.options.OptionTypes.POSITIVE_INT;
import static dev.trinopaimon.format.options.OptionTypes.POSITIVE_LONG;
import static dev.trinopaimon.format.options.OptionTypes.POSITIVE_SIZE;
import static dev.trinopaimon.format.options.OptionTypes.PROBABILITY;
import static dev.trinopaimon.format.options.OptionTypes.RATIO;
import static dev.trinopaimon.format.options.OptionTypes.RETENTION;
import static dev.trinopaimon.format.options.OptionTypes.SIZE;
import static dev.trinopaimon.format.options.OptionTypes.TEXT;
import static dev.trinopaimon.format.options.OptionTypes.atLeast;
import static dev.trinopaimon.format.options.OptionTypes.between;
import static dev.trinopaimon.format.options.OptionTypes.oneOf;
import static dev.trinopaimon.format.options.TableOption.Trait.DEFAULT_ONLY;
import static dev.trinopaimon.format.options.TableOption.Trait.IMMUTABLE;
import static dev.trinopaimon.format.options.TableOption.Trait.NOT_AN_OPTION;

/**
 * Paimon's core options that are stored for other engines, each with the reason why the connector can pass over it.
 */
public final class IrrelevantOptions
{
    private static final Irrelevant AUDIT_LOG = new Irrelevant("The system table $audit_log has no column of sequence numbers");
    private static final Irrelevant AUTOMATIC_TAGS = new Irrelevant("Only Flink advances the watermark");
    private static final Irrelevant BAD_FILES = new Irrelevant("A query always fails at a lost or damaged file, because leaving it out could bring back replaced or deleted rows");

    private static final Irrelevant BLOB_SOURCES = new Irrelevant("It concerns how Paimon fetches the target of a descriptor. Trino uses the catalog's own storage, and fails where that does");
    private static final Irrelevant BUFFERS = new Irrelevant("It tunes the buffers, threads and shuffles of Paimon's library. Trino has its own");

    private static final Irrelevant COLUMN_FILES = new Irrelevant("It tunes how Paimon's jobs lay out the files of a row range. The rows are the same either way");
    private static final Irrelevant COMMIT_RECOVERY = new Irrelevant("It concerns how Paimon's jobs recognize their own commits. Trino checks each commit against all that came after the statement began");
    private static final Irrelevant COMPACTION = new Irrelevant("It tunes when and how Paimon's jobs rewrite files. The rows are the same either way");
    private static final Irrelevant DEFINITION = new Irrelevant("The catalog and the schema decide this");
    private static final Irrelevant EMPTY_COMMITS = new Irrelevant("A statement that changes nothing commits nothing");
    private static final Irrelevant EXPIRY_ON_WRITE = new Irrelevant("It paces expiry within Paimon's jobs. Trino expires as part of a write, in one step");
    private static final Irrelevant GLOBAL_INDEXES = new Irrelevant("Queries use no global index, and the connector builds none");
    private static final Irrelevant KEY_INDEX = new Irrelevant("It lets Paimon forget old keys, at the price of duplicates. Trino always finds a key, in whichever partition it is");
    private static final Irrelevant LOOKUP_CACHE = new Irrelevant("It tunes Paimon's local lookup cache. Trino merges sorted files instead");
    private static final Irrelevant MARK_DONE = new Irrelevant("Trino announces a finished partition only with a success file");
    private static final Irrelevant MATERIALIZED = new Irrelevant("Flink refreshes a materialized table, and Trino treats it as a plain one");
    private static final Irrelevant METADATA_LAYOUT = new Irrelevant("It tunes how Paimon lays out manifests and index files. Every layout reads the same");
    private static final Irrelevant NOT_NULL = new Irrelevant("Trino has no statement that makes a column NOT NULL");
    private static final Irrelevant READ_TAGS = new Irrelevant("A query writes nothing, so it creates no tag. If its snapshot expires meanwhile, it fails");
    private static final Irrelevant REFUSED_FEATURE = new Irrelevant("It tunes a feature that is refused by its own option or column type");
    private static final Irrelevant REMOVED = new Irrelevant("Paimon 2.1 no longer acts on it");

    private static final Irrelevant SHREDDING = new Irrelevant("Paimon's writers shred variants by it. Trino reads every layout, and writes the plain one");
    private static final Irrelevant STREAMING = new Irrelevant("Only streaming reads use it");
    private static final Irrelevant UNKNOWN = new Irrelevant("Paimon passes over such a key too, if the table has the column");
    private static final Irrelevant VISIBLE = new Irrelevant("A write by Trino returns when its compaction is done and its rows are visible");

    private static final OptionType<Long> BLOCK = POSITIVE_SIZE.where(bytes -> bytes <= Integer.MAX_VALUE, "it must be under 2 gb");
    private static final OptionType<Long> PAGE = BLOCK.where(bytes -> bytes >= 128 && Long.bitCount(bytes) == 1, "expected a power of two from 128 b, such as '64 kb'");
    private static final OptionType<Long> SNAPSHOT_ID = LONG.where(id -> id >= 0, "expected a snapshot id");
    private static final OptionType<String> NOT_EMPTY = TEXT.where(text -> !text.isBlank(), "it cannot be empty");
    private static final OptionType<String> SPILL_CODEC = oneOf("zstd", "lz4", "lzo", "none");

    public static final TableOption<Boolean> AUDIT_LOG_SEQUENCE = AUDIT_LOG.flag("table-read.sequence-number.enabled", false);
    public static final TableOption<Boolean> MANIFEST_SIDECARS = METADATA_LAYOUT.option("manifest.sidecar.enabled", BOOLEAN);
    public static final TableOption<Boolean> MANIFEST_SORT = METADATA_LAYOUT.flag("manifest-sort.enabled", false);
    public static final TableOption<Boolean> STREAMING_READ_OVERWRITE = STREAMING.flag("streaming-read-overwrite", false);
    public static final TableOption<String> MANIFEST_SORT_FIELD = METADATA_LAYOUT.option("manifest-sort.partition-field", COLUMN);

    public static final List<TableOption<?>> OTHERS = ImmutableList.of(
            NOT_NULL.flag("alter-column-null-to-not-null.disabled", true),
            BUFFERS.flag("async-file-write", true),
            DEFINITION.flag("auto-create", false).with(DEFAULT_ONLY),
            STREAMING.option("batch-scan-mode", oneOf("none", "compact"), "none"),
            COLUMN_FILES.flag("blob-compaction.enabled", false),
            BLOB_SOURCES.option("blob-descriptor.*", TEXT),
            BLOB_SOURCES.option("blob-descriptor.source-table", TEXT),
            REFUSED_FEATURE.flag("blob-view.resolve.enabled", true),
            BLOB_SOURCES.flag("blob-write-null-on-fetch-failure", false),
            BLOB_SOURCES.flag("blob-write-null-on-missing-file", false),
            COLUMN_FILES.option("blob.copy-buffer-size", BLOCK, "4 kb"),
            COLUMN_FILES.option("blob.split-by-file-size", BOOLEAN),
            COLUMN_FILES.option("blob.target-file-size", SIZE),
            BUFFERS.option("cache-page-size", PAGE, "64 kb"),
            REFUSED_FEATURE.option("chain-table.chain-partition-keys", COLUMNS),
            REFUSED_FEATURE.flag("chain-table.split.key-range-enabled", true),
            REFUSED_FEATURE.flag("chain-table.streaming.merge-snapshot", false),
            COMPACTION.option("clustering.history-partition.idle-to-full-sort", DURATION),
            COMPACTION.option("clustering.history-partition.limit", INT, "5"),
            COMPACTION.option("clustering.incremental.mode", oneOf("global-sort", "local-sort"), "global-sort"),
            COMPACTION.flag("clustering.incremental.optimize-write", false),
            REFUSED_FEATURE.option("commit.callback.*.param", TEXT),
            COMMIT_RECOVERY.flag("commit.discard-duplicate-files", false),
            VISIBLE.flag("commit.force-compact", false),
            EMPTY_COMMITS.flag("commit.force-create-snapshot", false),
            COMMIT_RECOVERY.option("commit.last-safe-snapshot", SNAPSHOT_ID).withFallbacks("commit.strict-mode.last-safe-snapshot"),
            COMMIT_RECOVERY.flag("commit.strict-mode.enabled", true),
            COMMIT_RECOVERY.option("commit.strict-mode.last-safe-snapshot", SNAPSHOT_ID),
            COMMIT_RECOVERY.option("commit.user-prefix", TEXT),
            COMPACTION.option("compaction.file-num-limit", POSITIVE_INT, "100000"),
            REMOVED.option("compaction.max.file-num", INT).withFallbacks("compaction.early-max.file-num"),
            COMPACTION.option("compaction.offpeak-ratio", INT, "0"),
            COMPACTION.option("compaction.offpeak.end.hour", between(-1, 23), "-1"),
            COMPACTION.option("compaction.offpeak.start.hour", between(-1, 23), "-1"),
            COMPACTION.flag("compaction.skip-expired-partitions", false),
            STREAMING.option("consumer-id", NOT_EMPTY),
            STREAMING.flag("consumer.ignore-progress", false),
            STREAMING.option("consumer.mode", oneOf("exactly-once", "at-least-once"), "exactly-once"),
            COMPACTION.option("continuous-compaction.initial-scan-mode", oneOf("earliest", "latest"), "earliest"),
            STREAMING.option("continuous.discovery-interval", DURATION, "10 s"),
            BUFFERS.option("cross-partition-upsert.bootstrap-parallelism", POSITIVE_INT, "10"),
            KEY_INDEX.option("cross-partition-upsert.index-ttl", RETENTION),
            COLUMN_FILES.option("data-evolution.compaction.large-file-ratio", NUMBER.where(ratio -> ratio >= 1, "it must be at least 1"), "2.0"),
            COLUMN_FILES.flag("data-evolution.compaction.rewrite-row-ids", false),
            COLUMN_FILES.flag("data-evolution.compaction.split-large-files", false),
            COLUMN_FILES.flag("data-evolution.merge-into.file-pruning", true),
            COLUMN_FILES.flag("data-evolution.merge-into.source-persist", false),
            COLUMN_FILES.flag("data-evolution.nested-field.enabled", false).with(DEFAULT_ONLY),
            COLUMN_FILES.option("data-evolution.reassign.skip-contiguous-row-count", LONG, "20000000000"),
            COLUMN_FILES.option("data-evolution.row-id-conflict-rewrite.max-size", SIZE, "256 mb"),
            COLUMN_FILES.flag("data-evolution.row-sidecar.enabled", false),
            COLUMN_FILES.option("data-evolution.row-sidecar.max-selected-rows", POSITIVE_LONG, "4096"),
            COLUMN_FILES.option("data-evolution.row-sidecar.max-selection-ratio", RATIO.where(ratio -> ratio > 0, "it must be above 0"), "0.05"),
            METADATA_LAYOUT.option("deletion-vector.index-file.target-size", SIZE, "2 mb"),
            BUFFERS.option("dynamic-bucket.assigner-parallelism", POSITIVE_INT),
            UNKNOWN.option("fields.<column>.*", TEXT),
            REMOVED.option("fields.<column>.default-value", TEXT),
            REFUSED_FEATURE.option("fields.<column>.map.shared-shredding.column-placement-policy", oneOf("plain", "sequential", "lru"), "lru"),
            REFUSED_FEATURE.option("fields.<column>.map.shared-shredding.max-columns", POSITIVE_INT, "256"),
            REFUSED_FEATURE.option("fields.<column>.pk-*", TEXT),
            UNKNOWN.option("file-index.*.<column>.*", TEXT),
            BUFFERS.option("file-operation.thread-num", POSITIVE_INT).withFallbacks("delete-file.thread-num"),
            BUFFERS.option("file-reader-async-threshold", SIZE, "10 mb"),
            REFUSED_FEATURE.option("format-table.commit-hive-sync-url", TEXT),
            REFUSED_FEATURE.option("format-table.commit.cleanup-thread-num", between(1, 64), "64"),
            REFUSED_FEATURE.option("format-table.commit.publish-thread-num", between(1, 64), "64"),
            REFUSED_FEATURE.option("format-table.file.compression", NAME).withFallbacks("file.compression"),
            REFUSED_FEATURE.option("format-table.implementation", oneOf("paimon", "engine"), "paimon"),
            REFUSED_FEATURE.option("format-table.scan.list-parallelism", INT, "64"),
            GLOBAL_INDEXES.option("full-text-index.search-mode", oneOf("fast", "full", "detail"), "fast"),
            GLOBAL_INDEXES.option("global-index.build.max-parallelism", INT, "4096"),
            GLOBAL_INDEXES.option("global-index.build.max-shard", INT, "32"),
            GLOBAL_INDEXES.option("global-index.column-update-action", oneOf("THROW_ERROR", "DROP_PARTITION_INDEX", "IGNORE"), "THROW_ERROR"),
            GLOBAL_INDEXES.flag("global-index.enabled", true),
            GLOBAL_INDEXES.option("global-index.external-path", TEXT),
            GLOBAL_INDEXES.flag("global-index.filter.refine-from-data", false),
            GLOBAL_INDEXES.flag("global-index.query-in-reader.enabled", false),
            GLOBAL_INDEXES.option("global-index.row-count-per-shard", LONG, "100000"),
            GLOBAL_INDEXES.option("global-index.search-mode", oneOf("fast", "full", "detail")),
            GLOBAL_INDEXES.option("global-index.thread-num", POSITIVE_INT, "32"),
            REFUSED_FEATURE.option("incremental-between-scan-mode", oneOf("auto", "delta", "changelog", "diff"), "auto"),
            REFUSED_FEATURE.flag("incremental-between-tag-to-snapshot", false),
            AUDIT_LOG.flag("key-value.sequence_number.enabled", false),
            BUFFERS.option("local-kv-db.block-size", BLOCK, "4 kb"),
            BUFFERS.option("local-merge-buffer-size", SIZE),
            BUFFERS.option("local-sort.max-num-file-handles", atLeast(2), "128"),
            REMOVED.option("log.*", TEXT),
            VISIBLE.option("lookup-compact", oneOf("RADICAL", "GENTLE"), "RADICAL"),
            VISIBLE.option("lookup-compact.max-interval", INT),
            VISIBLE.flag("lookup-wait", true).withFallbacks("changelog-producer.lookup-wait"),
            LOOKUP_CACHE.flag("lookup.blob-as-descriptor", false),
            LOOKUP_CACHE.option("lookup.cache-file-retention", RETENTION, "1 h"),
            LOOKUP_CACHE.option("lookup.cache-max-disk-size", SIZE, "9223372036854775807 bytes"),
            LOOKUP_CACHE.option("lookup.cache-max-memory-size", SIZE, "256 mb"),
            LOOKUP_CACHE.option("lookup.cache-rows", LONG, "10000"),
            LOOKUP_CACHE.option("lookup.cache-spill-compression", SPILL_CODEC, "zstd"),
            LOOKUP_CACHE.flag("lookup.cache.bloom.filter.enabled", true),
            LOOKUP_CACHE.option("lookup.cache.bloom.filter.fpp", PROBABILITY, "0.05"),
            LOOKUP_CACHE.option("lookup.cache.high-priority-pool-ratio", RATIO.where(ratio -> ratio < 1, "it must be below 1"), "0.25"),
            LOOKUP_CACHE.option("lookup.continuous.discovery-interval", DURATION),
            LOOKUP_CACHE.option("lookup.hash-load-factor", RATIO.where(ratio -> ratio > 0, "it must be above 0"), "0.75"),
            REMOVED.option("lookup.local-file-type", oneOf("sort", "hash")),
            LOOKUP_CACHE.option("lookup.merge-buffer-size", SIZE, "8 mb"),
            LOOKUP_CACHE.option("lookup.merge-records-threshold", INT, "1024"),
            LOOKUP_CACHE.flag("lookup.remote-file.enabled", false),
            LOOKUP_CACHE.option("lookup.remote-file.level-threshold", INT, "-2147483648"),
            METADATA_LAYOUT.option("manifest-sort.max-rewrite-size", SIZE, "256 mb"),
            METADATA_LAYOUT.flag("manifest.delete-file-drop-stats", false),
            METADATA_LAYOUT.flag("manifest.merge-optimize.enabled", true),
            MATERIALIZED.option("materialized-table.definition-query", TEXT),
            MATERIALIZED.option("materialized-table.interval-freshness", TEXT),
            MATERIALIZED.option("materialized-table.interval-freshness.time-unit", oneOf("SECOND", "MINUTE", "HOUR", "DAY")),
            MATERIALIZED.option("materialized-table.logical-refresh-mode", oneOf("CONTINUOUS", "FULL", "AUTOMATIC")),
            MATERIALIZED.option("materialized-table.refresh-handler-bytes", TEXT),
            MATERIALIZED.option("materialized-table.refresh-handler-description", TEXT),
            MATERIALIZED.option("materialized-table.refresh-mode", oneOf("CONTINUOUS", "FULL", "AUTOMATIC")),
            MATERIALIZED.option("materialized-table.refresh-status", oneOf("INITIALIZING", "ACTIVATED", "SUSPENDED")),
            REMOVED.flag("metadata.iceberg-compatible", false),
            REFUSED_FEATURE.option("metastore.tag-to-partition.preview", oneOf("none", "process-time", "watermark", "batch"), "none"),
            REMOVED.option("object-location", TEXT),
            COMPACTION.flag("overwrite-upgrade", true),
            BUFFERS.option("page-size", PAGE, "64 kb"),
            DEFINITION.option("partition", TEXT).with(IMMUTABLE, NOT_AN_OPTION),
            EXPIRY_ON_WRITE.option("partition.expiration-batch-size", POSITIVE_INT),
            MARK_DONE.option("partition.idle-time-to-report-statistic", DURATION, "0 s"),
            MARK_DONE.option("partition.mark-done-action.custom.class", TEXT),
            MARK_DONE.option("partition.mark-done-action.http.params", TEXT),
            MARK_DONE.option("partition.mark-done-action.http.url", TEXT),
            BUFFERS.option("partition.sink-strategy", oneOf("NONE", "HASH", "PARTITION_DYNAMIC"), "NONE"),
            DEFINITION.option("path", TEXT).with(NOT_AN_OPTION),
            COMPACTION.option("postpone.batch-write-fixed-bucket.max-parallelism", POSITIVE_INT, "2048"),
            COMPACTION.option("postpone.batch-write-fixed-bucket.rescale-load-factor", POSITIVE_INT, "32"),
            DEFINITION.option("primary-key", TEXT).with(IMMUTABLE, NOT_AN_OPTION),
            BUFFERS.option("read.batch-size", POSITIVE_INT, "1024"),
            REMOVED.option("record-level.time-field-type", TEXT),
            COLUMN_FILES.flag("row-tracking.partition-group-on-commit", true),
            GLOBAL_INDEXES.option("scalar-index.search-mode", oneOf("fast", "full", "detail"), "fast"),
            STREAMING.option("scan.bounded.watermark", LONG),
            BAD_FILES.flag("scan.fallback-branch.read-fail-fast", false),
            REFUSED_FEATURE.option("scan.fallback-delta-branch", TEXT),
            REFUSED_FEATURE.option("scan.fallback-snapshot-branch", TEXT),
            BAD_FILES.flag("scan.ignore-corrupt-files", false),
            BAD_FILES.flag("scan.ignore-lost-files", false),
            BUFFERS.option("scan.manifest.parallelism", POSITIVE_INT),
            STREAMING.option("scan.max-splits-per-task", INT, "10"),
            READ_TAGS.option("scan.plan-auto-tag-for-read.time-retained", RETENTION),
            STREAMING.flag("scan.plan-sort-partition", false),
            REMOVED.option("sequence.auto-padding", TEXT),
            EXPIRY_ON_WRITE.option("snapshot.expire.execution-mode", oneOf("sync", "async"), "sync"),
            EMPTY_COMMITS.option("snapshot.ignore-empty-commit", BOOLEAN),
            AUTOMATIC_TAGS.option("snapshot.watermark-idle-timeout", DURATION),
            COMPACTION.option("sort-compaction.local-sample.magnification", INT, "1000"),
            COMPACTION.option("sort-compaction.range-strategy", oneOf("SIZE", "QUANTITY"), "SIZE"),
            BUFFERS.option("sort-engine", oneOf("min-heap", "loser-tree"), "loser-tree"),
            BUFFERS.option("sort-spill-buffer-size", SIZE, "64 mb"),
            BUFFERS.option("source.split.open-file-cost", SIZE, "4 mb"),
            BUFFERS.option("spill-compression", SPILL_CODEC, "zstd"),
            BUFFERS.option("spill-compression.zstd-level", INT, "1"),
            STREAMING.option("stream-scan-mode", oneOf("none", "compact-bucket-table", "file-monitor"), "none").with(DEFAULT_ONLY),
            STREAMING.flag("streaming-read-append-overwrite", false),
            REMOVED.option("streaming-read-mode", oneOf("log", "file")),
            STREAMING.option("streaming.read.snapshot.delay", DURATION),
            REFUSED_FEATURE.option("tag.callback.*.param", TEXT),
            SHREDDING.flag("variant.inferShreddingSchema", false),
            SHREDDING.option("variant.shredding.adaptive.maxInferBufferRow", POSITIVE_INT, "256"),
            SHREDDING.option("variant.shredding.adaptive.retentionRatio", RATIO, "0.05"),
            SHREDDING.option("variant.shredding.inferenceMode", oneOf("per-file", "adaptive"), "per-file"),
            SHREDDING.option("variant.shredding.maxInferBufferRow", POSITIVE_INT, "4096"),
            SHREDDING.option("variant.shredding.maxSchemaDepth", INT, "50"),
            SHREDDING.option("variant.shredding.maxSchemaWidth", INT, "300"),
            SHREDDING.option("variant.shredding.minFieldCardinalityRatio", RATIO, "0.1"),
            SHREDDING.option("variant.shreddingSchema", TEXT).withFallbacks("parquet.variant.shreddingSchema"),
            GLOBAL_INDEXES.option("vector-index.search-mode", oneOf("fast", "full", "detail"), "fast"),
            GLOBAL_INDEXES.flag("vector-search.distribute.enabled", false),
            GLOBAL_INDEXES.option("vector-search.lateral-join.batch-size", INT, "256"),
            COLUMN_FILES.option("vector.target-file-size", SIZE),
            VISIBLE.option("visibility-callback.check-interval", DURATION, "10 s"),
            VISIBLE.flag("visibility-callback.enabled", false),
            VISIBLE.option("visibility-callback.timeout", DURATION, "30 min"),
            BUFFERS.flag("write-buffer-for-append", false),
            REMOVED.option("write-manifest-cache", SIZE),
            BUFFERS.option("write-max-writers-to-spill", INT, "10"),
            BUFFERS.option("write.batch-memory", SIZE, "128 mb"),
            BUFFERS.option("write.batch-size", POSITIVE_INT, "1024").withFallbacks("orc.write.batch-size"),
            COMPACTION.option("zorder.var-length-contribution", POSITIVE_INT, "8"));

    private IrrelevantOptions() {}
}
