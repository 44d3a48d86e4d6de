package dev.trinopaimon.plugin.ddl;

import com.google.inject.Inject;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.table.TableReference;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.Selection;
import dev.trinopaimon.plugin.handle.TableHandles;
import dev.trinopaimon.plugin.scan.ScanMetadata;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SchemaTableName;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

/**
 * Describes tables and their columns to the engine.
 */
public final class TableDescriptions
{
    private final TableEnvironment environment;
    private volatile Opened lastOpened;

    @Inject
    public TableDescriptions(TableEnvironment environment)
    {
        this.environment = requireNonNull(environment, "environment is null");
    }

    public SchemaTableName tableName(ConnectorTableHandle handle)
    {
        TableName name = TableHandles.storedName(handle);
        return new SchemaTableName(name.database(), name.table());
    }

    public ConnectorTableMetadata tableMetadata(ConnectorTableHandle handle)
    {
        TableSemantics table = open(handle);
        return new ConnectorTableMetadata(tableName(handle), columns(table, TableHandles.described(handle).selection()), TableProperties.of(table.schema()), comment(table));
    }

    /**
     * Returns the handle, or fails if SQL cannot tell two of the table's columns apart.
     */
    public ConnectorTableHandle withUnambiguousColumns(ConnectorTableHandle handle)
    {
        Columns.visibleFields(open(handle));
        return handle;
    }

    public ColumnMetadata columnMetadata(ConnectorTableHandle handle, ColumnHandle columnHandle)
    {
        PaimonColumnHandle column = (PaimonColumnHandle) columnHandle;
        return open(handle).schema().findField(column.id())
                .filter(_ -> column.path().isEmpty())
                .map(field -> Columns.toColumn(field, environment.zone()))
                .orElseGet(() -> ScanMetadata.hidden(column));
    }

    static List<ColumnMetadata> columns(TableSemantics table)
    {
        return columns(table, new Selection.Latest());
    }

    private static List<ColumnMetadata> columns(TableSemantics table, Selection selection)
    {
        Map<String, DataField> fields = Columns.visibleFields(table);
        return Stream.concat(fields.values().stream().map(field -> Columns.toColumn(field, table.zone())), ScanMetadata.hiddenColumns(table, selection).map(ScanMetadata::hidden))
                .collect(toImmutableList());
    }

    // Flink stores an empty comment for none
    static Optional<String> comment(TableSemantics table)
    {
        return table.schema().comment().filter(comment -> !comment.isEmpty());
    }

    private TableSemantics open(ConnectorTableHandle handle)
    {
        TableReference reference = TableHandles.described(handle).table();
        // The engine asks once for each column, and parsing the schema each time would be quadratic
        Opened opened = lastOpened;
        if (opened == null || !opened.reference().equals(reference)) {
            opened = new Opened(reference, reference.open(environment).semantics());
            lastOpened = opened;
        }
        return opened.table();
    }

    private record Opened(TableReference reference, TableSemantics table) {}
}
