package dev.trinopaimon.plugin.ddl;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.IcebergOptions;
import dev.trinopaimon.format.schema.OptionChanges;
import dev.trinopaimon.format.schema.SchemaEditor;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.maintenance.iceberg.IcebergMirror;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.TableHandles;
import dev.trinopaimon.plugin.handle.TableVersions;
import dev.trinopaimon.reader.evolution.NarrowedValues;
import dev.trinopaimon.reader.evolution.RuleChanges;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ColumnPosition;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.type.Type;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.Objects.requireNonNull;

/**
 * ALTER, COMMENT ON and DROP TABLE. A change that loses the race for the next schema id is applied again to the winner's schema.
 */
public final class TableStatements
{
    private static final int MAX_ATTEMPTS = 100;

    private final Catalog catalog;
    private final ZoneId zone;

    @Inject
    public TableStatements(Catalog catalog, TableEnvironment environment)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.zone = environment.zone();
    }

    public void dropTable(ConnectorTableHandle table)
    {
        TableRemoval.drop(catalog, table);
    }

    public void renameTable(ConnectorTableHandle table, SchemaTableName target)
    {
        CatalogNames.checkNewTable(target.getTableName());
        String database = catalog.findDatabase(target.getSchemaName()).orElseThrow(() -> new SchemaNotFoundException(target.getSchemaName()));
        TableName renamed = new TableName(database, target.getTableName());
        catalog.renameTable(TableHandles.storedName(table), renamed);
        // Iceberg's manifests hold whole paths
        Optional<Table> before = table instanceof PaimonTableHandle readable ? Optional.of(readable.table().open(catalog.environment())) : Optional.empty();
        if (before.filter(old -> IcebergOptions.isMirrored(old.options())).isPresent()) {
            IcebergMirror.remove(before.orElseThrow());
            catalog.loadTable(renamed).ifPresent(IcebergMirror::update);
        }
    }

    public void setProperties(ConnectorTableHandle table, Map<String, Optional<Object>> properties)
    {
        alter(table, editor -> {
            TableSchema schema = editor.table().schema();
            ImmutableMap.of(TableProperties.PRIMARY_KEY, schema.primaryKeys(), TableProperties.PARTITIONED_BY, schema.partitionKeys()).forEach((property, columns) -> {
                if (properties.containsKey(property) && !TableProperties.columns(property, properties.get(property), schema.fields()).equals(columns)) {
                    throw new TrinoException(INVALID_TABLE_PROPERTY, "Cannot alter table %s: property '%s' cannot change".formatted(editor.table().name(), property));
                }
            });
            editor.setOptions(TableProperties.apply(properties, schema.options(), schema.fields()));
            Table after = editor.table().withSchema(editor.build());
            OptionChanges.check(editor.table(), after.semantics());
            checkRowsStay(editor.table(), after, INVALID_TABLE_PROPERTY);
        });
    }

    public void setTableComment(ConnectorTableHandle table, Optional<String> comment)
    {
        alter(table, editor -> editor.setComment(comment));
    }

    public void setColumnComment(ConnectorTableHandle table, ColumnHandle column, Optional<String> comment)
    {
        alter(table, editor -> editor.setComment(name(column), comment));
    }

    public void addColumn(ConnectorSession session, ConnectorTableHandle table, ColumnMetadata column, ColumnPosition position)
    {
        if (!column.isNullable()) {
            // Not even in an empty table, to which a writer may still commit files of the older schema
            throw new TrinoException(NOT_SUPPORTED, "This connector does not support adding not null columns");
        }
        DataField field = Columns.toField(session, column, zone);
        alter(table, editor -> editor.add(ImmutableList.of(), field, columns -> switch (position) {
            case ColumnPosition.First _ -> 0;
            case ColumnPosition.After after -> editor.indexOf(columns, after.columnName()) + 1;
            case ColumnPosition.Last _ -> lastPosition(editor.table().semantics());
        }));
    }

    public void addField(ConnectorTableHandle table, List<String> parentPath, String name, Type type, boolean ignoreExisting)
    {
        try {
            alter(table, editor -> editor.add(parentPath, Columns.toField(name, type), List::size));
        }
        catch (TrinoException e) {
            if (!ignoreExisting || !e.getErrorCode().equals(StandardErrorCode.COLUMN_ALREADY_EXISTS.toErrorCode())) {
                throw e;
            }
        }
    }

    public void dropField(ConnectorTableHandle table, ColumnHandle column, List<String> pathInColumn)
    {
        alter(table, editor -> editor.drop(ImmutableList.<String>builder().add(name(column)).addAll(pathInColumn).build()));
    }

    public void renameColumn(ConnectorTableHandle table, ColumnHandle column, String newName)
    {
        renameField(table, ImmutableList.of(name(column)), newName);
    }

    public void renameField(ConnectorTableHandle table, List<String> path, String newName)
    {
        alter(table, editor -> editor.rename(path, newName));
    }

    public void setColumnType(ConnectorTableHandle table, ColumnHandle column, Type type)
    {
        setFieldType(table, ImmutableList.of(name(column)), type);
    }

    public void setFieldType(ConnectorTableHandle table, List<String> path, Type type)
    {
        alter(table, editor -> {
            editor.retype(path, field -> TypeChange.apply(editor, field, type));
            Table after = editor.table().withSchema(editor.build());
            TypeChange.checkOlderFiles(editor.table(), after);
            checkRowsStay(editor.table(), after, NOT_SUPPORTED);
            if (!TypeChange.acceptsLoss(after.semantics())) {
                after.snapshots().latest().flatMap(snapshot -> NarrowedValues.findMisfit(editor.table(), after.semantics(), snapshot)).ifPresent(misfit -> {
                    throw TableErrors.unsupported(after.name(), "alter", "cannot change the type of a column: %s. Replace such values, compact, and try again".formatted(misfit));
                });
            }
        });
    }

    public void setDefaultValue(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, String literal)
    {
        alter(table, editor -> editor.setDefault(name(column), field -> ColumnDefaults.fromLiteral(field, literal, session.getTimeZoneKey().getZoneId(), zone)));
    }

    public void dropDefaultValue(ConnectorTableHandle table, ColumnHandle column)
    {
        alter(table, editor -> editor.setDefault(name(column), _ -> Optional.empty()));
    }

    public void dropNotNull(ConnectorTableHandle table, ColumnHandle column)
    {
        alter(table, editor -> editor.dropNotNull(name(column)));
    }

    private void alter(ConnectorTableHandle handle, Consumer<SchemaEditor> change)
    {
        TableName name = TableHandles.storedName(handle);
        String branch = handle instanceof PaimonTableHandle table ? table.table().branch() : TableName.MAIN_BRANCH;
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            Table main = catalog.loadForChange(name).orElseThrow(() -> new TableNotFoundException(new SchemaTableName(name.database(), name.table())));
            Table before = branch.equals(TableName.MAIN_BRANCH) ? main : TableVersions.branch(main, branch);
            if (before.schema().version() > TableSchema.CURRENT_VERSION) {
                throw TableErrors.unsupported(name, "alter", "its schema has the unknown version " + before.schema().version());
            }
            SchemaEditor editor = new SchemaEditor(before);
            change.accept(editor);
            Table after = before.withSchema(editor.build());
            Definitions.checkChange(before, after);
            if (catalog.alterBranch(before, after.schema())) {
                IcebergMirror.update(after);
                return;
            }
        }
        throw new TrinoException(TRANSACTION_CONFLICT, "Cannot alter table %s: other changes of its schema came first %s times".formatted(name, MAX_ATTEMPTS));
    }

    private static void checkRowsStay(Table before, Table after, StandardErrorCode code)
    {
        before.snapshots().latest().flatMap(snapshot -> RuleChanges.findObstacle(before, after, snapshot)).ifPresent(obstacle -> {
            throw new TrinoException(code, "Cannot alter table %s: %s".formatted(before.name(), obstacle));
        });
    }

    private static int lastPosition(TableSemantics table)
    {
        List<DataField> columns = table.schema().fields();
        if (!table.options().get(CoreOptions.ADD_COLUMN_BEFORE_PARTITION)) {
            return columns.size();
        }
        return table.schema().partitionFields().stream().mapToInt(columns::indexOf).min().orElse(columns.size());
    }

    private static String name(ColumnHandle column)
    {
        return ((PaimonColumnHandle) column).name();
    }
}
