package dev.trinopaimon.format.store;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheStats;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.row.BinaryRow;
import io.trino.cache.CacheUtils;
import io.trino.cache.EvictableCacheBuilder;
import io.trino.filesystem.Location;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Decoded manifests, manifest lists and index manifests within a size bound. Their names hold a UUID and their content
 * never changes, so no entry goes stale.
 */
public final class ManifestCache
{
    private static final int PARTITION_OVERHEAD = 100;
    private static final int FILE_OVERHEAD = 600;
    private static final int DELETION_VECTOR_SIZE = 200;

    private final Cache<Key, List<?>> cache;

    private sealed interface Key {}

    private record Whole(Location manifest)
            implements Key {}

    private record Partitions(Location manifest)
            implements Key {}

    private record Share(Location manifest, BinaryRow partition)
            implements Key {}

    public ManifestCache(long maxSizeInBytes)
    {
        this.cache = EvictableCacheBuilder.newBuilder()
                .maximumWeight(maxSizeInBytes)
                .weigher((Key _, List<?> values) -> Ints.saturatedCast(values.stream().mapToLong(ManifestCache::sizeInBytes).sum()))
                .shareNothingWhenDisabled()
                .recordStats()
                .build();
    }

    public CacheStats stats()
    {
        return cache.stats();
    }

    <T> List<T> get(Location manifest, Supplier<List<T>> loader)
    {
        return load(new Whole(manifest), loader);
    }

    /**
     * Keeps the entries of the chosen partitions apart, so that they stay cached when their manifest is too large to.
     */
    List<ManifestEntry> get(Location manifest, Predicate<BinaryRow> filter, Supplier<List<ManifestEntry>> loader)
    {
        Supplier<List<ManifestEntry>> whole = Suppliers.memoize(() -> get(manifest, loader));
        Supplier<ListMultimap<BinaryRow, ManifestEntry>> byPartition = Suppliers.memoize(() -> Multimaps.index(whole.get(), entry -> entry.bucket().partition()));
        List<BinaryRow> partitions = load(new Partitions(manifest), () -> ImmutableList.copyOf(byPartition.get().keySet()));
        List<BinaryRow> chosen = partitions.stream().filter(filter).collect(toImmutableList());
        if (chosen.size() == partitions.size()) {
            return whole.get();
        }
        return chosen.stream()
                .flatMap(partition -> load(new Share(manifest, partition), () -> byPartition.get().get(partition)).stream())
                .collect(toImmutableList());
    }

    @SuppressWarnings("unchecked") // Each kind of key has one kind of value
    private <T> List<T> load(Key key, Supplier<List<T>> loader)
    {
        try {
            return (List<T>) CacheUtils.uncheckedCacheGet(cache, key, loader::get);
        }
        catch (UncheckedExecutionException e) {
            Throwables.throwIfUnchecked(e.getCause());
            throw e;
        }
    }

    private static long sizeInBytes(Object value)
    {
        return switch (value) {
            case ManifestEntry entry -> entry.file().estimatedSizeInBytes();
            case ManifestFileMeta manifest -> FILE_OVERHEAD + 2L * manifest.partitionStats().maxValues().sizeInBytes();
            case IndexManifestEntry entry -> FILE_OVERHEAD + (long) DELETION_VECTOR_SIZE * entry.file().deletionVectors().size();
            case BinaryRow partition -> PARTITION_OVERHEAD + partition.sizeInBytes();
            default -> throw new IllegalArgumentException("Not a record of a manifest: " + value);
        };
    }
}
