package dev.trinopaimon.format.table;

import com.google.common.collect.Maps;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.codec.SchemaJson;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.RefusedOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.storage.TableLocation;
import dev.trinopaimon.format.store.ManifestStore;
import dev.trinopaimon.format.store.SchemaStore;
import dev.trinopaimon.format.store.SnapshotStore;
import dev.trinopaimon.format.store.TableFiles;

import java.util.Map;
import java.util.Optional;

import static java.util.Objects.requireNonNull;

/**
 * One branch of a table at one schema, with its history. Code that needs less takes the {@link TableSemantics}, the {@link
 * TableLocation} or the {@link TableFiles}. Thread-safe.
 */
public final class Table
{
    private final TableEnvironment environment;
    private final TableFiles files;

    public Table(TableEnvironment environment, TableName name, TablePaths paths, TableSchema schema)
    {
        this.environment = requireNonNull(environment, "environment is null");
        // The option 'branch' means nothing on the branch that it names
        Map<String, String> options = Maps.filterEntries(environment.optionsInForce(schema.options()), option -> !option.equals(Map.entry(RefusedOptions.BRANCH.key(), paths.branch())));
        this.files = new TableFiles(
                new TableSemantics(name, schema, options, environment.zone()),
                new TableLocation(name, paths, environment.storageOf(name, paths)),
                environment.memory());
    }

    /**
     * Opens a branch at the schema in effect, or returns empty if it has none.
     */
    public static Optional<Table> load(TableEnvironment environment, TableName name, TablePaths paths)
    {
        SchemaStore schemas = new SchemaStore(name, environment.storageOf(name, paths), paths);
        return schemas.latest()
                .map(latest -> schemas.inEffect(latest, () -> new Table(environment, name, paths, latest).snapshots().schemaOfRows()))
                .map(schema -> new Table(environment, name, paths, schema));
    }

    public Optional<Table> loadBranch(String branch)
    {
        return load(environment, name(), new TablePaths(paths().root(), branch))
                .map(found -> new Table(environment.imposing(environment.services().imposedOptions(name(), branch, environment.imposedOptions())), name(), found.paths(), found.schema()));
    }

    public Table withSchema(TableSchema schema)
    {
        return new Table(environment, name(), paths(), schema);
    }

    /**
     * The same table, as if it had these options too.
     */
    public Table imposing(Map<String, String> options)
    {
        return new Table(environment.imposing(options), name(), paths(), schema());
    }

    public TableReference reference()
    {
        return new TableReference(name(), paths().root().toString(), paths().branch(), SchemaJson.write(schema()), environment.serverId(), environment.imposedOptions());
    }

    public TableFiles files()
    {
        return files;
    }

    public TableSemantics semantics()
    {
        return files.semantics();
    }

    public TableLocation location()
    {
        return files.location();
    }

    public TableName name()
    {
        return files.name();
    }

    public TableSchema schema()
    {
        return files.schema();
    }

    /**
     * The schema that a file or snapshot was written with.
     */
    public TableSchema schema(long id)
    {
        return files.schema(id);
    }

    public TableOptions options()
    {
        return files.options();
    }

    public TablePaths paths()
    {
        return location().paths();
    }

    public SchemaStore schemas()
    {
        return files.schemas();
    }

    public SnapshotStore snapshots()
    {
        return new SnapshotStore(location(), new CatalogSnapshots(this));
    }

    /**
     * Present if commits, rollbacks and new branches must go through the catalog's server.
     */
    public Optional<SnapshotServer> snapshotServer()
    {
        return environment.serverId().map(environment.services()::snapshotServer);
    }

    public ManifestStore manifests()
    {
        return new ManifestStore(files, environment.manifestCache());
    }

    public TableEnvironment environment()
    {
        return environment;
    }
}
