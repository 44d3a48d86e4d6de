package dev.trinopaimon.format.options;

import java.util.List;
import java.util.Map;

import static dev.trinopaimon.format.options.OptionTypes.BYTE_COUNT;
import static dev.trinopaimon.format.options.OptionTypes.CODEC;
import static dev.trinopaimon.format.options.OptionTypes.COLUMNS;
import static dev.trinopaimon.format.options.OptionTypes.INDEXED_COLUMNS;
import static dev.trinopaimon.format.options.OptionTypes.INT;
import static dev.trinopaimon.format.options.OptionTypes.LONG;
import static dev.trinopaimon.format.options.OptionTypes.NAME;
import static dev.trinopaimon.format.options.OptionTypes.PAGE_BYTES;
import static dev.trinopaimon.format.options.OptionTypes.POSITIVE_INT;
import static dev.trinopaimon.format.options.OptionTypes.POSITIVE_SIZE;
import static dev.trinopaimon.format.options.OptionTypes.PROBABILITY;
import static dev.trinopaimon.format.options.OptionTypes.SIZE;
import static dev.trinopaimon.format.options.OptionTypes.STATISTICS;
import static dev.trinopaimon.format.options.OptionTypes.TEXT;
import static dev.trinopaimon.format.options.OptionTypes.oneOf;
import static dev.trinopaimon.format.options.OptionTypes.perLevel;
import static dev.trinopaimon.format.options.TableOption.Trait.TUNES_READS;

/**
 * The options that shape data files.
 */
public final class FileOptions
{
    private static final OptionType<String> PREFIX = TEXT.where(prefix -> !prefix.contains("/"), "a file name cannot contain '/'");

    public static final TableOption<String> FILE_FORMAT = TableOption.of("file.format", NAME, "parquet", "Format of new data files: parquet, orc or avro");
    public static final TableOption<Map<Integer, String>> FILE_FORMAT_PER_LEVEL = TableOption.of("file.format.per.level", perLevel(NAME), "", "Formats of single levels, such as '0:avro,5:orc'");
    public static final TableOption<String> COMPRESSION = TableOption.of("file.compression", CODEC, "zstd", "Codec of new data files");
    public static final TableOption<Map<Integer, String>> COMPRESSION_PER_LEVEL = TableOption.of("file.compression.per.level", perLevel(CODEC), "", "Codecs of single levels, such as '0:lz4,5:zstd'");
    public static final TableOption<Integer> ZSTD_LEVEL = TableOption.of("file.compression.zstd-level", INT, "1", "Level of the zstd codec");
    public static final TableOption<Long> BLOCK_SIZE = TableOption.of("file.block-size", SIZE, "Size of a Parquet row group or an ORC stripe");
    public static final TableOption<Long> TARGET_FILE_SIZE = TableOption.of("target-file-size", SIZE, "Size at which a new data file starts; 128 mb with a primary key, else 256 mb");
    public static final TableOption<Long> TARGET_FILE_ROWS = TableOption.of("target-file-row-num", LONG.whereNew(rows -> rows > 0, "it must be at least 1"), "Row count at which a write starts a new data file");
    public static final TableOption<String> DATA_FILE_PREFIX = TableOption.of("data-file.prefix", PREFIX, "data-", "Start of the names of data files");
    public static final TableOption<Boolean> CODEC_IN_FILE_NAME = TableOption.flag("file.suffix.include.compression", false, "Put the codec into the names of data and changelog files");
    public static final TableOption<Boolean> THIN_MODE = TableOption.flag("data-file.thin-mode", false, "Store key columns once instead of twice");
    public static final TableOption<Boolean> ORC_LEGACY_ZONED_TIMESTAMPS = TableOption.flag("orc.timestamp-ltz.legacy.type", true, "Store zoned timestamps in ORC shifted by the writer's zone");

    public static final TableOption<String> PARQUET_CODEC = TableOption.of("parquet.compression", CODEC, "Codec of Parquet files, in place of file.compression");
    public static final TableOption<Integer> PARQUET_ZSTD_LEVEL = TableOption.of("parquet.compression.codec.zstd.level", INT, "Level of the zstd codec in Parquet files");
    public static final TableOption<Long> PARQUET_BLOCK_SIZE = TableOption.of("parquet.block.size", BYTE_COUNT, "Bytes of a Parquet row group, unless file.block-size is set");
    public static final TableOption<Long> PARQUET_PAGE_SIZE = TableOption.of("parquet.page.size", PAGE_BYTES, "1048576", "Bytes at which a Parquet page ends");
    public static final TableOption<Integer> PARQUET_PAGE_ROWS = TableOption.of("parquet.page.row.count.limit", INT, "20000", "Rows at which a Parquet page ends");
    public static final TableOption<Boolean> PARQUET_DICTIONARIES = TableOption.flag("parquet.enable.dictionary", true, "Store repeated values of Parquet columns in dictionaries");
    public static final TableOption<String> ORC_CODEC = TableOption.of("orc.compress", CODEC, "Codec of ORC files, in place of file.compression");
    public static final TableOption<Long> ORC_STRIPE_SIZE = TableOption.of("orc.stripe.size", BYTE_COUNT, "Bytes of an ORC stripe, unless file.block-size is set");
    public static final TableOption<String> AVRO_CODEC = TableOption.of("avro.codec", CODEC, "Codec of Avro data files, in place of file.compression");

    public static final TableOption<String> CHANGELOG_FILE_PREFIX = TableOption.of("changelog-file.prefix", PREFIX, "changelog-", "Start of the names of changelog files");
    public static final TableOption<String> CHANGELOG_FILE_FORMAT = TableOption.of("changelog-file.format", NAME, "Format of changelog files");
    public static final TableOption<String> CHANGELOG_COMPRESSION = TableOption.of("changelog-file.compression", CODEC, "Codec of changelog files");
    public static final TableOption<StatsMode> CHANGELOG_STATS_MODE = TableOption.of("changelog-file.stats-mode", STATISTICS, "Statistics of changelog files");

    public static final TableOption<StatsMode> STATS_MODE = TableOption.of("metadata.stats-mode", STATISTICS, "truncate(16)", "Column statistics in manifests: none, counts, truncate(n) or full");
    public static final TableOption<Map<Integer, StatsMode>> STATS_MODE_PER_LEVEL = TableOption.of("metadata.stats-mode.per.level", perLevel(STATISTICS), "", "Statistics of single levels, such as '0:none'");

    public static final TableOption<StatsMode> COLUMN_STATS_MODE = TableOption.of("fields.<column>.stats-mode", STATISTICS, "Statistics of one column");
    public static final TableOption<Integer> STATS_COLUMN_LIMIT = TableOption.of("metadata.stats-keep-first-n-columns", INT, "-1", "Keep statistics of this many leading columns only");
    public static final TableOption<Boolean> STATS_DENSE_STORE = TableOption.flag("metadata.stats-dense-store", true, "Leave columns without statistics out of manifests");

    public static final TableOption<List<String>> BLOOM_FILTER_COLUMNS = TableOption.of("file-index.bloom-filter.columns", INDEXED_COLUMNS, "", "Columns with a Bloom filter per data file");

    public static final TableOption<Integer> BLOOM_FILTER_ITEMS = TableOption.of("file-index.bloom-filter.<column>.items", POSITIVE_INT, "1000000", "Distinct values for which a Bloom filter is sized");
    public static final TableOption<Double> BLOOM_FILTER_FALSE_POSITIVES = TableOption.of("file-index.bloom-filter.<column>.fpp", PROBABILITY, "0.1", "Share of absent values that a Bloom filter lets through");
    public static final TableOption<List<String>> BITMAP_COLUMNS = TableOption.of("file-index.bitmap.columns", INDEXED_COLUMNS, "", "Columns with a bitmap index per data file");

    public static final TableOption<Integer> BITMAP_VERSION = TableOption.of("file-index.bitmap.<column>.version", INT.where(version -> version == 1 || version == 2, "expected 1 or 2"), "2", "Layout of a bitmap index");
    public static final TableOption<Long> BITMAP_BLOCK_SIZE = TableOption.of("file-index.bitmap.<column>.index-block-size", POSITIVE_SIZE, "16 kb", "Size of the blocks in which a bitmap index lists its values");

    public static final TableOption<List<String>> RANGE_BITMAP_COLUMNS = TableOption.of("file-index.range-bitmap.columns", INDEXED_COLUMNS, "", "Columns with a range-bitmap index per data file");
    public static final TableOption<Long> RANGE_BITMAP_CHUNK_SIZE = TableOption.of("file-index.range-bitmap.<column>.chunk-size", SIZE, "16 kb", "Size of the chunks in which a range-bitmap index lists its values");
    public static final TableOption<Long> EMBEDDED_INDEX_LIMIT = TableOption.of("file-index.in-manifest-threshold", SIZE, "500 b", "Size up to which a file index is kept in the manifest");
    public static final TableOption<Boolean> READ_FILE_INDEXES = TableOption.flag("file-index.read.enabled", true, "Skip data files by their indexes").with(TUNES_READS);

    public static final TableOption<List<String>> CLUSTERING_COLUMNS = TableOption.of("clustering.columns", COLUMNS, "", "Columns by which compact sorts an append table")
            .withFallbacks("sink.clustering.by-columns");
    public static final TableOption<ClusteringStrategy> CLUSTERING_STRATEGY = TableOption.of("clustering.strategy", oneOf(ClusteringStrategy.class), "auto", "How to sort by the clustering columns: auto, order, zorder or hilbert")
            .withFallbacks("sink.clustering.strategy");
    public static final TableOption<Boolean> CLUSTERING_INCREMENTAL = TableOption.flag("clustering.incremental", false, "Sort only new files, and merge sorted runs as in a primary-key table");
    public static final TableOption<Boolean> BUCKET_APPEND_ORDERED = TableOption.flag("bucket-append-ordered", true, "Keep the rows of an append table's buckets in the order of their arrival");

    private FileOptions() {}
}
