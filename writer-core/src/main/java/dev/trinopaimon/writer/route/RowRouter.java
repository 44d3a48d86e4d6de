package dev.trinopaimon.writer.route;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.BucketHasher;
import dev.trinopaimon.format.row.RowEncoder;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.Page;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Finds the writer and the bucket of a row from the row alone. An instance serves either an exchange or a writer, on
 * one thread.
 */
public final class RowRouter
        implements BucketAssigner
{
    private final int[] partitionChannels;
    private final int[] keyChannels;
    private final PartitionIds partitionIds;
    private final Function<BinaryRow, PartitionBuckets> rule;
    private final List<Partition> partitionsById = new ArrayList<>();
    private final Map<BinaryRow, PartitionBuckets> partitions = new HashMap<>();

    private record Partition(BinaryRow value, int firstSlot, PartitionBuckets buckets) {}

    /**
     * @param lanes how many dynamic buckets of a partition take new keys at once; the same throughout a statement
     */
    public RowRouter(BaseFiles base, int lanes)
    {
        TableFiles table = base.table().files();
        this.partitionChannels = Pages.channels(table.schema().fields(), table.schema().partitionFields());
        this.keyChannels = Pages.channels(table.schema().fields(), keyFields(table.semantics()));
        this.partitionIds = new PartitionIds(table.semantics());
        this.rule = switch (table.semantics().layout()) {
            case UNAWARE_APPEND -> _ -> (_, _) -> 0;
            case FIXED_BUCKET, BUCKETED_APPEND, POSTPONE_BUCKET -> {
                BucketHasher hasher = table.semantics().newBucketHasher();
                yield partition -> {
                    int count = base.totalBuckets(partition);
                    return (keys, position) -> hasher.bucket(keys, position, count);
                };
            }
            case DYNAMIC_BUCKET -> {
                RowEncoder encoder = table.semantics().keyCodec().newEncoder();
                yield partition -> new DynamicBuckets(table, encoder, base.hashIndex(partition), lanes);
            }
            case CROSS_PARTITION -> throw new IllegalArgumentException("A row alone does not tell its bucket in a cross-partition table");
        };
    }

    /**
     * The columns that choose the bucket within a partition.
     */
    public static List<DataField> keyFields(TableSemantics table)
    {
        return switch (table.layout()) {
            case UNAWARE_APPEND -> ImmutableList.of();
            case FIXED_BUCKET, BUCKETED_APPEND, POSTPONE_BUCKET -> table.bucketKeyFields();
            case DYNAMIC_BUCKET, CROSS_PARTITION -> table.schema().keyFields();
        };
    }

    /**
     * The slot of a partition's bucket 0. The others follow, so that they spread evenly over any number of writers.
     */
    public static int firstSlot(BinaryRow partition)
    {
        return partition.fieldCount() == 0 ? 0 : partition.paimonHash() >>> 2;
    }

    /**
     * Rows with the same slot must go to the same writer.
     */
    public int slot(Page partitionColumns, Page keys, int position)
    {
        Partition partition = partition(partitionIds.idOf(partitionColumns, position));
        return partition.firstSlot() + partition.buckets().lane(keys, position);
    }

    @Override
    public void assign(Page changes, BiConsumer<BucketId, Page> buckets)
    {
        Page partitionColumns = changes.getColumns(partitionChannels);
        Page keys = changes.getColumns(keyChannels);
        Long2ObjectMap<IntArrayList> groups = new Long2ObjectOpenHashMap<>();
        for (int position = 0; position < changes.getPositionCount(); position++) {
            int id = partitionIds.idOf(partitionColumns, position);
            long group = ((long) id << Integer.SIZE) | partition(id).buckets().bucket(keys, position);
            groups.computeIfAbsent(group, _ -> new IntArrayList()).add(position);
        }
        for (Long2ObjectMap.Entry<IntArrayList> group : groups.long2ObjectEntrySet()) {
            BinaryRow partition = partition((int) (group.getLongKey() >> Integer.SIZE)).value();
            buckets.accept(new BucketId(partition, (int) group.getLongKey()), Pages.select(changes, group.getValue()));
        }
    }

    @Override
    public Optional<IndexFileMeta> writeIndex(BucketId bucket)
    {
        return Optional.ofNullable(partitions.get(bucket.partition())).flatMap(partition -> partition.writeIndex(bucket));
    }

    @Override
    public long retainedBytes()
    {
        return partitions.values().stream().mapToLong(PartitionBuckets::retainedBytes).sum();
    }

    private Partition partition(int id)
    {
        if (id == partitionsById.size()) {
            BinaryRow value = partitionIds.partition(id);
            partitionsById.add(new Partition(value, firstSlot(value), partitions.computeIfAbsent(value, rule)));
        }
        return partitionsById.get(id);
    }
}
