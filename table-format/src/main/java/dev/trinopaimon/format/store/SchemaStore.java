package dev.trinopaimon.format.store;

import com.google.common.base.Utf8;
import dev.trinopaimon.format.Limits;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.codec.SchemaJson;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.storage.NumberedFiles;
import dev.trinopaimon.format.storage.Storage;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;

/**
 * The schema files of one branch.
 */
public final class SchemaStore
{
    private final NumberedFiles files;
    private final Map<Long, TableSchema> loaded = new ConcurrentHashMap<>();

    public SchemaStore(TableName table, Storage storage, TablePaths paths)
    {
        this.files = new NumberedFiles(table, storage, paths.schemaDirectory(), "schema");
    }

    /**
     * Whether a directory holds a table. Opening the table reports a failure to tell; the listing of its neighbours must not.
     */
    public static boolean mayExist(TableName table, Storage storage, Location directory)
    {
        try {
            return !new SchemaStore(table, storage, TablePaths.main(directory)).ids().isEmpty();
        }
        catch (TrinoException _) {
            return true;
        }
    }

    public List<Long> ids()
    {
        return files.ids();
    }

    public TableSchema read(long id)
    {
        return loaded.computeIfAbsent(id, _ -> files.read(id, json -> {
            TableSchema schema = SchemaJson.read(json);
            checkArgument(schema.id() == id, "it holds schema %s", schema.id());
            return schema;
        }));
    }

    public Optional<TableSchema> latest()
    {
        List<Long> ids = ids();
        return ids.isEmpty() ? Optional.empty() : Optional.of(read(ids.getLast()));
    }

    /**
     * The schema with which the latest snapshot is to be read.
     * <p>
     * Replacing a table takes two files: a schema with new columns, and then a snapshot with new rows. In between, and
     * after a crash in between, the latest schema fits none of the rows. It is therefore marked as a replacement, and
     * counts only once a snapshot names it. Say schema 3 replaces schema 2: while the latest snapshot names schema 2 or an
     * earlier one, schema 2 is in effect.
     *
     * @param schemaOfRows the schema id of the latest snapshot, or empty if any schema fits
     */
    public TableSchema inEffect(TableSchema latest, Supplier<Optional<Long>> schemaOfRows)
    {
        long first = latest.replacement() ? schemaOfRows.get().orElse(latest.id()) : latest.id();
        if (first >= latest.id()) {
            return latest;
        }
        TableSchema current = read(first);
        for (long id = first + 1; id <= latest.id(); id++) {
            TableSchema next = read(id);
            if (next.replacement() ? next.sharesColumns(current) : current.id() == id - 1) {
                current = next;
            }
        }
        return current;
    }

    /**
     * The schema to publish in order to call off an unfinished replacement, for Paimon's readers too. It is itself marked,
     * in case the replacement's snapshot still arrives.
     */
    public Optional<TableSchema> findRestoration(TableSchema latest, Supplier<Optional<Long>> schemaOfRows)
    {
        return Optional.of(inEffect(latest, schemaOfRows))
                .filter(schema -> schema.id() != latest.id())
                .map(schema -> schema.renumbered(latest.id() + 1, schema.fields(), latest.highestFieldId()).asReplacement());
    }

    /**
     * Returns false if a schema with that id exists.
     */
    public boolean publish(TableSchema schema)
    {
        String json = SchemaJson.write(schema);
        try {
            Limits.checkFileSize(Utf8.encodedLength(json), Limits.MAX_JSON_BYTES);
        }
        catch (IOException e) {
            throw TableErrors.writeFailure(files.table(), files.location(schema.id()), e);
        }
        try {
            return files.publish(schema.id(), json);
        }
        catch (IOException e) {
            return learnOutcome(schema.id(), json, e);
        }
    }

    /**
     * After a failure the file may exist, or appear later. Publishing it again settles that either way.
     */
    private boolean learnOutcome(long id, String json, IOException failure)
    {
        try {
            return files.publish(id, json) || files.read(id, SchemaJson::read).equals(SchemaJson.read(json));
        }
        catch (IOException | TrinoException _) {
            throw new TrinoException(PAIMON_COMMIT_UNKNOWN, "It is unknown whether table %s got its new schema %s: %s".formatted(files.table(), files.location(id), failure.getMessage()), failure);
        }
    }
}
