package dev.trinopaimon.files.io;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheStats;
import dev.trinopaimon.format.TableName;
import io.trino.filesystem.Location;

import java.util.Optional;
import java.util.function.Supplier;

/**
 * The ends of a remote store's data files, within a size bound: a small file whole, and of a larger one the part with its footer.
 * The names of data files hold a UUID and their content never changes, so no entry goes stale.
 */
public final class FileCache
{
    public static final FileCache NONE = new FileCache(0);

    private final Cache<Tail, byte[]> cache;

    /**
 * The last {@code length} bytes of a file. An entry serves only the table that was allowed to fetch it.
 */
    record Tail(TableName table, Location file, long fileSize, int length) {}

    public FileCache(long maxSizeInBytes)
    {
        this.cache = CacheBuilder.newBuilder().concurrencyLevel(1).maximumWeight(maxSizeInBytes).weigher((Tail tail, byte[] _) -> tail.length() + 1).recordStats().build();
    }

    public CacheStats stats()
    {
        return cache.stats();
    }

    boolean has(Tail tail)
    {
        return cache.asMap().containsKey(tail);
    }

    byte[] get(Tail tail, Supplier<byte[]> fetch)
    {
        return Optional.ofNullable(cache.getIfPresent(tail)).orElseGet(() -> {
            byte[] bytes = fetch.get();
            cache.put(tail, bytes);
            return bytes;
        });
    }
}
