package dev.trinopaimon.server;

import com.google.common.collect.ImmutableList;
import io.trino.client.Column;
import io.trino.client.QueryStatusInfo;
import io.trino.client.StatementClient;

import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

/**
 * The rows that a statement returned, as text, and how many it changed.
 */
public record QueryResult(String queryId, List<String> columns, List<List<String>> rows, OptionalLong updateCount, long peakMemoryBytes)
{
    public QueryResult
    {
        columns = ImmutableList.copyOf(columns);
        rows = ImmutableList.copyOf(rows);
    }

    static QueryResult of(StatementClient client)
            throws SQLException
    {
        ImmutableList.Builder<List<String>> rows = ImmutableList.builder();
        while (client.isRunning()) {
            for (List<Object> row : client.currentRows()) {
                rows.add(row.stream().map(value -> Objects.toString(value, "NULL")).toList());
            }
            client.advance();
        }
        QueryStatusInfo status = client.finalStatusInfo();
        if (status.getError() != null) {
            throw new SQLException("Query failed: " + status.getError().getMessage(), "", status.getError().getErrorCode(), status.getError().getFailureInfo().toException());
        }
        List<Column> columns = requireNonNullElse(status.getColumns(), ImmutableList.of());
        return new QueryResult(status.getId(), columns.stream().map(Column::getName).toList(), rows.build(), status.getUpdateCount(), status.getStats().getPeakMemoryBytes());
    }

    public String onlyValue()
    {
        if (rows.size() != 1 || columns.size() != 1) {
            throw new IllegalStateException("Expected a single value:\n" + toText());
        }
        return rows.getFirst().getFirst();
    }

    public String toText()
    {
        if (updateCount.isPresent()) {
            return updateCount.orElseThrow() + " rows";
        }
        if (columns.isEmpty()) {
            return "Done";
        }
        int[] widths = IntStream.range(0, columns.size())
                .map(column -> Stream.concat(Stream.of(columns), rows.stream()).mapToInt(row -> row.get(column).length()).max().orElseThrow())
                .toArray();
        String rule = IntStream.of(widths).mapToObj("-"::repeat).collect(joining("-+-"));
        return Stream.concat(Stream.of(align(columns, widths), rule), rows.stream().map(row -> align(row, widths)))
                .collect(joining("\n"));
    }

    private static String align(List<String> cells, int[] widths)
    {
        return IntStream.range(0, cells.size())
                .mapToObj(column -> cells.get(column) + " ".repeat(widths[column] - cells.get(column).length()))
                .collect(joining(" | "))
                .stripTrailing();
    }
}
