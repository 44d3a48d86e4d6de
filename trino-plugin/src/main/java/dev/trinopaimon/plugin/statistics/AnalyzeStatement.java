package dev.trinopaimon.plugin.statistics;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.inject.Inject;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.model.Analysis;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.plugin.config.QueryStamps;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.writer.WriteSupport;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.publish.Committer;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAnalyzeMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.statistics.ColumnStatisticMetadata;
import io.trino.spi.statistics.ColumnStatisticType;
import io.trino.spi.statistics.ComputedStatistics;
import io.trino.spi.statistics.TableStatisticType;
import io.trino.spi.statistics.TableStatisticsMetadata;
import io.trino.spi.type.VariableWidthType;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.Iterables.getOnlyElement;
import static io.trino.spi.StandardErrorCode.INVALID_ANALYZE_PROPERTY;
import static io.trino.spi.type.BigintType.BIGINT;
import static java.util.Objects.requireNonNull;

/**
 * {@code ANALYZE}: the engine counts, and the counts go into Paimon's statistics file.
 */
@SuppressWarnings("deprecation") // The engine still maps these kinds of statistics to the right aggregate for each type
public final class AnalyzeStatement
{
    private static final String COLUMNS = "columns";
    public static final List<PropertyMetadata<?>> PROPERTIES = ImmutableList.of(ProcedureArguments.arrayArgument(COLUMNS, "The columns to analyze, in place of all"));

    private final TableEnvironment environment;
    private final CommitHooks hooks;

    @Inject
    AnalyzeStatement(TableEnvironment environment, CommitHooks hooks)
    {
        this.environment = requireNonNull(environment, "environment is null");
        this.hooks = requireNonNull(hooks, "hooks is null");
    }

    public ConnectorAnalyzeMetadata plan(PaimonTableHandle handle, Map<String, Object> properties)
    {
        Table table = handle.table().open(environment);
        WriteSupport.checkChangeable(table);
        ImmutableSet.Builder<ColumnStatisticMetadata> wanted = ImmutableSet.builder();
        for (DataField field : chosenFields(table.semantics(), Optional.ofNullable((List<?>) properties.get(COLUMNS)))) {
            wanted.add(statistic(field, ColumnStatisticType.NUMBER_OF_DISTINCT_VALUES), statistic(field, ColumnStatisticType.NUMBER_OF_NON_NULL_VALUES));
            if (field.storageType() instanceof VariableWidthType) {
                wanted.add(statistic(field, ColumnStatisticType.TOTAL_SIZE_IN_BYTES));
            }
        }
        return new ConnectorAnalyzeMetadata(handle, new TableStatisticsMetadata(wanted.build(), ImmutableSet.of(TableStatisticType.ROW_COUNT), ImmutableList.of()));
    }

    public void finish(ConnectorSession session, PaimonTableHandle handle, Collection<ComputedStatistics> computed)
    {
        if (handle.snapshot().isEmpty()) {
            return;
        }
        Table table = handle.table().open(environment);
        Snapshot snapshot = handle.snapshot().orElseThrow();
        ComputedStatistics counts = getOnlyElement(computed);
        long rows = BIGINT.getLong(counts.getTableStatistics().get(TableStatisticType.ROW_COUNT), 0);
        Supplier<Optional<Analysis>> earlier = Suppliers.memoize(() -> snapshot.statistics().flatMap(name -> TableEstimates.readAnalysis(table.location(), name)));
        List<Analysis.Column> columns = analyzedFields(table.semantics()).stream()
                .flatMap(field -> counts.getColumnStatistics().containsKey(statistic(field, ColumnStatisticType.NUMBER_OF_NON_NULL_VALUES))
                        ? Stream.of(column(field, rows, counts))
                        : earlier.get().flatMap(analysis -> analysis.column(field.id())).stream())
                .collect(toImmutableList());
        new Committer(table, QueryStamps.stamped(hooks, session)).analyze(new Analysis(snapshot.id(), table.schema().id(), OptionalLong.of(rows), OptionalLong.of(mergedSize(table, snapshot, rows)), columns));
    }

    private static Analysis.Column column(DataField field, long rows, ComputedStatistics counts)
    {
        long values = count(counts, field, ColumnStatisticType.NUMBER_OF_NON_NULL_VALUES).orElse(0L);
        long distinct = Math.min(values, count(counts, field, ColumnStatisticType.NUMBER_OF_DISTINCT_VALUES).orElse(0L));
        OptionalLong averageLength = count(counts, field, ColumnStatisticType.TOTAL_SIZE_IN_BYTES)
                .filter(_ -> values > 0)
                .map(bytes -> OptionalLong.of(Math.ceilDiv(bytes, values)))
                .orElse(OptionalLong.empty());
        return new Analysis.Column(field.id(), field.name(), OptionalLong.of(distinct), OptionalLong.of(rows - values), averageLength);
    }

    /**
     * The share of the files' bytes that live rows take.
     */
    private static long mergedSize(Table table, Snapshot snapshot, long rows)
    {
        List<ManifestEntry> files = SnapshotFiles.liveEntries(table, snapshot, _ -> true);
        double bytes = files.stream().mapToLong(entry -> entry.file().fileSize()).sum();
        return Math.round(bytes * rows / Math.max(1, files.stream().mapToLong(entry -> entry.file().rowCount()).sum()));
    }

    private static Optional<Long> count(ComputedStatistics counts, DataField field, ColumnStatisticType type)
    {
        return Optional.ofNullable(counts.getColumnStatistics().get(statistic(field, type))).filter(block -> !block.isNull(0)).map(block -> BIGINT.getLong(block, 0));
    }

    private static ColumnStatisticMetadata statistic(DataField field, ColumnStatisticType type)
    {
        return new ColumnStatisticMetadata(CatalogNames.lowerCase(field.name()), type);
    }

    private static List<DataField> analyzedFields(TableSemantics table)
    {
        return table.schema().fields().stream().filter(field -> field.type() instanceof ScalarType).collect(toImmutableList());
    }

    private static List<DataField> chosenFields(TableSemantics table, Optional<List<?>> names)
    {
        return names.map(given -> given.stream()
                        .map(name -> CatalogNames.findOnly("Column", String.valueOf(name).strip(), analyzedFields(table), DataField::name)
                                .orElseThrow(() -> new TrinoException(INVALID_ANALYZE_PROPERTY, "Cannot analyze table %s: it has no column '%s' of a scalar type".formatted(table.name(), name))))
                        .toList())
                .orElseGet(() -> analyzedFields(table));
    }
}
