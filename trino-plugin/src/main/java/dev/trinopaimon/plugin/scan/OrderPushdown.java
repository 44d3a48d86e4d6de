package dev.trinopaimon.plugin.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.inject.Inject;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.Selection;
import dev.trinopaimon.reader.merge.KeyLimit;
import dev.trinopaimon.reader.scan.TableScan;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SortItem;
import io.trino.spi.connector.TopNApplicationResult;
import io.trino.spi.expression.Variable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static java.util.Objects.requireNonNull;

/**
 * Takes over the questions that the order of keys and the list of partitions answer: a TopN by the key, and extremes or distinct
 * values.
 */
public final class OrderPushdown
{
    private static final int FIRST_RESULT_ID = -100;

    private final TableEnvironment environment;

    @Inject
    OrderPushdown(TableEnvironment environment)
    {
        this.environment = requireNonNull(environment, "environment is null");
    }

    public Optional<TopNApplicationResult<ConnectorTableHandle>> applyTopN(PaimonTableHandle handle, long count, List<SortItem> sortItems, Map<String, ColumnHandle> assignments)
    {
        if (!showsAllRowsOfItsPartitions(handle) || count < 1 || count > KeyLimit.MAX_ROWS) {
            return Optional.empty();
        }
        List<PaimonColumnHandle> keys = orderedKeys(handle.table().open(environment).semantics());
        List<ColumnHandle> sorted = Lists.transform(sortItems, item -> assignments.get(item.getName()));
        boolean descending = !sortItems.getFirst().getSortOrder().isAscending();
        if (Collections.indexOfSubList(keys, sorted) != 0 || sortItems.stream().anyMatch(item -> item.getSortOrder().isAscending() == descending)) {
            return Optional.empty();
        }
        return Optional.of(new TopNApplicationResult<>(handle.withKeyLimit(new KeyLimit((int) count, descending)), false, false));
    }

    public Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(PaimonTableHandle handle, List<AggregateFunction> aggregates, Map<String, ColumnHandle> assignments, List<List<ColumnHandle>> groupingSets)
    {
        if (!showsAllRowsOfItsPartitions(handle) || groupingSets.size() != 1 || aggregates.isEmpty() == groupingSets.getFirst().isEmpty()) {
            return Optional.empty();
        }
        Table table = handle.table().open(environment);
        List<PaimonColumnHandle> partitionColumns = table.schema().partitionFields().stream().filter(field -> KeyLimit.supports(field.type())).map(PaimonColumnHandle::of).toList();
        List<PaimonColumnHandle> distinct = Lists.transform(groupingSets.getFirst(), PaimonColumnHandle.class::cast);
        if (!TableScan.showsOnlyItsBuckets(table.files()) || !partitionColumns.containsAll(distinct)) {
            return Optional.empty();
        }
        List<PaimonColumnHandle> ordered = Stream.concat(partitionColumns.stream(), orderedKeys(table.semantics()).stream().limit(1)).toList();
        List<Selection.Extreme> extremes = new ArrayList<>();
        for (AggregateFunction aggregate : aggregates) {
            Optional<PaimonColumnHandle> column = argumentOfExtreme(aggregate).map(assignments::get).map(PaimonColumnHandle.class::cast).filter(ordered::contains);
            if (column.isEmpty()) {
                return Optional.empty();
            }
            String name = "%s_%s_%s".formatted(aggregate.getFunctionName(), column.orElseThrow().name(), extremes.size());
            DataField result = DataField.of(FIRST_RESULT_ID - extremes.size(), name, column.orElseThrow().type().withNullable(true));
            extremes.add(new Selection.Extreme(column.orElseThrow(), aggregate.getFunctionName().equals("max"), PaimonColumnHandle.of(result)));
        }
        List<PaimonColumnHandle> results = Lists.transform(extremes, Selection.Extreme::result);
        return Optional.of(new AggregationApplicationResult<>(
                handle.withSelection(new Selection.Summary(ImmutableList.copyOf(distinct), extremes)),
                Lists.transform(results, result -> new Variable(result.name(), result.sqlType())),
                Lists.transform(results, result -> new Assignment(result.name(), result, result.sqlType())),
                ImmutableMap.of(),
                false));
    }

    private static boolean showsAllRowsOfItsPartitions(PaimonTableHandle handle)
    {
        boolean merged = handle.selection() instanceof Selection.Latest || handle.selection() instanceof Selection.Past;
        return merged && !handle.givesOnlyPart() && !handle.bucketed() && handle.rowFilter().isAll();
    }

    /**
     * The leading columns by which files are sorted, as far as that is the order of SQL.
     */
    private static List<PaimonColumnHandle> orderedKeys(TableSemantics table)
    {
        return table.schema().keyFields().stream().takeWhile(field -> !field.type().nullable() && KeyLimit.supports(field.type())).map(PaimonColumnHandle::of).toList();
    }

    private static Optional<String> argumentOfExtreme(AggregateFunction aggregate)
    {
        boolean plain = aggregate.getFilter().isEmpty() && aggregate.getSortItems().isEmpty() && aggregate.getArguments().size() == 1;
        if (plain && ImmutableSet.of("min", "max").contains(aggregate.getFunctionName()) && aggregate.getArguments().getFirst() instanceof Variable variable) {
            return Optional.of(variable.getName());
        }
        return Optional.empty();
    }
}
