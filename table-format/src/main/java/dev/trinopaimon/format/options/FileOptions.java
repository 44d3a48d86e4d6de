package dev.trinopaimon.format.options;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Locale.ENGLISH;

/**
 * The options that shape data files.
 */
public final class FileOptions
{
    public static final TableOption<String> FILE_FORMAT = TableOption.of("file.format", FileOptions::parseName, "parquet", "Format of new data files: parquet, orc or avro");
    public static final TableOption<Map<Integer, String>> FILE_FORMAT_PER_LEVEL = TableOption.of("file.format.per.level", perLevel(FileOptions::parseName), "", "Formats of single levels, such as '0:avro,5:orc'");
    public static final TableOption<String> COMPRESSION = TableOption.of("file.compression", FileOptions::parseName, "zstd", "Codec of new data files");
    public static final TableOption<Map<Integer, String>> COMPRESSION_PER_LEVEL = TableOption.of("file.compression.per.level", perLevel(FileOptions::parseName), "", "Codecs of single levels, such as '0:lz4,5:zstd'");
    public static final TableOption<Integer> ZSTD_LEVEL = TableOption.of("file.compression.zstd-level", OptionValues::parseInt, "1", "Level of the zstd codec");
    public static final TableOption<Long> BLOCK_SIZE = TableOption.of("file.block-size", OptionValues::parseBytes, "Size of a Parquet row group or an ORC stripe");
    public static final TableOption<Long> TARGET_FILE_SIZE = TableOption.of("target-file-size", OptionValues::parseBytes, "Size at which a new data file starts; 128 mb with a primary key, else 256 mb");
    public static final TableOption<Long> TARGET_FILE_ROWS = TableOption.of("target-file-row-num", OptionValues::parseLong, "Row count at which a write starts a new data file");
    public static final TableOption<String> DATA_FILE_PREFIX = TableOption.of("data-file.prefix", FileOptions::parsePrefix, "data-", "Start of the names of data files");
    public static final TableOption<Boolean> CODEC_IN_FILE_NAME = TableOption.flag("file.suffix.include.compression", false, "Put the codec into the names of data and changelog files");
    public static final TableOption<Boolean> THIN_MODE = TableOption.flag("data-file.thin-mode", false, "Store key columns once instead of twice");
    public static final TableOption<Boolean> ORC_LEGACY_ZONED_TIMESTAMPS = TableOption.flag("orc.timestamp-ltz.legacy.type", true, "Store zoned timestamps in ORC shifted by the writer's zone");

    public static final TableOption<String> PARQUET_CODEC = TableOption.of("parquet.compression", FileOptions::parseName, "Codec of Parquet files, in place of file.compression");
    public static final TableOption<Integer> PARQUET_ZSTD_LEVEL = TableOption.of("parquet.compression.codec.zstd.level", OptionValues::parseInt, "Level of the zstd codec in Parquet files");
    public static final TableOption<Long> PARQUET_BLOCK_SIZE = TableOption.of("parquet.block.size", OptionValues::parseLong, "Bytes of a Parquet row group, unless file.block-size is set");
    public static final TableOption<Integer> PARQUET_PAGE_SIZE = TableOption.of("parquet.page.size", OptionValues::parseInt, "1048576", "Bytes at which a Parquet page ends");
    public static final TableOption<Integer> PARQUET_PAGE_ROWS = TableOption.of("parquet.page.row.count.limit", OptionValues::parseInt, "20000", "Rows at which a Parquet page ends");
    public static final TableOption<Boolean> PARQUET_DICTIONARIES = TableOption.flag("parquet.enable.dictionary", true, "Store repeated values of Parquet columns in dictionaries");
    public static final TableOption<String> ORC_CODEC = TableOption.of("orc.compress", FileOptions::parseName, "Codec of ORC files, in place of file.compression");
    public static final TableOption<Long> ORC_STRIPE_SIZE = TableOption.of("orc.stripe.size", OptionValues::parseLong, "Bytes of an ORC stripe, unless file.block-size is set");
    public static final TableOption<String> AVRO_CODEC = TableOption.of("avro.codec", FileOptions::parseName, "Codec of Avro data files, in place of file.compression");

    public static final TableOption<String> CHANGELOG_FILE_PREFIX = TableOption.of("changelog-file.prefix", FileOptions::parsePrefix, "changelog-", "Start of the names of changelog files");
    public static final TableOption<String> CHANGELOG_FILE_FORMAT = TableOption.of("changelog-file.format", FileOptions::parseName, "Format of changelog files");
    public static final TableOption<String> CHANGELOG_COMPRESSION = TableOption.of("changelog-file.compression", FileOptions::parseName, "Codec of changelog files");
    public static final TableOption<StatsMode> CHANGELOG_STATS_MODE = TableOption.of("changelog-file.stats-mode", StatsMode::parse, "Statistics of changelog files");

    public static final TableOption<StatsMode> STATS_MODE = TableOption.of("metadata.stats-mode", StatsMode::parse, "truncate(16)", "Column statistics in manifests: none, counts, truncate(n) or full");
    public static final TableOption<Map<Integer, StatsMode>> STATS_MODE_PER_LEVEL = TableOption.of("metadata.stats-mode.per.level", perLevel(StatsMode::parse), "", "Statistics of single levels, such as '0:none'");
    public static final TableOption<Integer> STATS_COLUMN_LIMIT = TableOption.of("metadata.stats-keep-first-n-columns", OptionValues::parseInt, "-1", "Keep statistics of this many leading columns only");
    public static final TableOption<Boolean> STATS_DENSE_STORE = TableOption.flag("metadata.stats-dense-store", true, "Leave columns without statistics out of manifests");

    public static final TableOption<List<String>> BLOOM_FILTER_COLUMNS = TableOption.of("file-index.bloom-filter.columns", OptionValues::parseNames, "", "Columns with a Bloom filter per data file");
    public static final TableOption<List<String>> BITMAP_COLUMNS = TableOption.of("file-index.bitmap.columns", OptionValues::parseNames, "", "Columns with a bitmap index per data file");
    public static final TableOption<Long> EMBEDDED_INDEX_LIMIT = TableOption.of("file-index.in-manifest-threshold", OptionValues::parseBytes, "500 b", "Size up to which a file index is kept in the manifest");
    public static final TableOption<Boolean> READ_FILE_INDEXES = TableOption.flag("file-index.read.enabled", true, "Skip data files by their indexes");

    public static final TableOption<List<String>> CLUSTERING_COLUMNS = TableOption.of("clustering.columns", OptionValues::parseNames, "", "Columns by which compact sorts an append table")
            .withFallbacks("sink.clustering.by-columns");
    public static final TableOption<ClusteringStrategy> CLUSTERING_STRATEGY = TableOption.of("clustering.strategy", OptionValues.enumParser(ClusteringStrategy.class), "auto", "How to sort by the clustering columns: auto, order, zorder or hilbert")
            .withFallbacks("sink.clustering.strategy");
    public static final TableOption<Boolean> CLUSTERING_INCREMENTAL = TableOption.flag("clustering.incremental", false, "Sort only new files, and merge sorted runs as in a primary-key table");
    public static final TableOption<Boolean> BUCKET_APPEND_ORDERED = TableOption.flag("bucket-append-ordered", true, "Keep the rows of an append table's buckets in the order of their arrival");

    private FileOptions() {}

    private static String parseName(String value)
    {
        return value.toLowerCase(ENGLISH);
    }

    private static String parsePrefix(String value)
    {
        checkArgument(!value.contains("/"), "a file name cannot contain '/'");
        return value;
    }

    private static <T> Function<String, Map<Integer, T>> perLevel(Function<String, T> parser)
    {
        return value -> {
            ImmutableMap.Builder<Integer, T> levels = ImmutableMap.builder();
            for (String entry : OptionValues.parseNames(value)) {
                List<String> parts = Splitter.on(':').trimResults().splitToList(entry);
                checkArgument(parts.size() == 2, "expected entries of the form level:value");
                levels.put(OptionValues.parseInt(parts.getFirst()), parser.apply(parts.getLast()));
            }
            return levels.buildKeepingLast();
        };
    }
}
