package dev.trinopaimon.benchmark.suite;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.trinopaimon.benchmark.data.BenchmarkTable;
import dev.trinopaimon.benchmark.data.PaimonLibrary;
import dev.trinopaimon.benchmark.data.RowGenerator;
import dev.trinopaimon.benchmark.timing.Comparison;
import dev.trinopaimon.benchmark.timing.Sample;
import dev.trinopaimon.benchmark.timing.Side;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;

/**
 * Statements on a store where each request takes time. The table is as a streaming job leaves it, and Iceberg has one file a day.
 */
record RemoteBenchmark(Bench bench, SlowStore store)
{
    private static final String NAME = BenchmarkTable.STREAMED.tableName();
    private static final String GROUP_BY = "SELECT category, count(*), sum(price), max(score) FROM %%s %s GROUP BY category";

    void run()
            throws Exception
    {
        createTables();
        long key = BenchmarkTable.STREAMED.keys(bench.settings().keys()) / 2;
        String oneKey = "day = %s AND id = %s".formatted(RowGenerator.day(key), key);
        bench.report().addGeometricMeans("remote", ImmutableList.of(
                compare("group-by, whole table", GROUP_BY.formatted("")),
                compare("group-by, one day", GROUP_BY.formatted("WHERE day = 7")),
                compare("one key", "SELECT * FROM %s WHERE " + oneKey),
                compare("LIMIT 10", "SELECT * FROM %s LIMIT 10"),
                compare("one-row INSERT", "INSERT INTO %s (day, id, revision) VALUES (0, -1, 0)"),
                compare("one-key UPDATE", "UPDATE %s SET revision = revision + 1 WHERE " + oneKey)));
    }

    private void createTables()
            throws IOException, SQLException
    {
        Path warehouse = bench.settings().warehouse();
        Path directory = warehouse.resolve(PaimonLibrary.SCHEMA + ".db").resolve(NAME);
        store.upload(warehouse, directory, Side.CONNECTOR);
        store.upload(warehouse, directory, Side.UNCACHED);
        bench.execute("CREATE SCHEMA %s.%s".formatted(SlowStore.CATALOGS.get(Side.ICEBERG), PaimonLibrary.SCHEMA));
        bench.execute("CREATE TABLE %s WITH (location = '%s', partitioning = ARRAY['day'], sorted_by = ARRAY['id']) AS TABLE %s"
                .formatted(table(Side.ICEBERG), store.location(Side.ICEBERG), Bench.uncached(NAME)));
    }

    private Comparison compare(String work, String statement)
            throws Exception
    {
        Map<Side, Integer> requests = new EnumMap<>(Side.class);
        Comparison comparison = bench.compare("remote: " + work, Maps.toMap(SlowStore.CATALOGS.keySet(), side -> () -> {
            FutureTask<Sample> run = new FutureTask<>(() -> Sample.ofQuery(() -> answer(statement.formatted(table(side)))));
            requests.put(side, store.countRequests(run));
            return run.get();
        }), 2);
        bench.report().addNote("Requests in the last round of %s: %s".formatted(work, requests));
        return comparison;
    }

    // Any rows are right for a LIMIT, so only their number is compared
    private List<List<String>> answer(String sql)
            throws SQLException
    {
        List<List<String>> rows = bench.execute(sql);
        return sql.contains("LIMIT") ? ImmutableList.of(ImmutableList.of(String.valueOf(rows.size()))) : rows;
    }

    private static String table(Side side)
    {
        return "%s.%s.%s".formatted(SlowStore.CATALOGS.get(side), PaimonLibrary.SCHEMA, NAME);
    }
}
