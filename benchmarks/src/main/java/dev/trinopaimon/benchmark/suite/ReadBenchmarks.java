package dev.trinopaimon.benchmark.suite;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.benchmark.data.BenchmarkTable;
import dev.trinopaimon.benchmark.data.Range;
import dev.trinopaimon.benchmark.data.ReadQuery;
import dev.trinopaimon.benchmark.timing.Comparison;
import dev.trinopaimon.benchmark.timing.Sample;
import dev.trinopaimon.benchmark.timing.Side;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

import static dev.trinopaimon.benchmark.data.BenchmarkTable.LIGHT;
import static dev.trinopaimon.benchmark.data.Column.CREATED;
import static dev.trinopaimon.benchmark.data.Column.ID;
import static dev.trinopaimon.benchmark.data.RowGenerator.created;
import static dev.trinopaimon.benchmark.suite.Bench.paimon;
import static dev.trinopaimon.benchmark.timing.Side.CONNECTOR;
import static dev.trinopaimon.benchmark.timing.Side.ICEBERG;
import static dev.trinopaimon.benchmark.timing.Side.LIBRARY;

/**
 * Queries on tables written by Paimon's library. The Iceberg copy is made through this
 * connector, so it is the library's answer that proves the rows right.
 */
record ReadBenchmarks(Bench bench)
{
    private static final int SHORT_QUERY_REPETITIONS = 5;

    void aggregation()
            throws Exception
    {
        compare(LIGHT, "group-by", ReadQuery.groupBy(), 1);
    }

    void light()
            throws Exception
    {
        long keys = bench.settings().keys();
        Range onePercent = new Range(CREATED, created(keys / 2), created(keys / 2 + keys / 100));
        List<Comparison> comparisons = ImmutableList.of(
                compare(LIGHT, "group-by", ReadQuery.groupBy(), 1),
                compare(LIGHT, "all columns", ReadQuery.allColumns(LIGHT), 1),
                compare(LIGHT, "1% by a non-key column in key order", ReadQuery.totals(onePercent), 1));
        bench.report().addGeometricMeans("light", comparisons);
    }

    void scans(List<BenchmarkTable> tables)
            throws Exception
    {
        for (BenchmarkTable table : tables) {
            compare(table, "group-by", ReadQuery.groupBy(), 1);
            compare(table, "all columns", ReadQuery.allColumns(table), 1);
        }
    }

    void lookups()
            throws Exception
    {
        long keys = bench.settings().keys();
        long key = keys / 2;
        compare(LIGHT, "point lookup", ReadQuery.totals(new Range(ID, key, key)), SHORT_QUERY_REPETITIONS);
        compare(LIGHT, "1% key range", ReadQuery.totals(new Range(ID, key, key + keys / 100)), SHORT_QUERY_REPETITIONS);
    }

    void groupBys(List<BenchmarkTable> tables)
            throws Exception
    {
        for (BenchmarkTable table : tables) {
            compare(table, "group-by", ReadQuery.groupBy(), 1);
        }
    }

    void betweenCommits()
            throws Exception
    {
        ReadQuery query = ReadQuery.groupBy();
        try (ScratchTable table = ScratchTable.copyOf(bench.settings(), LIGHT)) {
            bench.compare("light: group-by, each after a commit of 0.1%", ImmutableMap.of(
                    CONNECTOR, () -> {
                        bench.library().repeatSomeChanges(table.name(), LIGHT, bench.settings().keys());
                        return bench.timedQuery(query.sql(table.sqlName())).call();
                    },
                    Side.UNCACHED, bench.timedQuery(query.sql(Bench.uncached(table.name()))),
                    ICEBERG, bench.timedQuery(query.sql(bench.icebergCopy(LIGHT, LIGHT.tableName())))));
        }
    }

    private Comparison compare(BenchmarkTable table, String work, ReadQuery query, int repetitions)
            throws Exception
    {
        String name = table.tableName();
        Map<Side, Callable<Sample>> sides = new EnumMap<>(Side.class);
        sides.put(CONNECTOR, bench.timedQuery(query.sql(paimon(name))));
        sides.put(Side.UNCACHED, bench.timedQuery(query.sql(Bench.uncached(name))));
        sides.put(ICEBERG, bench.timedQuery(query.sql(bench.icebergCopy(table, name))));
        if (bench.settings().readsWithLibrary()) {
            sides.put(LIBRARY, () -> Sample.ofQuery(() -> bench.library().read(name, query)));
        }
        return bench.compare(table.label() + ": " + work, sides, repetitions);
    }
}
