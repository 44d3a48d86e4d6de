package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.options.Treatment.Irrelevant;

import java.util.List;

import static dev.trinopaimon.format.options.OptionTypes.BOOLEAN;
import static dev.trinopaimon.format.options.OptionTypes.BYTE_COUNT;
import static dev.trinopaimon.format.options.OptionTypes.CODEC;
import static dev.trinopaimon.format.options.OptionTypes.INT;
import static dev.trinopaimon.format.options.OptionTypes.LONG;
import static dev.trinopaimon.format.options.OptionTypes.NUMBER;
import static dev.trinopaimon.format.options.OptionTypes.PAGE_BYTES;
import static dev.trinopaimon.format.options.OptionTypes.POSITIVE_INT;
import static dev.trinopaimon.format.options.OptionTypes.POSITIVE_LONG;
import static dev.trinopaimon.format.options.OptionTypes.PROBABILITY;
import static dev.trinopaimon.format.options.OptionTypes.RATIO;
import static dev.trinopaimon.format.options.OptionTypes.SIZE;
import static dev.trinopaimon.format.options.OptionTypes.STATISTICS;
import static dev.trinopaimon.format.options.OptionTypes.TEXT;
import static dev.trinopaimon.format.options.OptionTypes.oneOf;

/**
 * The options of file formats, global indexes and Iceberg metadata that are stored for other engines.
 */
public final class FormatOptions
{
    private static final Irrelevant ENCODING = new Irrelevant("It tunes how Paimon encodes data files. Every encoding reads the same");
    private static final Irrelevant GLOBAL_INDEXES = new Irrelevant("Queries use no global index, and the connector builds none");
    private static final Irrelevant ICEBERG = new Irrelevant("It concerns Iceberg metadata in a Hive or REST catalog, or its layout, which reads the same either way");
    private static final Irrelevant TEXT_FILES = new Irrelevant("Text files are refused by their format");

    private static final OptionType<String> PATHS = TEXT.naming(ColumnSyntax.PATHS);

    public static final List<TableOption<?>> ALL = ImmutableList.of(
            ENCODING.option("avro.row-name-mapping", TEXT, ""),
            GLOBAL_INDEXES.option("bitmap-index.compression", TEXT, "none"),
            GLOBAL_INDEXES.option("bitmap-index.compression-level", INT, "1"),
            GLOBAL_INDEXES.option("bitmap-index.dictionary-block-size", SIZE, "16 kb"),
            GLOBAL_INDEXES.option("bitmap-index.fallback-scan-max-size", SIZE, "256 mb"),
            GLOBAL_INDEXES.option("btree-index.block-size", SIZE, "64 kb"),
            GLOBAL_INDEXES.flag("btree-index.bloom-filter.enabled", false),
            GLOBAL_INDEXES.option("btree-index.build.max-parallelism", INT, "4096"),
            GLOBAL_INDEXES.option("btree-index.cache-size", SIZE, "128 mb"),
            GLOBAL_INDEXES.option("btree-index.compression", TEXT, "none"),
            GLOBAL_INDEXES.option("btree-index.compression-level", INT, "1"),
            GLOBAL_INDEXES.option("btree-index.fallback-scan-max-size", SIZE, "256 mb"),
            GLOBAL_INDEXES.option("btree-index.file-version", INT, "1"),
            GLOBAL_INDEXES.option("btree-index.high-priority-pool-ratio", NUMBER, "0.1"),
            GLOBAL_INDEXES.option("btree-index.records-per-range", LONG, "10000000"),
            TEXT_FILES.option("csv.escape-character", TEXT, "\\"),
            TEXT_FILES.option("csv.field-delimiter", TEXT, ","),
            TEXT_FILES.flag("csv.include-header", false),
            TEXT_FILES.option("csv.line-delimiter", TEXT),
            TEXT_FILES.option("csv.mode", oneOf("permissive", "dropmalformed", "failfast"), "permissive"),
            TEXT_FILES.option("csv.null-literal", TEXT, ""),
            TEXT_FILES.option("csv.quote-character", TEXT, "\""),
            ENCODING.option("file.compression.per.level.*", CODEC),
            ENCODING.option("file.format.per.level.*", oneOf("parquet", "orc", "avro")),
            GLOBAL_INDEXES.option("fm-index.compression", TEXT, "lz4"),
            GLOBAL_INDEXES.option("fm-index.compression-level", INT, "1"),
            GLOBAL_INDEXES.option("fm-index.demand-page-size", SIZE, "512 kb"),
            GLOBAL_INDEXES.option("fm-index.locate-cost-ratio", NUMBER, "0.001"),
            GLOBAL_INDEXES.option("fm-index.partition-row-count", INT, "100000"),
            GLOBAL_INDEXES.option("fm-index.partition-size", SIZE, "16 mb"),
            GLOBAL_INDEXES.option("fm-index.read-cache-size", SIZE, "64 mb"),
            GLOBAL_INDEXES.option("fm-index.sa-sample-rate", INT, "32"),
            GLOBAL_INDEXES.option("full-text.*", TEXT),
            TEXT_FILES.flag("json.ignore-parse-errors", false),
            TEXT_FILES.option("json.line-delimiter", TEXT),
            TEXT_FILES.option("json.map-null-key-literal", TEXT, "null"),
            TEXT_FILES.option("json.map-null-key-mode", oneOf("fail", "drop", "literal"), "fail"),
            ICEBERG.option("metadata.iceberg.compaction.min.file-num", INT, "10"),
            ICEBERG.option("metadata.iceberg.database", TEXT),
            ICEBERG.flag("metadata.iceberg.glue.skip-archive", false),
            ICEBERG.option("metadata.iceberg.hadoop-conf-dir", TEXT),
            ICEBERG.option("metadata.iceberg.hive-client-class", TEXT, "org.apache.hadoop.hive.metastore.HiveMetaStoreClient"),
            ICEBERG.option("metadata.iceberg.hive-conf-dir", TEXT),
            ICEBERG.flag("metadata.iceberg.hive-skip-update-stats", false),
            ICEBERG.option("metadata.iceberg.rest.*", TEXT),
            ICEBERG.option("metadata.iceberg.table", TEXT),
            ICEBERG.option("metadata.iceberg.table-properties.*", TEXT),
            ICEBERG.option("metadata.iceberg.unknown-host-retry.initial-delay-ms", LONG, "1000"),
            ICEBERG.option("metadata.iceberg.unknown-host-retry.max-retries", INT, "5"),
            ICEBERG.option("metadata.iceberg.uri", TEXT),
            ENCODING.option("metadata.stats-mode.per.level.*", STATISTICS),
            GLOBAL_INDEXES.option("multivalue-index.compression", TEXT, "none"),
            GLOBAL_INDEXES.option("multivalue-index.compression-level", INT, "1"),
            GLOBAL_INDEXES.option("multivalue-index.dictionary-block-size", SIZE, "16 kb"),
            ENCODING.option("orc.*", TEXT),
            ENCODING.option("orc.block.size", BYTE_COUNT),
            ENCODING.option("orc.bloom.filter.columns", PATHS),
            ENCODING.option("orc.bloom.filter.fpp", PROBABILITY),
            ENCODING.option("orc.column.encoding.direct", PATHS),
            ENCODING.option("orc.compress.size", PAGE_BYTES),
            ENCODING.option("orc.compression.strategy", oneOf("SPEED", "COMPRESSION")),
            ENCODING.option("orc.compression.zstd.level", INT),
            ENCODING.option("orc.dictionary.key.threshold", RATIO, "0.8"),
            ENCODING.option("orc.encoding.strategy", oneOf("SPEED", "COMPRESSION")),
            ENCODING.option("orc.row.index.stride", INT),
            ENCODING.option("orc.stripe.row.count", POSITIVE_INT),
            ENCODING.option("parquet.*", TEXT),
            ENCODING.option("parquet.bloom.filter.enabled", BOOLEAN),
            ENCODING.option("parquet.bloom.filter.enabled#<path>", BOOLEAN),
            ENCODING.option("parquet.bloom.filter.expected.ndv#<path>", POSITIVE_LONG),
            ENCODING.option("parquet.bloom.filter.fpp#<path>", PROBABILITY),
            ENCODING.option("parquet.columnindex.truncate.length", POSITIVE_INT),
            ENCODING.option("parquet.compression#<path>", CODEC),
            ENCODING.option("parquet.dictionary.page.size", PAGE_BYTES),
            ENCODING.option("parquet.enable.dictionary#<path>", BOOLEAN),
            ENCODING.option("parquet.page.size.row.check.max", POSITIVE_INT),
            ENCODING.option("parquet.page.size.row.check.min", POSITIVE_INT),
            ENCODING.option("parquet.statistics.truncate.length", POSITIVE_INT),
            ENCODING.option("parquet.validation", BOOLEAN),
            ENCODING.option("parquet.writer.max-padding", PAGE_BYTES),
            ENCODING.option("parquet.writer.version", oneOf("v1", "v2", "PARQUET_1_0", "PARQUET_2_0")),
            GLOBAL_INDEXES.option("sorted-index.build.max-parallelism", INT, "4096").withFallbacks("btree-index.build.max-parallelism"),
            GLOBAL_INDEXES.option("sorted-index.records-per-file", LONG, "25000000").withFallbacks("sorted-index.records-per-range", "btree-index.records-per-range"),
            TEXT_FILES.option("text.line-delimiter", TEXT));

    private FormatOptions() {}
}
