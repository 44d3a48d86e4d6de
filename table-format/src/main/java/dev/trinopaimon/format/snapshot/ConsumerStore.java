package dev.trinopaimon.format.snapshot;

import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.Limits;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.path.TablePaths;
import dev.trinopaimon.format.storage.StoredFile;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

/**
 * The positions that streaming readers with a {@code consumer-id} have recorded in one branch.
 */
public final class ConsumerStore
{
    private static final String PREFIX = "consumer-";

    private static final int READ_ATTEMPTS = 10;
    private static final Duration READ_RETRY_WAIT = Duration.ofMillis(100);

    private final Table table;

    public ConsumerStore(Table table)
    {
        this.table = requireNonNull(table, "table is null");
    }

    /**
     * The next snapshot that each consumer will read, by consumer id in order.
     */
    public Map<String, Long> nextSnapshots()
    {
        ImmutableMap.Builder<String, Long> positions = ImmutableMap.builder();
        for (String id : ids()) {
            try {
                positions.put(id, nextSnapshot(id));
            }
            catch (IOException | RuntimeException e) {
                if (!TableErrors.isMissingFile(e)) {
                    throw TableErrors.metadataFailure(table.name(), "consumer", location(id), e);
                }
            }
        }
        return positions.buildOrThrow();
    }

    public void deleteIdleSince(Instant time)
    {
        for (String id : ids()) {
            try {
                if (table.fileSystem().newInputFile(location(id)).lastModified().isBefore(time)) {
                    table.fileSystem().deleteFile(location(id));
                }
            }
            catch (IOException e) {
                if (!TableErrors.isMissingFile(e)) {
                    throw TableErrors.fileSystemFailure(table.name(), "expire", location(id), e);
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
        byte[] content = StoredFile.ofTable(table, location(id)).readAll(Limits.MAX_JSON_BYTES);
        for (int attempt = 1; content.length == 0 && attempt < READ_ATTEMPTS; attempt++) {
            Uninterruptibles.sleepUninterruptibly(READ_RETRY_WAIT);
            content = StoredFile.ofTable(table, location(id)).readAll(Limits.MAX_JSON_BYTES);
        }
        return Json.requiredLong(Json.parse(new String(content, UTF_8)), "nextSnapshot");
    }

    private List<String> ids()
    {
        Location directory = table.paths().consumerDirectory();
        try {
            return table.storage().listFileNames(directory).stream()
                    .filter(name -> name.startsWith(PREFIX))
                    .map(name -> name.substring(PREFIX.length()))
                    .sorted()
                    .collect(toImmutableList());
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(table.name(), "list", directory, e);
        }
    }

    private Location location(String id)
    {
        return TablePaths.child(table.paths().consumerDirectory(), PREFIX + id);
    }
}
