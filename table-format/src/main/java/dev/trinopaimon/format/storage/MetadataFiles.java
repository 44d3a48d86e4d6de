package dev.trinopaimon.format.storage;

import dev.trinopaimon.format.Limits;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.util.function.Function;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Reads a metadata file whole, and tells a store that fails from a file that is damaged.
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
        return read(table, storage, role, file, Limits.MAX_JSON_BYTES, content -> parser.apply(new String(content, UTF_8)));
    }

    public static <T> T read(TableName table, Storage storage, String role, Location file, int limit, Parser<T> parser)
    {
        try {
            return parser.parse(fetch(table, storage, file, limit));
        }
        catch (IOException | RuntimeException e) {
            throw TableErrors.metadataFailure(table, role, file, e);
        }
    }

    private static byte[] fetch(TableName table, Storage storage, Location file, int limit)
            throws IOException
    {
        try {
            return storage.readAll(file, limit);
        }
        catch (IOException e) {
            if (e instanceof Limits.FileTooLargeException || TableErrors.isMissingFile(e)) {
                throw e;
            }
            throw TableErrors.fileSystemFailure(table, "read", file, e);
        }
    }
}
