package dev.trinopaimon.plugin.system;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.type.Type;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A report whose columns are the same for every table.
 *
 * @param <T> what a row describes
 */
final class ListedReport<T>
        implements TableReport
{
    private final String name;
    private final Function<Table, List<DataField>> revealed;
    private final Items<T> items;
    private final Optional<Function<T, BinaryRow>> partitionOf;
    private final List<ColumnMetadata> columns;
    private final List<BiFunction<Table, T, Object>> values;

    private interface Items<T>
    {
        Iterator<T> of(Table table, Supplier<Optional<Snapshot>> snapshot);
    }

    ListedReport(String name, Function<Table, List<DataField>> revealed, Function<Table, Iterator<T>> items)
    {
        this(name, revealed, (table, _) -> items.apply(table), Optional.empty(), ImmutableList.of(), ImmutableList.of());
    }

    /**
     * For a report on the files of one snapshot.
     */
    ListedReport(String name, Function<Table, List<DataField>> revealed, BiFunction<Table, Optional<Snapshot>, Iterator<T>> items)
    {
        this(name, revealed, (table, snapshot) -> items.apply(table, snapshot.get()), Optional.empty(), ImmutableList.of(), ImmutableList.of());
    }

    private ListedReport(String name, Function<Table, List<DataField>> revealed, Items<T> items, Optional<Function<T, BinaryRow>> partitionOf, List<ColumnMetadata> columns, List<BiFunction<Table, T, Object>> values)
    {
        this.name = name;
        this.revealed = revealed;
        this.items = items;
        this.partitionOf = partitionOf;
        this.columns = columns;
        this.values = values;
    }

    /**
     * Adds a column. A value may be any kind of optional.
     */
    ListedReport<T> with(String column, Type type, BiFunction<Table, T, Object> value)
    {
        return new ListedReport<>(
                name,
                revealed,
                items,
                partitionOf,
                ImmutableList.<ColumnMetadata>builder().addAll(columns).add(new ColumnMetadata(column, type)).build(),
                ImmutableList.<BiFunction<Table, T, Object>>builder().addAll(values).add(value).build());
    }

    ListedReport<T> withPartitionValues(Function<T, BinaryRow> partition)
    {
        return new ListedReport<>(name, revealed, items, Optional.of(partition), columns, values);
    }

    @Override
    public String name()
    {
        return name;
    }

    @Override
    public List<ColumnMetadata> columns()
    {
        return columns;
    }

    @Override
    public boolean showsPartitionValues()
    {
        return partitionOf.isPresent();
    }

    @Override
    public List<DataField> revealedColumns(Table table)
    {
        return revealed.apply(table);
    }

    @Override
    public Iterator<Row> rows(Table table, Supplier<Optional<Snapshot>> snapshot)
    {
        return Iterators.transform(items.of(table, snapshot), item -> new Row(Lists.transform(values, value -> unwrap(value.apply(table, item))), partitionOf.map(partition -> partition.apply(item))));
    }

    private static Object unwrap(Object value)
    {
        return switch (value) {
            case Optional<?> optional -> optional.orElse(null);
            case OptionalLong optional -> optional.isPresent() ? (Object) optional.orElseThrow() : null;
            default -> value;
        };
    }
}
