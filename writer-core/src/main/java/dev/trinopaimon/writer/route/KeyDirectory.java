package dev.trinopaimon.writer.route;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.row.RowEncoder;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.KeyRanges;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.reader.scan.FileStatistics;
import io.trino.spi.Page;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenCustomHashMap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;

import static io.trino.spi.type.TypeUtils.readNativeValue;

/**
 * The buckets of some keys of a cross-partition table, which Paimon keeps in no file. A location is a bucket's number here, from 1.
 */
final class KeyDirectory
{
    static final int NOWHERE = 0;
    static final int BYTES_PER_ENTRY = 40;

    private static final int MAX_LISTED_KEYS = 10_000;
    private static final int MIN_FILTERED_RECORDS = 10_000;
    private final BaseFiles base;
    private final List<DataField> keyFields;
    private final RowEncoder encoder;
    private final Object2IntMap<byte[]> locations = new Object2IntOpenCustomHashMap<>(ByteArrays.HASH_STRATEGY);
    private final List<BucketFiles> stored = new ArrayList<>();
    private final List<BucketId> buckets = new ArrayList<>();
    private final Map<BucketId, Integer> bucketNumbers = new HashMap<>();
    private final Map<BinaryRow, Int2LongMap> keyCounts = new HashMap<>();
    private final Map<BinaryRow, BucketFill> fills = new HashMap<>();
    private long retainedBytes;
    private boolean counted;

    KeyDirectory(BaseFiles base)
    {
        this.base = base;
        this.keyFields = base.table().schema().fieldsNamed(base.table().schema().primaryKeys());
        this.encoder = new RowCodec(keyFields).newEncoder();
    }

    List<DataField> keyFields()
    {
        return keyFields;
    }

    byte[] encode(Page keys, int position)
    {
        return encoder.encode(keys, position).serialize();
    }

    int hash(Page keys, int position)
    {
        return encoder.hash(keys, position);
    }

    /**
     * Forgets all keys, and scans the table for the wanted ones. A few of them also serve as a filter, so that little else is
     * decoded.
     *
     * @param wantedKeys gives pages of the key columns
     */
    void load(Consumer<Consumer<Page>> wantedKeys)
    {
        Table table = base.table();
        boolean firstScan = !counted;
        if (firstScan) {
            base.snapshot().ifPresent(snapshot -> stored.addAll(SnapshotFiles.buckets(table, snapshot, _ -> true)));
            counted = true;
        }
        locations.clear();
        retainedBytes = 0;
        if (stored.isEmpty()) {
            return;
        }

        DataField sorted = table.schema().keyFields().getFirst();
        int sortedChannel = keyFields.indexOf(sorted);
        IntSet wanted = new IntOpenHashSet();
        List<Object> listed = new ArrayList<>();
        wantedKeys.accept(keys -> {
            for (int position = 0; position < keys.getPositionCount(); position++) {
                wanted.add(hash(keys, position));
                if (listed.size() <= MAX_LISTED_KEYS) {
                    listed.add(readNativeValue(sorted.storageType(), keys.getBlock(sortedChannel), position));
                }
            }
        });
        Supplier<TupleDomain<Integer>> filter = Suppliers.memoize(() -> TupleDomain.withColumnDomains(ImmutableMap.of(sorted.id(), Domain.create(ValueSet.copyOf(sorted.storageType(), listed), false))));

        Merger merger = new Merger(table.files(), keyFields);
        FileStatistics statistics = new FileStatistics(table.files());
        for (BucketFiles bucket : stored) {
            int location = number(bucket.bucket());
            // Each retraction is a record, and takes another away
            long estimatedKeys = bucket.files().stream().mapToLong(file -> file.meta().rowCount() - file.deletedRows().orElse(0) - 2 * file.meta().deleteRowCount().orElse(0)).sum();
            boolean filtered = listed.size() <= MAX_LISTED_KEYS && estimatedKeys > MIN_FILTERED_RECORDS && KeyRanges.allowsRanges(table.semantics(), bucket.files());
            List<LiveFile> files = bucket.files().stream().filter(file -> !filtered || statistics.mayMatch(file.meta(), filter.get())).toList();
            LongAdder scannedKeys = new LongAdder();
            ReadContext context = ReadContext.onNode(table.files().memory(), table.name());
            Pages.drain(merger.liveRows(bucket.bucket(), files, KeyRange.ALL, filtered ? filter.get() : TupleDomain.all(), context), keys -> {
                scannedKeys.add(keys.getPositionCount());
                for (int position = 0; position < keys.getPositionCount(); position++) {
                    if (wanted.contains(hash(keys, position))) {
                        put(encode(keys, position), location);
                    }
                }
            });
            if (firstScan) {
                keyCounts(bucket.bucket().partition()).put(bucket.bucket().bucket(), filtered ? estimatedKeys : scannedKeys.sum());
            }
        }
    }

    int locate(byte[] key)
    {
        return locations.getOrDefault(key, NOWHERE);
    }

    void put(byte[] key, int location)
    {
        if (locations.put(key, location) == NOWHERE) {
            retainedBytes += key.length + BYTES_PER_ENTRY;
        }
    }

    /**
     * Finds a bucket with room for a key that is new to the partition.
     */
    int allocate(BinaryRow partition, byte[] key)
    {
        BucketFill fill = fills.computeIfAbsent(partition, _ -> new BucketFill(base.table().semantics(), keyCounts(partition), 1));
        return number(new BucketId(partition, fill.add(Arrays.hashCode(key))));
    }

    BucketId bucket(int location)
    {
        return buckets.get(location - 1);
    }

    long retainedBytes()
    {
        return retainedBytes;
    }

    private Int2LongMap keyCounts(BinaryRow partition)
    {
        return keyCounts.computeIfAbsent(partition, _ -> new Int2LongOpenHashMap());
    }

    private int number(BucketId bucket)
    {
        return bucketNumbers.computeIfAbsent(bucket, _ -> {
            buckets.add(bucket);
            return buckets.size();
        });
    }
}
