package dev.trinopaimon.plugin.system;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.plugin.config.CatalogFile;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.InMemoryRecordSet;
import io.trino.spi.connector.RecordCursor;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.metrics.Distribution;
import io.trino.spi.predicate.TupleDomain;

import java.util.TreeMap;

import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * {@code sys.catalog_options}.
 */
record CatalogOptionsTable(CatalogFile file, boolean enabled)
        implements SystemTable
{
    private static final ConnectorTableMetadata METADATA = new ConnectorTableMetadata(
            new SchemaTableName(CatalogTable.SCHEMA, "catalog_options"),
            ImmutableList.of(new ColumnMetadata("key", VARCHAR), new ColumnMetadata("value", VARCHAR)));

    @Override
    public Distribution getDistribution()
    {
        return Distribution.SINGLE_COORDINATOR;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata()
    {
        return METADATA;
    }

    @Override
    public RecordCursor cursor(ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> constraint)
    {
        if (!enabled) {
            throw new TrinoException(PERMISSION_DENIED, "Cannot read sys.catalog_options: the catalog property catalog-options-table.enabled is not set");
        }
        InMemoryRecordSet.Builder rows = InMemoryRecordSet.builder(METADATA);
        new TreeMap<>(file.withoutSecrets()).forEach(rows::addRow);
        return rows.build().cursor();
    }
}
