package dev.trinopaimon.format.options;

import com.google.common.base.Splitter;

import java.util.List;

import static dev.trinopaimon.format.options.OptionValues.enumParser;

/**
 * The options that decide where a table's rows lie and what they mean.
 */
public final class CoreOptions
{
    public static final int DYNAMIC_BUCKET = -1;
    public static final int POSTPONE_BUCKET = -2;

    public static final TableOption<Integer> BUCKET = TableOption.of("bucket", OptionValues::parseInt, "-1", "Buckets per partition; -1 for dynamic buckets, or for none in an append table");
    public static final TableOption<List<String>> BUCKET_KEY = TableOption.of("bucket-key", value -> Splitter.on(',').omitEmptyStrings().splitToList(value), "Columns that choose the bucket; by default the primary key without partition columns");
    public static final TableOption<BucketFunctionType> BUCKET_FUNCTION = TableOption.of("bucket-function.type", enumParser(BucketFunctionType.class), "default", "How a bucket key becomes a bucket: default, mod or hive");
    public static final TableOption<MergeEngineType> MERGE_ENGINE = TableOption.of("merge-engine", CoreOptions::parseMergeEngine, "deduplicate", "How records of one key combine: deduplicate, first-row, partial-update or aggregation");
    public static final TableOption<List<String>> SEQUENCE_FIELD = TableOption.of("sequence.field", OptionValues::parseNames, "", "Columns that order the records of a key, in place of arrival order");
    public static final TableOption<SequenceOrder> SEQUENCE_ORDER = TableOption.of("sequence.field.sort-order", enumParser(SequenceOrder.class), "ascending", "Whether greater (ascending) or smaller (descending) sequence values are newer");
    public static final TableOption<Boolean> IGNORE_DELETE = TableOption.flag("ignore-delete", false, "Ignore delete and update-before records")
            .withFallbacks("first-row.ignore-delete", "deduplicate.ignore-delete", "partial-update.ignore-delete");
    public static final TableOption<ChangelogProducer> CHANGELOG_PRODUCER = TableOption.of("changelog-producer", enumParser(ChangelogProducer.class), "none", "Source of the changelog for streaming readers: none, input, lookup or full-compaction");
    public static final TableOption<Boolean> FORCE_LOOKUP = TableOption.flag("force-lookup", false, "Merge new records with older levels when compacting level 0");
    public static final TableOption<Boolean> DELETION_VECTORS = TableOption.flag("deletion-vectors.enabled", false, "Mark replaced rows in deletion vectors, so that reads need no merge");
    public static final TableOption<Boolean> DELETION_VECTORS_MODIFIABLE = TableOption.flag("deletion-vectors.modifiable", false, "Allow turning deletion vectors on or off in a table that has been written to");
    public static final TableOption<Boolean> DELETION_VECTORS_MERGE_ON_READ = TableOption.flag("deletion-vectors.merge-on-read", false, "Read level 0 of a deletion-vector table too");

    public static final TableOption<Boolean> DELETION_VECTORS_BITMAP64 = TableOption.flag("deletion-vectors.bitmap64", false, "Write deletion vectors in the 64-bit layout");
    public static final TableOption<String> PARTITION_DEFAULT_NAME = TableOption.of("partition.default-name", OptionValues::parseText, "__DEFAULT_PARTITION__", "Folder name for null and blank partition values");
    public static final TableOption<Boolean> PARTITION_LEGACY_NAME = TableOption.flag("partition.legacy-name", true, "Name partition folders by internal values, such as epoch days for dates");
    public static final TableOption<String> DATA_DIRECTORY = TableOption.of("data-file.path-directory", OptionValues::parseText, "Folder below the table that holds the data files");
    public static final TableOption<Boolean> INDEX_IN_DATA_DIRECTORY = TableOption.flag("index-file-in-data-file-dir", false, "Keep index files in the bucket folders");
    public static final TableOption<Long> MANIFEST_TARGET_FILE_SIZE = TableOption.of("manifest.target-file-size", OptionValues::parseBytes, "8 mb", "Size at which a new manifest starts");
    public static final TableOption<String> MANIFEST_COMPRESSION = TableOption.of("manifest.compression", OptionValues::parseText, "zstd", "Codec of manifests");
    public static final TableOption<String> PRIMARY_BRANCH = TableOption.of("scan.primary-branch", OptionValues::parseText, "Branch whose partitions a query reads in place of the table's own");
    public static final TableOption<String> FALLBACK_BRANCH = TableOption.of("scan.fallback-branch", OptionValues::parseText, "Branch that supplies the partitions which this table lacks");

    private CoreOptions() {}

    private static MergeEngineType parseMergeEngine(String value)
    {
        return value.equalsIgnoreCase("aggregate") ? MergeEngineType.AGGREGATION : enumParser(MergeEngineType.class).apply(value);
    }
}
