package dev.trinopaimon.format.store;

import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.storage.MetadataFiles;
import dev.trinopaimon.format.storage.Storage;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The file for which schedulers wait, beside a tag or in a partition's folder. Paimon parses it when it writes it again.
 */
public record SuccessFile(TableName table, Storage storage, Location location)
{
    private static final String CREATED = "creationTime";
    private static final String MODIFIED = "modificationTime";

    public Optional<Instant> lastWritten()
    {
        return time(MODIFIED).map(Instant::ofEpochMilli);
    }

    public void write()
            throws IOException
    {
        long now = System.currentTimeMillis();
        storage.replace(location, Json.newObject().put(CREATED, time(CREATED).orElse(now)).put(MODIFIED, now).toPrettyString().getBytes(UTF_8));
    }

    private Optional<Long> time(String key)
    {
        try {
            return Optional.of(MetadataFiles.readJson(table, storage, "success file", location, text -> Json.requiredLong(Json.parse(text), key)));
        }
        catch (TrinoException e) {
            // Hadoop's jobs leave an empty one
            if (TableErrors.isMissingFile(e) || e.getErrorCode().equals(PAIMON_BAD_METADATA.toErrorCode())) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
