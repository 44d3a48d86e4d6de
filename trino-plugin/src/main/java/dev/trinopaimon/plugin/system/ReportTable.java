package dev.trinopaimon.plugin.system;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.plugin.handle.TableVersions;
import dev.trinopaimon.plugin.type.SqlBlocks;
import dev.trinopaimon.plugin.type.SqlTypes;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.SqlRow;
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
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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
        return new ConnectorTableMetadata(name, columns());
    }

    @Override
    public RecordCursor cursor(ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> constraint, Set<Integer> requiredColumns, ConnectorSplit split, ConnectorAccessControl accessControl)
    {
        TableAccess.checkCanReadUnrestricted(accessControl, table.files(), report.revealedColumns(table), name.toString());
        Iterator<List<Object>> rows = Iterators.transform(report.rows(table, this::snapshot), row -> {
            List<Object> values = new ArrayList<>(row.values());
            partitionType().ifPresent(_ -> values.add(row.partition().map(this::partitionValues).orElse(null)));
            return values;
        });
        return new InMemoryRecordSet(Lists.transform(columns(), ColumnMetadata::getType), (Iterable<List<Object>>) () -> rows).cursor();
    }

    /**
     * A branch is always read at its latest snapshot.
     */
    private Optional<Snapshot> snapshot()
    {
        Optional<Snapshot> chosen = table.paths().isMain() ? TableVersions.chosenBy(catalogSession, table) : Optional.empty();
        return chosen.or(table.snapshots()::latest);
    }

    private List<ColumnMetadata> columns()
    {
        return Stream.concat(report.columns().stream(), partitionType().map(type -> new ColumnMetadata("partition_values", type)).stream()).toList();
    }

    private Optional<Type> partitionType()
    {
        return Optional.of(table.schema().partitionFields())
                .filter(fields -> report.showsPartitionValues() && !fields.isEmpty())
                .map(fields -> RowType.from(Lists.transform(fields, field -> RowType.field(CatalogNames.lowerCase(field.name()), SqlTypes.toSql(field.type())))));
    }

    private SqlRow partitionValues(BinaryRow partition)
    {
        RowCodec codec = table.semantics().partitionCodec();
        Page stored = codec.toPage(partition);
        return new SqlRow(0, IntStream.range(0, stored.getChannelCount()).mapToObj(channel -> SqlBlocks.toSql(codec.fields().get(channel).type(), stored.getBlock(channel))).toArray(Block[]::new));
    }
}
