package dev.trinopaimon.format.store;

import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.Limits;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.codec.ViewJson;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.model.View;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.storage.StoredFile;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

/**
 * Keeps each view in a file of its database's directory. Paimon takes a folder for a table only if it has a schema,
 * and cleans up only inside tables, so it passes over these.
 */
public final class FileViewStore
        implements ViewStore
{
    private static final String DIRECTORY = ".$views";
    private static final String SUFFIX = ".json";

    private final Storage storage;
    private final Function<String, Location> databaseLocation;

    public FileViewStore(Storage storage, Function<String, Location> databaseLocation)
    {
        this.storage = requireNonNull(storage, "storage is null");
        this.databaseLocation = requireNonNull(databaseLocation, "databaseLocation is null");
    }

    @Override
    public List<String> list(String database)
    {
        try {
            return storage.listFileNames(directory(database)).stream()
                    .filter(name -> name.endsWith(SUFFIX) && !name.equals(SUFFIX))
                    .map(name -> name.substring(0, name.length() - SUFFIX.length()))
                    .sorted()
                    .collect(toImmutableList());
        }
        catch (IOException e) {
            throw TableErrors.storeFailure("list " + directory(database), e);
        }
    }

    @Override
    public Optional<View> load(TableName name)
    {
        try {
            return Optional.of(ViewJson.read(Json.parse(new String(read(name), UTF_8))));
        }
        catch (IOException | IllegalArgumentException | ArithmeticException e) {
            if (TableErrors.isMissingFile(e)) {
                return Optional.empty();
            }
            throw new TrinoException(PAIMON_BAD_METADATA, "Cannot read view %s: %s is unreadable: %s. Restore the file, or drop the view and create it again".formatted(name, location(name), e.getMessage()), e);
        }
    }

    @Override
    public boolean create(TableName name, View view)
    {
        try {
            return storage.publish(location(name), toBytes(view));
        }
        catch (IOException e) {
            throw TableErrors.storeFailure("create view " + name, e);
        }
    }

    @Override
    public void replace(TableName name, View view)
    {
        try {
            storage.replace(location(name), toBytes(view));
        }
        catch (IOException e) {
            throw TableErrors.storeFailure("replace view " + name, e);
        }
    }

    /**
     * Object stores cannot rename, so this copies and then deletes. A failure in between leaves both names.
     */
    @Override
    public boolean rename(TableName source, TableName target)
    {
        try {
            if (!storage.publish(location(target), read(source))) {
                return false;
            }
            storage.fileSystem().deleteFile(location(source));
            return true;
        }
        catch (IOException e) {
            throw TableErrors.storeFailure("rename view %s to %s".formatted(source, target), e);
        }
    }

    @Override
    public void drop(TableName name)
    {
        try {
            storage.fileSystem().deleteFile(location(name));
        }
        catch (IOException e) {
            throw TableErrors.storeFailure("drop view " + name, e);
        }
    }

    private byte[] read(TableName name)
            throws IOException
    {
        return StoredFile.ofView(name, storage, location(name)).readAll(Limits.MAX_JSON_BYTES);
    }

    private Location directory(String database)
    {
        return databaseLocation.apply(database).appendPath(DIRECTORY);
    }

    private Location location(TableName name)
    {
        return TablePaths.child(directory(name.database()), name.table() + SUFFIX);
    }

    private static byte[] toBytes(View view)
    {
        return ViewJson.write(view).toPrettyString().getBytes(UTF_8);
    }
}
