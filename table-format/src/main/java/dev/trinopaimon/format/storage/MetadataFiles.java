package dev.trinopaimon.format.storage;

import dev.trinopaimon.format.Limits;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.util.function.Function;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Reads and parses a metadata file whole.
 */
public final class MetadataFiles
{
    private MetadataFiles() {}

    public interface Parser<T>
    {
        T parse(byte[] content)
                throws IOException;
    }

    /**
     * @param role what the file is to the table, such as "snapshot"
     */
    public static <T> T readJson(TableName table, Storage storage, String role, Location file, Function<String, T> parser)
    {
        return read(table, storage, role, file, Limits.MAX_JSON_BYTES, content -> {
            String json = new String(content, UTF_8);
            T parsed = parser.apply(json);
            JsonChecksum.verify(json);
            return parsed;
        });
    }

    public static <T> T read(TableName table, Storage storage, String role, Location file, int limit, Parser<T> parser)
    {
        try {
            return parser.parse(StoredFile.ofTable(table, storage, file).readAll(limit));
        }
        catch (IOException | RuntimeException e) {
            throw TableErrors.metadataFailure(table, role, file, e);
        }
    }
}
