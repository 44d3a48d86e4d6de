package dev.trinopaimon.format.store;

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

    public void deleteIdleSince(Instant time)
    {
        for (String id : files.names()) {
            try {
                if (file(id).lastModified().isBefore(time)) {
                    files.delete(id);
                }
            }
            catch (IOException e) {
                if (!TableErrors.isMissingFile(e)) {
                    throw TableErrors.fileSystemFailure(files.table(), "expire", files.location(id), e);
                }
            }
        }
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
