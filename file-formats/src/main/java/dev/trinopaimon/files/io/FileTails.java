package dev.trinopaimon.files.io;

import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.storage.Locations;
import dev.trinopaimon.format.storage.Pending;
import dev.trinopaimon.format.storage.StoredFile;
import dev.trinopaimon.format.storage.TableLocation;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

import static java.util.Objects.requireNonNull;

/**
 * Fetches what a reader needs first of each data file: a small file whole, and of a large remote one its last bytes. For a remote
 * store, the requests for files that are about to be opened can be sent ahead. It serves one read.
 */
public final class FileTails
{
    // Up to these sizes, one request costs less than separate ones for footer, indexes and columns
    private static final long SMALL_LOCAL_FILE_BYTES = 512 << 10;
    private static final long SMALL_REMOTE_FILE_BYTES = 2 << 20;
    private static final int FOOTER_BYTES = 64 << 10;
    private static final int MAX_FILES_AHEAD = 32;
    private static final long MAX_BYTES_AHEAD = 16 << 20;

    private final FileCache cache;
    private final Optional<Long> smallFileBytes;
    private final Map<FileCache.Tail, Pending<byte[]>> ahead = new ConcurrentHashMap<>();

    /**
     * @param smallFileBytes the size up to which a file is fetched whole, in place of the default for its store
     */
    public FileTails(FileCache cache, Optional<Long> smallFileBytes)
    {
        this.cache = requireNonNull(cache, "cache is null");
        this.smallFileBytes = requireNonNull(smallFileBytes, "smallFileBytes is null");
    }

    public void prefetch(TableLocation table, Location file, long size, ReadMetrics metrics)
    {
        if (Locations.isLocal(file) || ahead.size() >= MAX_FILES_AHEAD || retainedBytes() >= MAX_BYTES_AHEAD) {
            return;
        }
        tail(table, file, size).filter(tail -> !cache.has(tail)).ifPresent(tail -> ahead.computeIfAbsent(tail, _ -> Pending.start(file, () -> fetch(table, tail, metrics))));
    }

    /**
     * The bytes that were requested ahead and are not yet taken.
     */
    public long retainedBytes()
    {
        return ahead.keySet().stream().mapToLong(FileCache.Tail::length).sum();
    }

    Optional<FileCache.Tail> tail(TableLocation table, Location file, long size)
    {
        boolean local = Locations.isLocal(file);
        if (size <= smallFileBytes.orElse(local ? SMALL_LOCAL_FILE_BYTES : SMALL_REMOTE_FILE_BYTES)) {
            return Optional.of(new FileCache.Tail(table.name(), file, size, (int) size));
        }
        return local ? Optional.empty() : Optional.of(new FileCache.Tail(table.name(), file, size, (int) Math.min(size, FOOTER_BYTES)));
    }

    byte[] take(TableLocation table, FileCache.Tail tail, ReadMetrics metrics)
    {
        if (Locations.isLocal(tail.file())) {
            return fetch(table, tail, metrics);
        }
        Optional<Pending<byte[]>> requested = Optional.ofNullable(ahead.remove(tail));
        return cache.get(tail, () -> requested.map(Pending::get).orElseGet(() -> fetch(table, tail, metrics)));
    }

    private static byte[] fetch(TableLocation table, FileCache.Tail tail, ReadMetrics metrics)
    {
        byte[] bytes = new byte[tail.length()];
        long start = System.nanoTime();
        try (StoredFile file = StoredFile.ofTable(table, tail.file())) {
            file.readRange(tail.fileSize(), tail.fileSize() - bytes.length, bytes, 0, bytes.length);
        }
        catch (IOException e) {
            throw TableErrors.dataFailure(table.name(), "data file", tail.file(), e);
        }
        metrics.add(ReadCounter.BYTES_READ, bytes.length);
        metrics.add(ReadCounter.READ_NANOS, System.nanoTime() - start);
        return bytes;
    }
}
