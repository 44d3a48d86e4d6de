package dev.trinopaimon.benchmark.suite;

import dev.trinopaimon.benchmark.data.BenchmarkTable;
import dev.trinopaimon.benchmark.data.PaimonLibrary;
import dev.trinopaimon.benchmark.timing.Comparison;
import dev.trinopaimon.benchmark.timing.Report;
import dev.trinopaimon.benchmark.timing.Sample;
import dev.trinopaimon.benchmark.timing.Side;
import dev.trinopaimon.server.LocalServer;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

import static dev.trinopaimon.benchmark.data.BenchmarkTable.TWO_COLUMN_KEY;
import static dev.trinopaimon.benchmark.data.PaimonLibrary.SCHEMA;

/**
 * What a suite works with: the running server, Paimon's library on the same warehouse, and the report.
 */
public record Bench(Settings settings, LocalServer server, PaimonLibrary library, Report report)
{
    static String paimon(String table)
    {
        return "paimon.%s.%s".formatted(SCHEMA, table);
    }

    static String iceberg(String table)
    {
        return "iceberg.%s.%s".formatted(SCHEMA, table);
    }

    List<List<String>> execute(String sql)
            throws SQLException
    {
        return server.execute(sql).rows();
    }

    Callable<Sample> timedQuery(String sql)
    {
        return () -> Sample.ofQuery(() -> execute(sql));
    }

    /**
     * The table's final rows as clean Parquet in key order, so that Iceberg prunes as well as it can.
     */
    String icebergCopy(BenchmarkTable table, String name)
            throws SQLException
    {
        execute("CREATE TABLE IF NOT EXISTS %s WITH (sorted_by = ARRAY[%s]) AS SELECT * FROM %s"
                .formatted(iceberg(name), table == TWO_COLUMN_KEY ? "'customer', 'id'" : "'id'", paimon(table.tableName())));
        return iceberg(name);
    }

    Comparison compare(String work, Map<Side, Callable<Sample>> sides)
            throws Exception
    {
        return compare(work, sides, 1);
    }

    /**
     * @param repetitions multiplies the rounds, for work too short to time well in a few
     */
    Comparison compare(String work, Map<Side, Callable<Sample>> sides, int repetitions)
            throws Exception
    {
        Comparison comparison = Comparison.measure(work, sides, settings.rounds().times(repetitions));
        report.add(comparison);
        return comparison;
    }
}
