package dev.trinopaimon.format;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.manifest.ManifestStore;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.options.RefusedOptions;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.path.DataPaths;
import dev.trinopaimon.format.path.PartitionNames;
import dev.trinopaimon.format.path.TablePaths;
import dev.trinopaimon.format.row.BucketHasher;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.schema.SchemaJson;
import dev.trinopaimon.format.schema.SchemaStore;
import dev.trinopaimon.format.schema.TableSchema;
import dev.trinopaimon.format.snapshot.SnapshotServer;
import dev.trinopaimon.format.snapshot.SnapshotStore;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.type.DataField;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static java.util.Objects.requireNonNull;

/**
 * One branch of a table at one schema, and the way to its files. Thread-safe.
 */
public final class Table
{
    private final TableEnvironment environment;
    private final TableName name;
    private final TablePaths paths;
    private final TableSchema schema;
    private final TableOptions options;
    private final Storage storage;
    private final SchemaStore schemas;
    // Lazy, so that a table with a bad option or key type can still be listed and dropped
    private final Supplier<RowCodec> partitionCodec;
    private final Supplier<RowCodec> keyCodec;
    private final Supplier<DataPaths> dataPaths;

    public Table(TableEnvironment environment, TableName name, TablePaths paths, TableSchema schema)
    {
        this.environment = requireNonNull(environment, "environment is null");
        this.name = requireNonNull(name, "name is null");
        this.paths = requireNonNull(paths, "paths is null");
        this.schema = requireNonNull(schema, "schema is null");
        // The option 'branch' means nothing on the branch that it names
        this.options = new TableOptions(name.toString(), Maps.filterEntries(environment.optionsInForce(schema.options()), option -> !option.equals(Map.entry(RefusedOptions.BRANCH.key(), paths.branch()))));
        this.storage = environment.storageOf(name, paths);
        this.schemas = new SchemaStore(name, storage, paths);
        this.partitionCodec = Suppliers.memoize(() -> new RowCodec(schema.partitionFields()));
        this.keyCodec = Suppliers.memoize(() -> new RowCodec(schema.keyFields()));
        this.dataPaths = Suppliers.memoize(() -> new DataPaths(paths, partitionNames(), options, id -> (id == schema.id() ? this : withSchema(schema(id))).dataPaths()));
    }

    /**
     * Opens a branch at its latest schema, or returns empty if it has none.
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
        return load(environment, name, new TablePaths(paths.root(), branch))
                .map(found -> new Table(environment.imposing(environment.services().imposedOptions(name, branch)), name, found.paths(), found.schema()));
    }

    public Table withSchema(TableSchema schema)
    {
        return new Table(environment, name, paths, schema);
    }

    public TableReference reference()
    {
        return new TableReference(name, paths.root().toString(), paths.branch(), SchemaJson.write(schema), environment.serverId(), environment.imposedOptions());
    }

    public TableName name()
    {
        return name;
    }

    public TableSchema schema()
    {
        return schema;
    }

    /**
     * The schema that a file was written with.
     */
    public TableSchema schema(long id)
    {
        return id == schema.id() ? schema : schemas.read(id);
    }

    public TableOptions options()
    {
        return options;
    }

    public TableKind kind()
    {
        int bucket = options.get(CoreOptions.BUCKET);
        if (!schema.hasPrimaryKey()) {
            return bucket > 0 ? TableKind.BUCKETED_APPEND : TableKind.UNAWARE_APPEND;
        }
        return switch (bucket) {
            case CoreOptions.POSTPONE_BUCKET -> TableKind.POSTPONE_BUCKET;
            case CoreOptions.DYNAMIC_BUCKET -> schema.primaryKeys().containsAll(schema.partitionKeys()) ? TableKind.DYNAMIC_BUCKET : TableKind.CROSS_PARTITION;
            default -> TableKind.FIXED_BUCKET;
        };
    }

    /**
     * Whether leaving level 0 means merging with the deeper levels, so that a record above level 0 includes all below it.
     */
    public boolean needsLookup()
    {
        return schema.hasPrimaryKey() && (options.get(CoreOptions.DELETION_VECTORS)
                || options.get(CoreOptions.FORCE_LOOKUP)
                || options.get(CoreOptions.CHANGELOG_PRODUCER) == ChangelogProducer.LOOKUP
                || options.get(CoreOptions.MERGE_ENGINE) == MergeEngineType.FIRST_ROW);
    }

    /**
     * Whether batch reads leave out level 0. A key then has one live record above it, so they merge nothing.
     */
    public boolean hidesLevelZero()
    {
        boolean unmergedVectors = options.get(CoreOptions.DELETION_VECTORS) && !options.get(CoreOptions.DELETION_VECTORS_MERGE_ON_READ);
        return schema.hasPrimaryKey() && (unmergedVectors || options.get(CoreOptions.MERGE_ENGINE) == MergeEngineType.FIRST_ROW);
    }

    public List<DataField> bucketKeyFields()
    {
        List<DataField> fields = fieldsListedIn(CoreOptions.BUCKET_KEY);
        return fields.isEmpty() ? schema.keyFields() : fields;
    }

    public long targetFileSize()
    {
        return options.find(FileOptions.TARGET_FILE_SIZE).orElse(schema.hasPrimaryKey() ? 128L << 20 : 256L << 20);
    }

    /**
     * The size under which a file is worth merging with others.
     */
    public long smallFileSize()
    {
        return (long) (targetFileSize() * options.get(CompactionOptions.SMALL_FILE_RATIO));
    }

    public List<DataField> fieldsListedIn(TableOption<List<String>> option)
    {
        return options.find(option, schema::fieldsNamed).orElse(ImmutableList.of());
    }

    public BucketHasher newBucketHasher()
    {
        try {
            return BucketHasher.create(options.get(CoreOptions.BUCKET_FUNCTION), bucketKeyFields());
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Invalid option '%s' of table %s: %s".formatted(CoreOptions.BUCKET_FUNCTION.key(), name, e.getMessage()), e);
        }
    }

    public RowCodec partitionCodec()
    {
        return partitionCodec.get();
    }

    /**
     * Decodes and orders the {@code minKey} and {@code maxKey} of files.
     */
    public RowCodec keyCodec()
    {
        return keyCodec.get();
    }

    public PartitionNames partitionNames()
    {
        return new PartitionNames(partitionCodec(), options, environment.zone());
    }

    public TablePaths paths()
    {
        return paths;
    }

    public DataPaths dataPaths()
    {
        return dataPaths.get();
    }

    public SchemaStore schemas()
    {
        return schemas;
    }

    public SnapshotStore snapshots()
    {
        return new SnapshotStore(this);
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
        return new ManifestStore(this, environment.manifestCache());
    }

    public TableEnvironment environment()
    {
        return environment;
    }

    public Storage storage()
    {
        return storage;
    }

    public TrinoFileSystem fileSystem()
    {
        return storage().fileSystem();
    }
}
