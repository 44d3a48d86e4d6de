package dev.trinopaimon.plugin.scan;

import com.google.common.collect.Lists;
import com.google.inject.Inject;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.PartitionFilter;
import dev.trinopaimon.plugin.handle.Selection;
import dev.trinopaimon.plugin.handle.SqlDomains;
import dev.trinopaimon.plugin.type.SqlTypes;
import dev.trinopaimon.reader.scan.BucketFilter;
import dev.trinopaimon.reader.scan.ManifestScan;
import dev.trinopaimon.reader.scan.ScanFilter;
import dev.trinopaimon.reader.scan.TableScan;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTablePartitioning;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;

import static java.util.Objects.requireNonNull;

/**
 * Lets joins and aggregations on the bucket key run where the buckets are read, without an exchange.
 */
final class BucketedScans
{
    private final TableEnvironment environment;
    private final ExecutorService executor;
    private final NodeManager nodes;

    @Inject
    BucketedScans(TableEnvironment environment, ExecutorService executor, NodeManager nodes)
    {
        this.environment = requireNonNull(environment, "environment is null");
        this.executor = requireNonNull(executor, "executor is null");
        this.nodes = requireNonNull(nodes, "nodes is null");
    }

    Optional<ConnectorTablePartitioning> partitioning(PaimonTableHandle handle)
    {
        return handle.bucketed() ? Optional.of(partitioning(handle.table().open(environment).semantics())) : Optional.empty();
    }

    Optional<ConnectorTableHandle> apply(PaimonTableHandle handle, Optional<ConnectorPartitioningHandle> required, List<ColumnHandle> columns)
    {
        Table table = handle.table().open(environment);
        if (!(handle.selection() instanceof Selection.Rows) || !hashesSqlValues(table.files())) {
            return Optional.empty();
        }
        ConnectorTablePartitioning partitioning = partitioning(table.semantics());
        boolean fits = required.isPresent()
                ? required.orElseThrow().equals(partitioning.getPartitioningHandle()) && columns.equals(partitioning.getPartitioningColumns())
                : columns.containsAll(partitioning.getPartitioningColumns());
        return fits && (handle.bucketed() || spreadsOverAllNodes(table, handle)) ? Optional.of(handle.asBucketed()) : Optional.empty();
    }

    private static ConnectorTablePartitioning partitioning(TableSemantics table)
    {
        List<DataField> keys = table.bucketKeyFields();
        return new ConnectorTablePartitioning(
                new TableBucketing(table.options().get(CoreOptions.BUCKET_FUNCTION), Lists.transform(keys, key -> key.type().withNullable(true)), table.options().get(CoreOptions.BUCKET)),
                Lists.transform(keys, PaimonColumnHandle::of));
    }

    /**
     * Whether equal SQL values always hash alike. Floating-point zeros, padded strings, zones and undeclared digits do not.
     */
    private static boolean hashesSqlValues(TableFiles table)
    {
        if (!table.semantics().layout().hasFixedBucketCount() || TableScan.otherBranchOption(table).isPresent()) {
            return false;
        }
        return !table.semantics().bucketKeyFields().isEmpty() && table.semantics().bucketKeyFields().stream().allMatch(key -> key.type() instanceof ScalarType type && switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DECIMAL, VARCHAR, BINARY, VARBINARY, DATE -> true;
            case TIMESTAMP -> SqlTypes.toSql(type).equals(StorageTypes.of(type));
            case FLOAT, DOUBLE, CHAR, TIME, TIMESTAMP_LTZ -> false;
        });
    }

    /**
     * Every file must have been placed by today's bucketing. A node then reads whole buckets, though with many
     * threads, so the nodes must get about equal shares of them.
     */
    private boolean spreadsOverAllNodes(Table table, PaimonTableHandle handle)
    {
        int bucketCount = table.options().get(CoreOptions.BUCKET);
        int nodeCount = Math.max(1, nodes.getWorkerNodes().size());
        if (handle.snapshot().isEmpty() || Math.ceilDiv(bucketCount, nodeCount) * (long) nodeCount > bucketCount * 1.25) {
            return false;
        }
        ScanFilter filter = new ScanFilter(PartitionFilter.of(table.semantics(), handle), SqlDomains.toStorage(handle.partitionFilter()));
        List<ManifestEntry> files = new ManifestScan(table, filter, executor, new ReadMetrics()).entries(handle.snapshot().orElseThrow());
        return files.stream().allMatch(entry -> entry.totalBuckets() == bucketCount)
                && files.stream().mapToLong(entry -> entry.file().schemaId()).distinct().allMatch(schemaId -> BucketFilter.hashesAlike(table.files(), schemaId));
    }
}
