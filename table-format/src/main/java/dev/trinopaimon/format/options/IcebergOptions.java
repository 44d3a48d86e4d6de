package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;

import static dev.trinopaimon.format.options.OptionTypes.INT;
import static dev.trinopaimon.format.options.OptionTypes.NAME;
import static dev.trinopaimon.format.options.OptionTypes.between;
import static dev.trinopaimon.format.options.OptionTypes.oneOf;

/**
 * The options of the Iceberg metadata that is written beside a table's own.
 */
public final class IcebergOptions
{
    private static final Treatment.Refused UNWRITABLE = new Treatment.Refused(
            Sets.immutableEnumSet(Operation.WRITE_ROWS, Operation.COMPACT, Operation.CHANGE_FILES),
            "the connector writes Iceberg metadata for table-location and hadoop-catalog, and tells no other catalog of a commit. Write with Flink or Spark");

    public static final TableOption<String> STORAGE = UNWRITABLE.unless("disabled", "table-location", "hadoop-catalog")
            .option("metadata.iceberg.storage", oneOf("disabled", "table-location", "hadoop-catalog", "hive-catalog", "rest-catalog"), "disabled");
    public static final TableOption<String> STORAGE_LOCATION = TableOption.of("metadata.iceberg.storage-location", oneOf("table-location", "catalog-location"), "Whether Iceberg metadata lies in the table's folder or in the warehouse's folder iceberg");
    public static final TableOption<Integer> FORMAT_VERSION = TableOption.of("metadata.iceberg.format-version", between(2, 3), "2", "Version of the Iceberg metadata; with 3, commits are refused");
    public static final TableOption<Boolean> LEGACY_MANIFESTS = TableOption.flag("metadata.iceberg.manifest-legacy-version", false, "Manifest lists in the form of Iceberg 1.4; if true, commits are refused");
    public static final TableOption<String> MANIFEST_COMPRESSION = TableOption.of("metadata.iceberg.manifest-compression", NAME, "snappy", "Codec of Iceberg manifests");
    public static final TableOption<Integer> MAX_MANIFESTS = TableOption.of("metadata.iceberg.compaction.max.file-num", INT, "50", "Small Iceberg manifests at which a commit merges them");
    public static final TableOption<Boolean> DELETE_OLD_VERSIONS = TableOption.flag("metadata.iceberg.delete-after-commit.enabled", true, "Delete the older Iceberg metadata files after a commit");
    public static final TableOption<Integer> PREVIOUS_VERSIONS = TableOption.of("metadata.iceberg.previous-versions-max", INT, "0", "Older Iceberg metadata files that are kept");

    private IcebergOptions() {}

    /**
     * Whether each commit owes Iceberg metadata that the connector can write.
     */
    public static boolean isMirrored(TableOptions options)
    {
        return !options.holdsInvalid(STORAGE) && ImmutableSet.of("table-location", "hadoop-catalog").contains(options.get(STORAGE));
    }
}
