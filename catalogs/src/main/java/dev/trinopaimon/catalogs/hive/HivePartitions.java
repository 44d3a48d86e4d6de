package dev.trinopaimon.catalogs.hive;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.trinopaimon.catalogs.MetastoreValues;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.StagingArea;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.BranchStore;
import dev.trinopaimon.format.table.PartitionRegistry;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import io.trino.hive.thrift.metastore.AddPartitionsRequest;
import io.trino.hive.thrift.metastore.NoSuchObjectException;
import io.trino.hive.thrift.metastore.Partition;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.spi.TrinoException;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * The partitions of tables with {@code metastore.partitioned-table}, by which Hive decides what to read. An entry too many is
 * harmless and one too few hides rows, so entries are added before a commit and dropped after it.
 */
record HivePartitions(HiveEntries entries)
        implements PartitionRegistry
{
    private static final int BATCH_SIZE = 200;

    static boolean areListed(TableSemantics table)
    {
        return table.options().get(CoreOptions.METASTORE_PARTITIONS) && !table.schema().partitionKeys().isEmpty();
    }

    @Override
    public void beforeCommit(Table table, Snapshot snapshot)
    {
        if (isRegistered(table)) {
            add(table.files(), written(MetastoreValues.changes(table, snapshot)));
        }
    }

    @Override
    public void afterCommit(Table table, Snapshot snapshot)
    {
        if (!isRegistered(table)) {
            return;
        }
        Map<BinaryRow, List<ManifestEntry>> changes = MetastoreValues.changes(table, snapshot);
        Set<BinaryRow> written = written(changes);
        // Again, as a rival may have emptied and dropped them since
        add(table.files(), written);
        Set<BinaryRow> emptied = Sets.difference(changes.keySet(), written);
        if (!emptied.isEmpty()) {
            Set<List<String>> kept = values(table.semantics(), livePartitions(table));
            Sets.difference(values(table.semantics(), emptied), kept).forEach(values -> drop(table.semantics(), values));
            // And a rival may have refilled one while it was dropped
            add(table.files(), Sets.intersection(emptied, livePartitions(table)));
        }
    }

    /**
     * Makes the metastore list exactly the partitions that hold files.
     */
    void synchronize(Table table)
    {
        if (areListed(table.semantics())) {
            Set<BinaryRow> live = livePartitions(table);
            Set<List<String>> kept = values(table.semantics(), live);
            add(table.files(), live);
            entries.thrift().read("list the partitions of " + table.name(), client -> client.getPartitions(table.name().database(), table.name().table(), (short) -1)).stream()
                    .map(Partition::getValues)
                    .filter(values -> !kept.contains(values))
                    .forEach(values -> drop(table.semantics(), values));
        }
    }

    /**
     * A new table is committed before it is registered.
     */
    private boolean isRegistered(Table table)
    {
        return areListed(table.semantics()) && !StagingArea.holds(table) && entries.find(table.name()).filter(entry -> entry.getPartitionKeysSize() > 0).isPresent();
    }

    private void add(TableFiles table, Set<BinaryRow> partitions)
    {
        if (partitions.isEmpty()) {
            return;
        }
        TableName name = table.name();
        io.trino.hive.thrift.metastore.Table entry = entries.get(name);
        boolean locationInParameters = HiveTables.parameter(entry, HiveTables.LOCATION_PARAMETER).isPresent();
        // Distinct partitions can have the same text
        Map<List<String>, Partition> added = new HashMap<>();
        for (BinaryRow row : partitions) {
            String location = table.dataPaths().dataRoot().appendPath(table.semantics().partitionNames().path(row)).toString();
            StorageDescriptor storage = entry.getSd().deepCopy();
            Partition partition = new Partition().setDbName(name.database()).setTableName(name.table()).setValues(values(table.semantics(), row)).setSd(storage).setParameters(new HashMap<>());
            if (locationInParameters) {
                storage.unsetLocation();
                partition.putToParameters(HiveTables.LOCATION_PARAMETER, location);
            }
            else {
                storage.setLocation(location);
            }
            added.put(partition.getValues(), partition);
        }
        for (List<Partition> batch : Iterables.partition(added.values(), BATCH_SIZE)) {
            ThriftClient.Call<?> addMissing = client -> client.addPartitionsReq(new AddPartitionsRequest(name.database(), name.table(), batch, true).setNeedResult(false));
            try {
                entries.thrift().read("add partitions to " + name, addMissing);
            }
            catch (TrinoException _) {
                // Of two writers that add a partition at once, the metastore fails one
                entries.thrift().read("add partitions to " + name, addMissing);
            }
        }
    }

    private void drop(TableSemantics table, List<String> values)
    {
        entries.thrift().read("drop a partition of " + table.name(), client -> {
            try {
                // Older snapshots still need its files
                return client.dropPartition(table.name().database(), table.name().table(), values, false);
            }
            catch (NoSuchObjectException _) {
                return false;
            }
        });
    }

    private static Set<BinaryRow> written(Map<BinaryRow, List<ManifestEntry>> changes)
    {
        return ImmutableSet.copyOf(Maps.filterValues(changes, files -> files.stream().anyMatch(file -> file.kind() == FileKind.ADD)).keySet());
    }

    /**
     * All branches share the metastore's list.
     */
    private static Set<BinaryRow> livePartitions(Table table)
    {
        return Stream.concat(Stream.of(table), new BranchStore(table).others().stream())
                .flatMap(branch -> branch.snapshots().latest().stream().flatMap(snapshot -> SnapshotFiles.liveEntries(branch, snapshot, _ -> true).stream()))
                .map(entry -> entry.bucket().partition())
                .collect(toImmutableSet());
    }

    private static Set<List<String>> values(TableSemantics table, Set<BinaryRow> partitions)
    {
        return partitions.stream().map(partition -> values(table, partition)).collect(toImmutableSet());
    }

    private static List<String> values(TableSemantics table, BinaryRow partition)
    {
        return ImmutableList.copyOf(table.partitionNames().texts(partition).values());
    }
}
