package dev.trinopaimon.format.store;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.Limits;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.storage.NamedFiles;
import dev.trinopaimon.format.storage.StoredFile;
import dev.trinopaimon.format.storage.TableLocation;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The positions that streaming readers with a {@code consumer-id} have recorded in one branch.
 */
public final class ConsumerStore
{
    private static final int READ_ATTEMPTS = 10;
    private static final Duration READ_RETRY_WAIT = Duration.ofMillis(100);

    private final NamedFiles files;

    public ConsumerStore(TableLocation table)
    {
        this.files = new NamedFiles(table.name(), table.storage(), table.paths().consumerDirectory(), "consumer-");
    }

    /**
     * The next snapshot that each consumer will read, by consumer id in order.
     */
    public Map<String, Long> nextSnapshots()
    {
        ImmutableMap.Builder<String, Long> positions = ImmutableMap.builder();
        for (String id : files.names()) {
            try {
                positions.put(id, nextSnapshot(id));
            }
            catch (IOException | RuntimeException e) {
                if (!TableErrors.isMissingFile(e)) {
                    throw TableErrors.metadataFailure(files.table(), "consumer", files.location(id), e);
                }
            }
        }
        return positions.buildOrThrow();
    }

    /**
     * The consumers that have recorded no position since the time.
     */
    public List<String> idleSince(Instant time)
    {
        ImmutableList.Builder<String> idle = ImmutableList.builder();
        for (String id : files.names()) {
            try {
                if (file(id).lastModified().isBefore(time)) {
                    idle.add(id);
                }
            }
            catch (IOException e) {
                if (!TableErrors.isMissingFile(e)) {
                    throw TableErrors.fileSystemFailure(files.table(), "read the time of", files.location(id), e);
                }
            }
        }
        return idle.build();
    }

    public List<String> ids()
    {
        return files.names();
    }

    public void reset(String id, long nextSnapshot)
    {
        try {
            files.storage().replace(files.location(id), Json.newObject().put("nextSnapshot", nextSnapshot).toPrettyString().getBytes(UTF_8));
        }
        catch (IOException e) {
            throw TableErrors.writeFailure(files.table(), files.location(id), e);
        }
    }

    public void delete(String id)
    {
        files.delete(id);
    }

    /**
     * Paimon rewrites the file in place, so it can be empty for a moment.
     */
    private long nextSnapshot(String id)
            throws IOException
    {
        byte[] content = file(id).readAll(Limits.MAX_JSON_BYTES);
        for (int attempt = 1; content.length == 0 && attempt < READ_ATTEMPTS; attempt++) {
            Uninterruptibles.sleepUninterruptibly(READ_RETRY_WAIT);
            content = file(id).readAll(Limits.MAX_JSON_BYTES);
        }
        return Json.requiredLong(Json.parse(new String(content, UTF_8)), "nextSnapshot");
    }

    private StoredFile file(String id)
    {
        return StoredFile.ofTable(files.table(), files.storage(), files.location(id));
    }
}
