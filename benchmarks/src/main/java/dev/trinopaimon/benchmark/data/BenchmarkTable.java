package dev.trinopaimon.benchmark.data;

import com.google.common.collect.ImmutableMap;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;

import java.util.Map;

import static dev.trinopaimon.benchmark.data.Column.CATEGORY;
import static dev.trinopaimon.benchmark.data.Column.CREATED;
import static dev.trinopaimon.benchmark.data.Column.CUSTOMER;
import static dev.trinopaimon.benchmark.data.Column.ID;
import static dev.trinopaimon.benchmark.data.Column.NOTE;
import static dev.trinopaimon.benchmark.data.Column.PRICE;
import static dev.trinopaimon.benchmark.data.Column.REVISION;
import static dev.trinopaimon.benchmark.data.Column.SCORE;
import static java.lang.Math.toIntExact;
import static java.util.Locale.ENGLISH;

/**
 * The tables that Paimon's library writes. A key table is a compacted base and some
 * runs, each changing a random share of the keys. Files have Paimon's default format,
 * codec and row groups.
 */
public enum BenchmarkTable
{
    LIGHT,
    HEAVY,
    COMPACTED,
    DELETION_VECTORS,
    STRING_KEY,
    TWO_COLUMN_KEY,
    /**
     * The key is a tenant, the same in all rows, and a hash.
     */
    TENANT_KEY,
    /**
     * The key is a string whose first 48 characters are the same in all rows.
     */
    LONG_PREFIX_KEY,
    /**
     * Narrow rows in a partition for each day.
     */
    STREAMED,
    SEQUENCE_FIELD,
    AGGREGATION,
    PARTIAL_UPDATE,
    APPEND,
    APPEND_MANY_FILES,
    TENFOLD_KEYS,
    FIFTY_RUNS,
    DASHBOARD,
    ONE_PARTITION,
    MANY_PARTITIONS;

    static final int DAYS = 12;

    public String tableName()
    {
        return name().toLowerCase(ENGLISH);
    }

    public String label()
    {
        return tableName().replace('_', ' ');
    }

    public long keys(long standardKeys)
    {
        return switch (this) {
            case TENFOLD_KEYS -> standardKeys * 10;
            case STREAMED -> standardKeys * 3 / 10;
            case TENANT_KEY, LONG_PREFIX_KEY -> standardKeys / 5;
            case DASHBOARD -> standardKeys / 10;
            default -> standardKeys;
        };
    }

    public boolean hasStringId()
    {
        return this == STRING_KEY || this == TENANT_KEY || this == LONG_PREFIX_KEY;
    }

    public int partitions(long standardKeys)
    {
        return this == MANY_PARTITIONS ? toIntExact(Math.max(2, standardKeys / 10_000)) : 1;
    }

    boolean isPartitioned()
    {
        return this == ONE_PARTITION || this == MANY_PARTITIONS;
    }

    boolean hasPrimaryKey()
    {
        return this != APPEND && this != APPEND_MANY_FILES && !isPartitioned();
    }

    int runsAboveBase()
    {
        if (this == FIFTY_RUNS) {
            return 49;
        }
        return this == DASHBOARD ? 0 : 4;
    }

    double changedShareOfRun()
    {
        return this == HEAVY ? 0.5 : 0.2 / runsAboveBase();
    }

    // With their default options these two engines refuse delete records

    boolean takesDeletes()
    {
        return this != AGGREGATION && this != PARTIAL_UPDATE;
    }

    Schema schema(long keys)
    {
        Schema.Builder schema = Schema.newBuilder()
                .column(ID.sqlName(), hasStringId() ? DataTypes.STRING() : DataTypes.BIGINT())
                .column(CUSTOMER.sqlName(), DataTypes.INT())
                .column(CATEGORY.sqlName(), DataTypes.STRING())
                .column(REVISION.sqlName(), DataTypes.INT())
                .column(PRICE.sqlName(), DataTypes.DECIMAL(12, 2))
                .column(SCORE.sqlName(), DataTypes.DOUBLE())
                .column(CREATED.sqlName(), DataTypes.TIMESTAMP(6))
                .column(NOTE.sqlName(), DataTypes.STRING())
                .options(options(keys));
        if (this == TWO_COLUMN_KEY) {
            schema.primaryKey(CUSTOMER.sqlName(), ID.sqlName());
        }
        else if (this == TENANT_KEY) {
            schema.column("tenant", DataTypes.STRING()).primaryKey("tenant", ID.sqlName());
        }
        else if (this == STREAMED) {
            schema.column("day", DataTypes.INT()).primaryKey("day", ID.sqlName()).partitionKeys("day");
        }
        else if (hasPrimaryKey()) {
            schema.primaryKey(ID.sqlName());
        }
        if (isPartitioned()) {
            schema.partitionKeys(REVISION.sqlName());
        }
        return schema.build();
    }

    private Map<String, String> options(long keys)
    {
        return switch (this) {
            case LIGHT, COMPACTED, STRING_KEY, TWO_COLUMN_KEY, TENANT_KEY, LONG_PREFIX_KEY, STREAMED, TENFOLD_KEYS, FIFTY_RUNS, DASHBOARD -> ImmutableMap.of("bucket", "4");
            case HEAVY -> ImmutableMap.of("bucket", "1");
            case DELETION_VECTORS -> ImmutableMap.of("bucket", "4", "deletion-vectors.enabled", "true");
            case SEQUENCE_FIELD -> ImmutableMap.of("bucket", "4", "sequence.field", REVISION.sqlName());
            case AGGREGATION -> ImmutableMap.of(
                    "bucket", "4",
                    "merge-engine", "aggregation",
                    "fields.price.aggregate-function", "sum",
                    "fields.score.aggregate-function", "max");
            case PARTIAL_UPDATE -> ImmutableMap.of("bucket", "4", "merge-engine", "partial-update");
            case APPEND, ONE_PARTITION, MANY_PARTITIONS -> ImmutableMap.of();
            // About a hundred files at any scale
            case APPEND_MANY_FILES -> ImmutableMap.of("target-file-size", keys / 3 + " b");
        };
    }
}
