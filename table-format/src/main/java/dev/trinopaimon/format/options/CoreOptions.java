package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableSet;

import java.util.List;
import java.util.Set;

import static dev.trinopaimon.format.options.OptionTypes.COLUMNS;
import static dev.trinopaimon.format.options.OptionTypes.INT;
import static dev.trinopaimon.format.options.OptionTypes.NAME;
import static dev.trinopaimon.format.options.OptionTypes.SIZE;
import static dev.trinopaimon.format.options.OptionTypes.TEXT;
import static dev.trinopaimon.format.options.OptionTypes.UNTRIMMED_COLUMNS;
import static dev.trinopaimon.format.options.OptionTypes.oneOf;
import static dev.trinopaimon.format.options.OptionValues.enumParser;
import static dev.trinopaimon.format.options.TableOption.Trait.IMMUTABLE;

/**
 * The options that decide where a table's rows lie and what they mean.
 */
public final class CoreOptions
{
    public static final int DYNAMIC_BUCKET = -1;
    public static final int POSTPONE_BUCKET = -2;

    private static final Set<String> MANIFEST_CODECS = ImmutableSet.of("zstd", "zstandard", "snappy", "deflate", "bzip2", "xz", "null");
    private static final OptionType<String> MANIFEST_CODEC = NAME.whereNew(MANIFEST_CODECS::contains, "expected one of " + String.join(", ", MANIFEST_CODECS));

    public static final TableOption<Integer> BUCKET = TableOption.of("bucket", INT, "-1", "Buckets per partition; -1 for dynamic buckets, or for none in an append table");
    public static final TableOption<List<String>> BUCKET_KEY = TableOption.of("bucket-key", UNTRIMMED_COLUMNS, "Columns that choose the bucket; by default the primary key without partition columns").with(IMMUTABLE);
    public static final TableOption<BucketFunctionType> BUCKET_FUNCTION = TableOption.of("bucket-function.type", oneOf(BucketFunctionType.class), "default", "How a bucket key becomes a bucket: default, mod or hive").with(IMMUTABLE);
    public static final TableOption<MergeEngineType> MERGE_ENGINE = TableOption.of("merge-engine", oneOf(MergeEngineType.class, CoreOptions::parseMergeEngine), "deduplicate", "How records of one key combine: deduplicate, first-row, partial-update or aggregation").with(IMMUTABLE);
    public static final TableOption<List<String>> SEQUENCE_FIELD = TableOption.of("sequence.field", COLUMNS.whereNew(names -> !names.isEmpty(), "expected a column; DEFAULT removes the option"), "", "Columns that order the records of a key, in place of arrival order");
    public static final TableOption<SequenceOrder> SEQUENCE_ORDER = TableOption.of("sequence.field.sort-order", oneOf(SequenceOrder.class), "ascending", "Whether greater (ascending) or smaller (descending) sequence values are newer");
    public static final TableOption<Boolean> IGNORE_DELETE = TableOption.flag("ignore-delete", false, "Ignore delete and update-before records")
            .withFallbacks("first-row.ignore-delete", "deduplicate.ignore-delete", "partial-update.ignore-delete");
    public static final TableOption<ChangelogProducer> CHANGELOG_PRODUCER = TableOption.of("changelog-producer", oneOf(ChangelogProducer.class), "none", "Source of the changelog for streaming readers: none, input, lookup or full-compaction");
    public static final TableOption<Boolean> FORCE_LOOKUP = TableOption.flag("force-lookup", false, "Merge new records with older levels when compacting level 0").with(IMMUTABLE);
    public static final TableOption<Boolean> DELETION_VECTORS = TableOption.flag("deletion-vectors.enabled", false, "Mark replaced rows in deletion vectors, so that reads need no merge");
    public static final TableOption<Boolean> DELETION_VECTORS_MODIFIABLE = TableOption.flag("deletion-vectors.modifiable", false, "Allow turning deletion vectors on or off in a table that has been written to");
    public static final TableOption<Boolean> DELETION_VECTORS_MERGE_ON_READ = TableOption.flag("deletion-vectors.merge-on-read", false, "Read level 0 of a deletion-vector table too");

    public static final TableOption<Boolean> DELETION_VECTORS_BITMAP64 = TableOption.flag("deletion-vectors.bitmap64", false, "Write deletion vectors in the 64-bit layout");
    public static final TableOption<String> PARTITION_DEFAULT_NAME = TableOption.of("partition.default-name", TEXT, "__DEFAULT_PARTITION__", "Folder name for null and blank partition values");
    public static final TableOption<Boolean> PARTITION_LEGACY_NAME = TableOption.flag("partition.legacy-name", true, "Name partition folders by internal values, such as epoch days for dates");
    public static final TableOption<String> DATA_DIRECTORY = TableOption.of("data-file.path-directory", TEXT, "Folder below the table that holds the data files").with(IMMUTABLE);
    public static final TableOption<Boolean> INDEX_IN_DATA_DIRECTORY = TableOption.flag("index-file-in-data-file-dir", false, "Keep index files in the bucket folders").with(IMMUTABLE);
    public static final TableOption<Long> MANIFEST_TARGET_FILE_SIZE = TableOption.of("manifest.target-file-size", SIZE, "8 mb", "Size at which a new manifest starts");
    public static final TableOption<String> MANIFEST_COMPRESSION = TableOption.of("manifest.compression", MANIFEST_CODEC, "zstd", "Codec of manifests");
    public static final TableOption<String> PRIMARY_BRANCH = TableOption.of("scan.primary-branch", TEXT, "Branch whose partitions a query reads in place of the table's own");
    public static final TableOption<String> FALLBACK_BRANCH = TableOption.of("scan.fallback-branch", TEXT, "Branch that supplies the partitions which this table lacks");

    public static final TableOption<Boolean> METASTORE_PARTITIONS = TableOption.flag("metastore.partitioned-table", false, "List the partitions in the metastore, through which the table must then be written");
    public static final TableOption<Boolean> ADD_COLUMN_BEFORE_PARTITION = TableOption.flag("add-column-before-partition", false, "Add new columns before the first partition column");
    public static final TableOption<Boolean> NO_EXPLICIT_CASTS = TableOption.flag("disable-explicit-type-casting", false, "Allow only widening changes of type; if set to false, allow also those that lose values");

    public static final TableOption<String> WRITE_MODE = TableOption.of("write-mode", NAME, "auto", "From Paimon 0.5 and earlier; a table with change-log and no primary key is refused");

    private CoreOptions() {}

    private static MergeEngineType parseMergeEngine(String value)
    {
        return value.strip().equalsIgnoreCase("aggregate") ? MergeEngineType.AGGREGATION : enumParser(MergeEngineType.class).apply(value);
    }
}
