package dev.trinopaimon.plugin.system;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import dev.trinopaimon.format.options.RefusedOptions;
import dev.trinopaimon.maintenance.upkeep.DonePartitions;
import dev.trinopaimon.plugin.handle.MaterializedViewNames;

import java.util.Optional;
import java.util.function.Supplier;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * The reports that only the schema {@code sys} has, with the columns that Paimon gives them.
 */
final class CatalogReports
{
    private CatalogReports() {}

    static TableReport tables()
    {
        // Only a REST server knows who made and changed a table
        return new ListedReport<Supplier<Optional<FileTotals>>>("tables", _ -> ImmutableList.of(), (table, snapshot) -> Iterators.singletonIterator(Suppliers.memoize(() -> FileTotals.by(table, snapshot, _ -> "").stream().findFirst())))
                .with("table_type", VARCHAR, (table, _) -> MaterializedViewNames.isView(table.schema()) ? "materialized-view" : table.options().get(RefusedOptions.TYPE))
                .with("partitioned", BOOLEAN, (table, _) -> !table.schema().partitionKeys().isEmpty())
                .with("primary_key", BOOLEAN, (table, _) -> table.semantics().isKeyed())
                .with("owner", VARCHAR, (table, _) -> Optional.ofNullable(table.schema().options().get("owner")))
                .with("created_at", BIGINT, (table, _) -> table.schema(table.schemas().ids().getFirst()).timeMillis())
                .with("created_by", VARCHAR, (_, _) -> Optional.empty())
                .with("updated_at", BIGINT, (table, _) -> table.schema().timeMillis())
                .with("updated_by", VARCHAR, (_, _) -> Optional.empty())
                .with("record_count", BIGINT, (_, totals) -> totals.get().map(FileTotals::records).orElse(0L))
                .with("file_size_in_bytes", BIGINT, (_, totals) -> totals.get().map(FileTotals::bytes).orElse(0L))
                .with("file_count", BIGINT, (_, totals) -> totals.get().map(FileTotals::files).orElse(0L))
                .with("last_file_creation_time", BIGINT, (table, totals) -> totals.get().flatMap(found -> found.lastCreation(table.semantics())));
    }

    static TableReport partitions()
    {
        return new ListedReport<FileTotals>("partitions", table -> table.schema().partitionFields(), (table, snapshot) -> FileTotals.by(table, snapshot.filter(_ -> !table.schema().partitionKeys().isEmpty()), entry -> entry.bucket().partition()).iterator())
                .with("partition_name", VARCHAR, (table, totals) -> ReportValues.partitionName(table.semantics(), totals.newest().bucket().partition()))
                .with("record_count", BIGINT, (_, totals) -> totals.records())
                .with("file_size_in_bytes", BIGINT, (_, totals) -> totals.bytes())
                .with("file_count", BIGINT, (_, totals) -> totals.files())
                .with("last_file_creation_time", BIGINT, (table, totals) -> totals.lastCreation(table.semantics()))
                .with("done", BOOLEAN, (table, totals) -> new DonePartitions(table).isMarked(totals.newest().bucket().partition()));
    }
}
