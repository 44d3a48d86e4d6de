package dev.trinopaimon.product.publictables;

import dev.trinopaimon.product.SharedCluster;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;
import io.trino.testing.MaterializedResult;
import io.trino.testing.MaterializedRow;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

import static java.util.stream.Collectors.joining;

/**
 * Selects all columns of a table. Maps travel as their entries, because Trino's client cannot decode a key that is an array.
 *
 * @param columns quoted names
 */
record PublicTable(SharedCluster cluster, String name, List<String> columns, List<Type> types)
{
    static PublicTable describe(SharedCluster cluster, String name)
    {
        MaterializedResult empty = cluster.execute("TABLE %s LIMIT 0".formatted(name));
        return new PublicTable(cluster, name, empty.getColumnNames().stream().map("\"%s\""::formatted).toList(), empty.getTypes());
    }

    List<List<Object>> select(String clauses)
    {
        String projection = IntStream.range(0, columns.size())
                .mapToObj(column -> isMap(column) ? "map_entries(%s)".formatted(columns.get(column)) : columns.get(column))
                .collect(joining(", "));
        return cluster.execute("SELECT %s FROM %s %s".formatted(projection, name, clauses)).getMaterializedRows().stream()
                .map(row -> IntStream.range(0, columns.size()).mapToObj(column -> value(row, column)).toList())
                .toList();
    }

    private Object value(MaterializedRow row, int column)
    {
        Object value = row.getField(column);
        if (value == null || !isMap(column)) {
            return value;
        }
        Map<Object, Object> map = new HashMap<>();
        ((List<?>) value).stream().map(MaterializedRow.class::cast).forEach(entry -> map.put(entry.getField(0), entry.getField(1)));
        return map;
    }

    private boolean isMap(int column)
    {
        return types.get(column) instanceof MapType;
    }
}
