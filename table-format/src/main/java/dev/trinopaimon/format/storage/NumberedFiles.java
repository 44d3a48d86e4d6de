package dev.trinopaimon.format.storage;

import com.google.common.primitives.Longs;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * A directory of JSON files named {@code <prefix>-<id>}, as schemas, snapshots and long-lived changelogs are kept.
 */
public record NumberedFiles(TableName table, Storage storage, Location directory, String prefix)
{
    public Location location(long id)
    {
        return directory.appendPath(prefix + "-" + id);
    }

    /**
     * Lists the ids in ascending order, ignoring files with other names.
     */
    public List<Long> ids()
    {
        try {
            return storage.listFileNames(directory).stream()
                    .filter(name -> name.startsWith(prefix + "-"))
                    .map(name -> Longs.tryParse(name.substring(prefix.length() + 1)))
                    .filter(Objects::nonNull)
                    .sorted()
                    .collect(toImmutableList());
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(table, "list", directory, e);
        }
    }

    public boolean exists(long id)
    {
        try {
            return storage.exists(location(id));
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(table, "look up", location(id), e);
        }
    }

    public <T> T read(long id, Function<String, T> parser)
    {
        return MetadataFiles.readJson(table, storage, prefix, location(id), parser);
    }

    public <T> Optional<T> find(long id, Function<String, T> parser)
    {
        try {
            return Optional.of(read(id, parser));
        }
        catch (TrinoException e) {
            if (TableErrors.isMissingFile(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    public boolean publish(long id, String json)
            throws IOException
    {
        return storage.publish(location(id), JsonChecksum.seal(json));
    }
}
