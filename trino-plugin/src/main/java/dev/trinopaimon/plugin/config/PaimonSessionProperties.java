package dev.trinopaimon.plugin.config;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.writer.change.ChangeRequest;
import io.airlift.units.DataSize;
import io.trino.plugin.base.session.PropertyMetadataUtil;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.INVALID_SESSION_PROPERTY;
import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.doubleProperty;
import static io.trino.spi.session.PropertyMetadata.enumProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;
import static io.trino.spi.type.VarcharType.VARCHAR;

public final class PaimonSessionProperties
{
    private static final String MINIMUM_SPLIT_WEIGHT = "minimum_split_weight";
    private static final String INSERT_EXISTING_PARTITIONS_BEHAVIOR = "insert_existing_partitions_behavior";
    private static final String SCAN_SNAPSHOT_ID = "scan_snapshot_id";
    private static final String SCAN_TIMESTAMP_MILLIS = "scan_timestamp_millis";
    private static final String SMALL_FILE_THRESHOLD = "small_file_threshold";
    private static final String MERGE_CACHE_ENABLED = "merge_cache_enabled";
    private static final String ALTER_BRANCH = "alter_branch";
    private static final String PROJECTION_PUSHDOWN_ENABLED = "projection_pushdown_enabled";

    public static final List<PropertyMetadata<?>> ALL = ImmutableList.of(
            stringProperty(ALTER_BRANCH, "Make ALTER TABLE and COMMENT ON change this branch", null, false),
            new PropertyMetadata<>(
                    SMALL_FILE_THRESHOLD,
                    "Size up to which a data file is read in one request; by default 512kB on a local disk and 2MB elsewhere",
                    VARCHAR,
                    DataSize.class,
                    null,
                    false,
                    value -> parseThreshold((String) value),
                    DataSize::toString),
            booleanProperty(ChangeRequest.BYPASS_PROPERTY, "Change rows even where the table's changelog cannot carry the change to streaming readers", false, false),
            booleanProperty(MERGE_CACHE_ENABLED, "Remember which rows survive a merge, and reuse that", true, false),
            booleanProperty(PROJECTION_PUSHDOWN_ENABLED, "Read only the fields of a row that a query uses", true, false),
            PropertyMetadata.longProperty(SCAN_SNAPSHOT_ID, "Read every table at this snapshot", null, false),
            PropertyMetadata.longProperty(SCAN_TIMESTAMP_MILLIS, "Read every table as it was at this time, in milliseconds since the epoch", null, false),
            doubleProperty(MINIMUM_SPLIT_WEIGHT, "Scheduling weight of the smallest splits, as a share of a full one", 0.05, PaimonSessionProperties::checkSplitWeight, false),
            enumProperty(INSERT_EXISTING_PARTITIONS_BEHAVIOR, "What INSERT does to partitions that hold rows", InsertExistingPartitionsBehavior.class, InsertExistingPartitionsBehavior.APPEND, false));

    public enum InsertExistingPartitionsBehavior
    {
        APPEND,
        OVERWRITE,
        ERROR,
    }

    private PaimonSessionProperties() {}

    public static Optional<String> alterBranch(ConnectorSession session)
    {
        return Optional.ofNullable(session.getProperty(ALTER_BRANCH, String.class)).filter(branch -> !branch.equals(TableName.MAIN_BRANCH));
    }

    public static Optional<Long> smallFileThreshold(ConnectorSession session)
    {
        return Optional.ofNullable(session.getProperty(SMALL_FILE_THRESHOLD, DataSize.class)).map(DataSize::toBytes);
    }

    public static boolean mergeCacheEnabled(ConnectorSession session)
    {
        return session.getProperty(MERGE_CACHE_ENABLED, Boolean.class);
    }

    public static boolean mayBypassChangelog(ConnectorSession session)
    {
        return session.getProperty(ChangeRequest.BYPASS_PROPERTY, Boolean.class);
    }

    public static boolean projectionPushdownEnabled(ConnectorSession session)
    {
        return session.getProperty(PROJECTION_PUSHDOWN_ENABLED, Boolean.class);
    }

    public static double minimumSplitWeight(ConnectorSession session)
    {
        return session.getProperty(MINIMUM_SPLIT_WEIGHT, Double.class);
    }

    public static InsertExistingPartitionsBehavior insertExistingPartitionsBehavior(ConnectorSession session)
    {
        return session.getProperty(INSERT_EXISTING_PARTITIONS_BEHAVIOR, InsertExistingPartitionsBehavior.class);
    }

    public static Optional<Long> scanSnapshotId(ConnectorSession session)
    {
        return Optional.ofNullable(session.getProperty(SCAN_SNAPSHOT_ID, Long.class));
    }

    public static Optional<Long> scanTimestampMillis(ConnectorSession session)
    {
        return Optional.ofNullable(session.getProperty(SCAN_TIMESTAMP_MILLIS, Long.class));
    }

    private static void checkSplitWeight(double weight)
    {
        if (!(weight > 0 && weight <= 1)) {
            throw new TrinoException(INVALID_SESSION_PROPERTY, "%s must be above 0 and at most 1: %s".formatted(MINIMUM_SPLIT_WEIGHT, weight));
        }
    }

    private static DataSize parseThreshold(String text)
    {
        try {
            DataSize size = DataSize.succinctBytes(OptionValues.parseBytes(text));
            PropertyMetadataUtil.validateMaxDataSize(SMALL_FILE_THRESHOLD, size, DataSize.of(16, DataSize.Unit.MEGABYTE));
            return size;
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(INVALID_SESSION_PROPERTY, "Invalid %s '%s': %s".formatted(SMALL_FILE_THRESHOLD, text, e.getMessage()), e);
        }
    }
}
