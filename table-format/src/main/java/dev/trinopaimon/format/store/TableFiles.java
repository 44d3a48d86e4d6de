package dev.trinopaimon.format.store;

import com.google.common.base.Suppliers;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.memory.NodeMemory;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.ColumnFileOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.row.TypeWidening;
import dev.trinopaimon.format.semantics.Structure;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.storage.TableLocation;
import dev.trinopaimon.format.type.DataField;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

import static java.util.Objects.requireNonNull;

/**
 * What it takes to read and write a table's data and index files: their meaning, their place, and the schemas that wrote them. It
 * knows no snapshot and no catalog. Thread-safe.
 */
public final class TableFiles
{
    private final TableSemantics semantics;
    private final TableLocation location;
    private final SchemaStore schemas;
    private final StoredKeys keys;
    private final NodeMemory memory;
    private final Map<Long, Optional<List<String>>> impliedColumns = new ConcurrentHashMap<>();

    private final Supplier<DataPaths> dataPaths = Suppliers.memoize(this::createDataPaths);

    public TableFiles(TableSemantics semantics, TableLocation location, NodeMemory memory)
    {
        this.semantics = requireNonNull(semantics, "semantics is null");
        this.location = requireNonNull(location, "location is null");
        this.schemas = new SchemaStore(location.name(), location.storage(), location.paths());
        this.keys = new StoredKeys(semantics.name(), semantics.schema(), this::schema);
        this.memory = requireNonNull(memory, "memory is null");
    }

    public TableSemantics semantics()
    {
        return semantics;
    }

    public TableLocation location()
    {
        return location;
    }

    public TableName name()
    {
        return semantics.name();
    }

    public TableOptions options()
    {
        return semantics.options();
    }

    public TableSchema schema()
    {
        return semantics.schema();
    }

    /**
     * The schema that a file was written with.
     */
    public TableSchema schema(long id)
    {
        return id == schema().id() ? schema() : schemas.read(id);
    }

    public SchemaStore schemas()
    {
        return schemas;
    }

    /**
     * Whether a file holds a column of the schema that it was written with.
     */
    public boolean holds(DataFileMeta file, DataField column)
    {
        return storedNames(file).map(names -> names.contains(column.name())).orElse(true);
    }

    /**
     * The names of a file's columns in the order of its statistics. Empty if they are all those of its schema.
     */
    public Optional<List<String>> statisticsNames(DataFileMeta file)
    {
        return file.valueStatsColumns().or(() -> storedNames(file));
    }

    public TableFiles under(TableSchema other)
    {
        return new TableFiles(semantics.under(other), location, memory);
    }

    public StoredKeys keys()
    {
        return keys;
    }

    /**
     * Whether a schema encodes partitions as the table's schema does.
     */
    public boolean hasCurrentPartitions(long schemaId)
    {
        return schemaId == schema().id()
                || schema().partitionKeys().isEmpty()
                || TypeWidening.isSameEncoding(schema(schemaId).partitionFields(), semantics.partitionCodec().fields());
    }

    public DataPaths dataPaths()
    {
        return dataPaths.get();
    }

    /**
     * The budget of the node that works on the files.
     */
    public NodeMemory memory()
    {
        return memory;
    }

    private DataPaths createDataPaths()
    {
        return new DataPaths(location.paths(), semantics.partitionNames(), options(), id -> (id == schema().id() ? this : under(schema(id))).dataPaths());
    }

    private Optional<List<String>> storedNames(DataFileMeta file)
    {
        if (file.writeColumns().isPresent() || semantics.structure() != Structure.COLUMN_FILES) {
            return file.writeColumns();
        }
        return impliedColumns.computeIfAbsent(file.schemaId(), id -> Optional.of(semantics.under(schema(id)))
                .filter(then -> then.options().get(ColumnFileOptions.IMPLIED_WRITE_COLUMNS))
                .map(then -> then.schema().fields().stream().filter(field -> !then.hasDedicatedFiles(field)).map(DataField::name).toList()));
    }
}
