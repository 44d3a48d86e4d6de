package dev.trinopaimon.plugin.system;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.maintenance.health.Verdict;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.InMemoryRecordSet;
import io.trino.spi.connector.RecordCursor;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.metrics.Distribution;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.security.AccessDeniedException;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static dev.trinopaimon.format.CatalogNames.lowerCase;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * A table of the schema {@code sys}: one report on every table that the user may see. A table that cannot be read is one row that
 * says so.
 */
record CatalogTable(String name, TableReport report, Catalog catalog)
        implements SystemTable
{
    static final String SCHEMA = "sys";
    private static final int CONCURRENT_TABLES = 16;
    private static final String DATABASE = "database_name";
    private static final String TABLE = "table_name";
    private static final String VERDICT = "verdict";

    @Override
    public Distribution getDistribution()
    {
        return Distribution.SINGLE_COORDINATOR;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata()
    {
        ImmutableList.Builder<ColumnMetadata> columns = ImmutableList.<ColumnMetadata>builder().add(new ColumnMetadata(DATABASE, VARCHAR), new ColumnMetadata(TABLE, VARCHAR)).addAll(report.columns());
        if (report.columns().stream().noneMatch(column -> column.getName().equals(VERDICT))) {
            columns.add(new ColumnMetadata("error", VARCHAR));
        }
        return new ConnectorTableMetadata(new SchemaTableName(SCHEMA, name), columns.build());
    }

    @Override
    public RecordCursor cursor(ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> constraint, Set<Integer> requiredColumns, ConnectorSplit split, ConnectorAccessControl accessControl)
    {
        List<ColumnMetadata> columns = getTableMetadata().getColumns();
        Iterable<List<Object>> rows = () -> catalog.listDatabases().stream()
                .filter(nameFilter(constraint, 0))
                .flatMap(database -> visibleTables(database, nameFilter(constraint, 1), accessControl))
                .gather(Gatherers.mapConcurrent(CONCURRENT_TABLES, table -> rowsOf(table, columns, requiredColumns, accessControl)))
                .flatMap(List::stream)
                .iterator();
        return new InMemoryRecordSet(Lists.transform(columns, ColumnMetadata::getType), rows).cursor();
    }

    private Stream<TableName> visibleTables(String database, Predicate<String> nameFilter, ConnectorAccessControl accessControl)
    {
        List<String> tables = catalog.listTables(database, nameFilter);
        Set<SchemaTableName> visible = accessControl.filterTables(null, tables.stream().map(table -> new SchemaTableName(database, table)).collect(toImmutableSet()));
        return tables.stream().filter(table -> visible.contains(new SchemaTableName(database, table))).map(table -> new TableName(database, table));
    }

    private List<List<Object>> rowsOf(TableName stored, List<ColumnMetadata> columns, Set<Integer> required, ConnectorAccessControl accessControl)
    {
        Map<String, Object> names = ImmutableMap.of(DATABASE, lowerCase(stored.database()), TABLE, lowerCase(stored.table()));
        try {
            List<List<Object>> rows = new ArrayList<>();
            catalog.loadTable(stored).ifPresent(table -> {
                TableAccess.checkCanReadUnrestricted(accessControl, table.files(), report.revealedColumns(table), name);
                report.rows(table, table.snapshots()::latest).forEachRemaining(row -> rows.add(IntStream.range(0, columns.size())
                        .mapToObj(column -> {
                            int own = column - names.size();
                            return own >= 0 && own < row.values().size() && required.contains(column) ? row.values().get(own) : names.get(columns.get(column).getName());
                        })
                        .toList()));
            });
            return rows;
        }
        catch (AccessDeniedException _) {
            return ImmutableList.of();
        }
        catch (TrinoException e) {
            Map<String, Object> values = ImmutableMap.<String, Object>builder().putAll(names).put(VERDICT, Verdict.UNREADABLE.name()).put("detail", e.getMessage()).put("error", e.getMessage()).buildOrThrow();
            return ImmutableList.of(Lists.transform(columns, column -> values.get(column.getName())));
        }
    }

    private static Predicate<String> nameFilter(TupleDomain<Integer> constraint, int column)
    {
        Domain domain = constraint.getDomain(column, VARCHAR);
        return stored -> domain.includesNullableValue(utf8Slice(lowerCase(stored)));
    }
}
