package dev.trinopaimon.format.schema.rules;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.IrrelevantOptions;
import dev.trinopaimon.format.row.BucketHasher;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.format.options.ColumnFileOptions.DATA_EVOLUTION;
import static dev.trinopaimon.format.options.ColumnFileOptions.ROW_TRACKING;
import static dev.trinopaimon.format.options.CoreOptions.BUCKET;
import static dev.trinopaimon.format.options.CoreOptions.BUCKET_KEY;
import static dev.trinopaimon.format.options.FileOptions.CLUSTERING_INCREMENTAL;

/**
 * The rules for primary keys, partitions and buckets.
 */
final class KeyRules
{
    private KeyRules() {}

    static void check(Definition table)
    {
        TableSchema schema = table.schema();
        checkKey(table, "primary_key", schema.primaryKeys());
        checkKey(table, "partitioned_by", schema.partitionKeys());
        if (schema.hasPrimaryKey() && schema.keyFields().isEmpty()) {
            table.refuseProperty("primary_key", "needs a column that is not a partition column");
        }
        boolean binaryPartition = schema.partitionFields().stream().anyMatch(field -> field.type() instanceof ScalarType type && (type.kind() == ScalarKind.BINARY || type.kind() == ScalarKind.VARBINARY));
        table.refuseIf(binaryPartition && table.get(CoreOptions.PARTITION_LEGACY_NAME), CoreOptions.PARTITION_LEGACY_NAME.key(), "must be false with a binary partition column");
        checkBuckets(table);
        checkBucketKey(table);
        checkAppendFeatures(table);
        checkManifestSort(table);
        table.find(CoreOptions.DATA_DIRECTORY).ifPresent(directory -> table.refuseIf(
                directory.isEmpty() || directory.startsWith("/") || directory.contains(":") || Splitter.on('/').splitToList(directory).contains(".."),
                CoreOptions.DATA_DIRECTORY.key(),
                "must be a folder within the table"));
    }

    private static void checkKey(Definition table, String property, List<String> columns)
    {
        if (ImmutableSet.copyOf(columns).size() < columns.size()) {
            table.refuseProperty(property, "lists a column twice");
        }
        for (DataField field : table.schema().fieldsNamed(columns)) {
            if (!(field.type() instanceof ScalarType)) {
                table.refuseProperty(property, "cannot include '%s', which is not of a scalar type".formatted(field.name()));
            }
        }
    }

    private static void checkBuckets(Definition table)
    {
        int buckets = table.get(BUCKET);
        boolean keyed = table.schema().hasPrimaryKey();
        if (buckets == CoreOptions.DYNAMIC_BUCKET) {
            table.refuseIf(table.has(BUCKET_KEY), BUCKET_KEY, "needs a fixed number of buckets in 'bucket'");
            table.refuseIf(!keyed && table.has(CompactionOptions.FULL_COMPACTION_DELTA_COMMITS), CompactionOptions.FULL_COMPACTION_DELTA_COMMITS, "needs a primary key or buckets");
            return;
        }
        table.refuseIf(buckets < 1 && !(keyed && buckets == CoreOptions.POSTPONE_BUCKET), BUCKET, keyed ? "must be positive, -1 or -2" : "must be positive or -1");
        boolean predatesBucketKeys = table.schema().version() == 1 && buckets == 1;
        table.refuseIf(!keyed && !predatesBucketKeys && table.find(BUCKET_KEY).orElse(ImmutableList.of()).isEmpty(), BUCKET, "needs 'bucket_key' in a table without a primary key");
    }

    private static void checkBucketKey(Definition table)
    {
        TableSchema schema = table.schema();
        List<DataField> fields = table.find(BUCKET_KEY).orElse(ImmutableList.of()).stream().flatMap(name -> schema.findField(name).stream()).collect(toImmutableList());
        for (DataField field : fields) {
            table.refuseIf(!(field.type() instanceof ScalarType), BUCKET_KEY, "cannot include '%s', which is not of a scalar type".formatted(field.name()));
            table.refuseIf(schema.partitionKeys().contains(field.name()), BUCKET_KEY, "cannot include the partition column '%s'".formatted(field.name()));
            table.refuseIf(schema.hasPrimaryKey() && !schema.primaryKeys().contains(field.name()), BUCKET_KEY, "cannot include '%s', which is not in the primary key".formatted(field.name()));
        }
        table.refuseIf(ImmutableSet.copyOf(fields).size() < fields.size(), BUCKET_KEY, "lists a column twice");

        List<DataField> hashed = fields.isEmpty() ? schema.keyFields() : fields;
        if (table.get(BUCKET) > 0 && !hashed.isEmpty() && hashed.stream().allMatch(field -> field.type() instanceof ScalarType)) {
            try {
                BucketHasher.create(table.get(CoreOptions.BUCKET_FUNCTION), hashed);
            }
            catch (IllegalArgumentException e) {
                table.refuse(CoreOptions.BUCKET_FUNCTION.key(), "does not suit the bucket key: " + e.getMessage());
            }
        }
    }

    private static void checkAppendFeatures(Definition table)
    {
        boolean keyed = table.schema().hasPrimaryKey();
        boolean bucketed = table.get(BUCKET) != CoreOptions.DYNAMIC_BUCKET;
        table.refuseIf(table.get(ROW_TRACKING) && (keyed || bucketed), ROW_TRACKING, "needs a table without a primary key and buckets");
        table.refuseIf(table.get(DATA_EVOLUTION) && !table.get(ROW_TRACKING), DATA_EVOLUTION, "needs '%s'".formatted(ROW_TRACKING.key()));
        if (table.get(CLUSTERING_INCREMENTAL)) {
            table.refuseIf(keyed, CLUSTERING_INCREMENTAL, "needs a table without a primary key");
            table.refuseIf(table.get(DATA_EVOLUTION), CLUSTERING_INCREMENTAL, "cannot be combined with '%s'".formatted(DATA_EVOLUTION.key()));
            boolean ordered = table.get(FileOptions.BUCKET_APPEND_ORDERED);
            table.refuseIf(bucketed && (ordered || table.get(CoreOptions.DELETION_VECTORS)), CLUSTERING_INCREMENTAL, "works with buckets only if 'bucket-append-ordered' is false and deletion vectors are off");
        }
    }

    private static void checkManifestSort(Definition table)
    {
        if (table.get(IrrelevantOptions.MANIFEST_SORT)) {
            List<String> partitionKeys = table.schema().partitionKeys();
            table.refuseIf(partitionKeys.isEmpty() && !table.get(DATA_EVOLUTION), IrrelevantOptions.MANIFEST_SORT, "needs a partitioned table");
            String column = table.find(IrrelevantOptions.MANIFEST_SORT_FIELD).orElse("");
            table.refuseIf(!column.isEmpty() && !partitionKeys.contains(column), IrrelevantOptions.MANIFEST_SORT_FIELD, "must name a partition column");
        }
    }
}
