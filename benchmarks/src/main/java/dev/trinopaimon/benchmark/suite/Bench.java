package dev.trinopaimon.benchmark.suite;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.benchmark.data.BenchmarkTable;
import dev.trinopaimon.benchmark.data.PaimonLibrary;
import dev.trinopaimon.benchmark.timing.Comparison;
import dev.trinopaimon.benchmark.timing.Report;
import dev.trinopaimon.benchmark.timing.Sample;
import dev.trinopaimon.benchmark.timing.Side;
import dev.trinopaimon.server.LocalServer;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;

import static dev.trinopaimon.benchmark.data.BenchmarkTable.TWO_COLUMN_KEY;
import static dev.trinopaimon.benchmark.data.PaimonLibrary.SCHEMA;

/**
 * What a suite works with: the running server, Paimon's library on the same warehouse, and the report.
 */
public record Bench(Settings settings, LocalServer server, Optional<SlowStore> slowStore, PaimonLibrary library, Report report)
{
    static String paimon(String table)
    {
        return "paimon.%s.%s".formatted(SCHEMA, table);
    }

    static String uncached(String table)
    {
        return "uncached.%s.%s".formatted(SCHEMA, table);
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
                .formatted(iceberg(name), table == TWO_COLUMN_KEY ? "'customer', 'id'" : "'id'", uncached(table.tableName())));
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

    /**
     * Times two cases of the same work on this connector, and notes the second's time as a multiple of the first's.
     */
    void compareCases(String first, Callable<Sample> firstWork, String second, Callable<Sample> secondWork)
            throws Exception
    {
        Map<String, Double> seconds = settings.rounds().interleave(ImmutableMap.of(first, firstWork, second, secondWork), Comparison.sameAnswers(Function.identity()));
        report.addNote(String.format(Locale.ENGLISH, "%s: %.3f s; %s: %.3f s; factor %.2f.", first, seconds.get(first), second, seconds.get(second), seconds.get(second) / seconds.get(first)));
    }
}
