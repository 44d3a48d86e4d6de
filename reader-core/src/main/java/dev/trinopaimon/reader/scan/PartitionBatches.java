package dev.trinopaimon.reader.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multimaps;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.semantics.PartitionBounds;
import dev.trinopaimon.format.table.SnapshotFiles;
import io.airlift.concurrent.MoreFutures;
import io.trino.spi.TrinoException;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static java.util.Comparator.comparing;

/**
 * Reads manifests a few at a time, and after each step gives the live entries of the partitions that are then complete.
 * <p>
 * A partition is complete once no unread manifest can hold it, since any of its entries may cancel a file or add one that
 * must be merged with the others. Manifests are therefore read in the order of their lowest partition. If they cover the
 * days 1-2, 2-3 and 5-9, then day 1 is complete after the first, days 2 and 3 after the second, and the rest after the third.
 * A step that completes no partition gives an empty list. Only {@link #next} reads.
 */
final class PartitionBatches
        implements Iterator<List<ManifestEntry>>
{
    private static final int PARALLEL_READS = 8;

    private final TableName tableName;
    private final RowCodec partitionCodec;
    private final Function<ManifestFileMeta, Future<List<ManifestEntry>>> reader;
    private final Deque<Manifest> unread = new ArrayDeque<>();
    // The entries of each partition by the position of their manifest, since they must be folded in the order of the manifest list
    private final Map<BinaryRow, SortedMap<Integer, List<ManifestEntry>>> incomplete = new LinkedHashMap<>();
    private final Set<BinaryRow> complete = new HashSet<>();

    private record Manifest(int position, ManifestFileMeta meta, BinaryRow lowestPartition) {}

    PartitionBatches(TableName tableName, RowCodec partitionCodec, List<ManifestFileMeta> manifests, Function<ManifestFileMeta, Future<List<ManifestEntry>>> reader)
    {
        this.tableName = tableName;
        this.partitionCodec = partitionCodec;
        this.reader = reader;
        IntStream.range(0, manifests.size())
                .mapToObj(position -> new Manifest(position, manifests.get(position), PartitionBounds.lowest(partitionCodec, manifests.get(position))))
                .sorted(comparing(Manifest::lowestPartition, partitionCodec))
                .forEachOrdered(unread::add);
    }

    @Override
    public boolean hasNext()
    {
        return !unread.isEmpty();
    }

    @Override
    public List<ManifestEntry> next()
    {
        Map<Manifest, Future<List<ManifestEntry>>> reads = new LinkedHashMap<>();
        do {
            Manifest manifest = unread.remove();
            reads.put(manifest, reader.apply(manifest.meta()));
        }
        while (hasNext() && reads.size() < PARALLEL_READS);
        reads.forEach((manifest, entries) -> add(manifest, MoreFutures.getFutureValue(entries)));

        ImmutableList.Builder<ManifestEntry> live = ImmutableList.builder();
        for (BinaryRow partition : ImmutableList.copyOf(incomplete.keySet())) {
            if (!hasNext() || partitionCodec.compare(partition, unread.element().lowestPartition()) < 0) {
                live.addAll(SnapshotFiles.fold(incomplete.remove(partition).values().stream().flatMap(List::stream)));
                complete.add(partition);
            }
        }
        return live.build();
    }

    private void add(Manifest manifest, List<ManifestEntry> entries)
    {
        Multimaps.asMap(Multimaps.index(entries, entry -> entry.bucket().partition())).forEach((partition, share) -> {
            if (complete.contains(partition)) {
                throw new TrinoException(PAIMON_BAD_METADATA, "Cannot read table %s: manifest %s holds a partition below the bounds that the manifest list records for it"
                        .formatted(tableName, manifest.meta().fileName()));
            }
            incomplete.computeIfAbsent(partition, _ -> new TreeMap<>()).put(manifest.position(), share);
        });
    }
}
