package dev.trinopaimon.plugin.system;

import com.google.common.collect.Lists;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.plugin.handle.TableVersions;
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
import io.trino.spi.predicate.TupleDomain;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One report on one table, as the engine reads it. The table's access rules apply to it.
 *
 * @param catalogSession has the catalog's session properties, which that of the cursor lacks
 */
record ReportTable(SchemaTableName name, Table table, ConnectorSession catalogSession, TableReport report)
        implements SystemTable
{
    @Override
    public Distribution getDistribution()
    {
        return Distribution.SINGLE_COORDINATOR;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata()
    {
        return new ConnectorTableMetadata(name, report.columns(table));
    }

    @Override
    public RecordCursor cursor(ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> constraint, Set<Integer> requiredColumns, ConnectorSplit split, ConnectorAccessControl accessControl)
    {
        TableAccess.checkCanReadUnrestricted(accessControl, table.location(), report.revealedColumns(table), name.toString());
        Iterator<List<Object>> rows = report.rows(table, this::snapshot);
        return new InMemoryRecordSet(Lists.transform(report.columns(table), ColumnMetadata::getType), (Iterable<List<Object>>) () -> rows).cursor();
    }

    /**
     * A branch is always read at its latest snapshot.
     */
    private Optional<Snapshot> snapshot()
    {
        Optional<Snapshot> chosen = table.paths().isMain() ? TableVersions.chosenBy(catalogSession, table) : Optional.empty();
        return chosen.or(table.snapshots()::latest);
    }
}
