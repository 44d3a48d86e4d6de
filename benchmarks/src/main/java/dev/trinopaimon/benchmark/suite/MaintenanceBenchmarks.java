package dev.trinopaimon.benchmark.suite;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.benchmark.data.Range;
import dev.trinopaimon.benchmark.data.ReadQuery;
import dev.trinopaimon.benchmark.timing.Comparison;
import dev.trinopaimon.benchmark.timing.Sample;
import org.apache.paimon.data.Decimal;

import static dev.trinopaimon.benchmark.data.BenchmarkTable.APPEND_MANY_FILES;
import static dev.trinopaimon.benchmark.data.BenchmarkTable.LIGHT;
import static dev.trinopaimon.benchmark.data.Column.CUSTOMER;
import static dev.trinopaimon.benchmark.data.Column.PRICE;
import static dev.trinopaimon.benchmark.data.RowGenerator.CUSTOMERS;
import static dev.trinopaimon.benchmark.data.RowGenerator.MAX_PRICE_CENTS;
import static dev.trinopaimon.benchmark.timing.Side.CONNECTOR;
import static dev.trinopaimon.benchmark.timing.Side.LIBRARY;
import static java.util.Locale.ENGLISH;

/**
 * Compaction and clustering, each run on a fresh copy of the table.
 */
record MaintenanceBenchmarks(Bench bench)
{
    private interface Compactor
    {
        void compact(ScratchTable table)
                throws Exception;
    }

    void compaction()
            throws Exception
    {
        bench.compare("light: full compaction", ImmutableMap.of(
                CONNECTOR, () -> compactCopy(table -> bench.execute("ALTER TABLE %s EXECUTE compact".formatted(table.sqlName()))),
                LIBRARY, () -> compactCopy(table -> bench.library().compact(bench.library().table(table.name())))));
    }

    void zorder()
            throws Exception
    {
        // A tenth of the values of each of two independent columns
        ReadQuery query = ReadQuery.totals(
                new Range(CUSTOMER, CUSTOMERS / 10 * 3, CUSTOMERS / 10 * 4),
                new Range(PRICE, Decimal.fromUnscaledLong(MAX_PRICE_CENTS / 10 * 6, 12, 2), Decimal.fromUnscaledLong(MAX_PRICE_CENTS / 10 * 7, 12, 2)));
        measureSkipping("before", APPEND_MANY_FILES.tableName(), query);
        try (ScratchTable table = ScratchTable.copyOf(bench.settings(), APPEND_MANY_FILES)) {
            String cluster = "ALTER TABLE %s EXECUTE compact(order_strategy => 'zorder', order_by => ARRAY['customer', 'price'])".formatted(table.sqlName());
            bench.report().add(new Comparison("z-order by two columns (run once)", ImmutableMap.of(CONNECTOR, bench.timedQuery(cluster).call().seconds())));
            measureSkipping("after", table.name(), query);
        }
    }

    private Sample compactCopy(Compactor compactor)
            throws Exception
    {
        try (ScratchTable table = ScratchTable.copyOf(bench.settings(), LIGHT)) {
            return Sample.ofWork(() -> compactor.compact(table), () -> bench.library().read(table.name(), ReadQuery.allColumns(LIGHT)));
        }
    }

    private void measureSkipping(String when, String table, ReadQuery query)
            throws Exception
    {
        // The library's answer comes from the original table, so clustering must have kept the rows
        bench.compare("two-column filter %s z-ordering".formatted(when), ImmutableMap.of(
                CONNECTOR, bench.timedQuery(query.sql(Bench.paimon(table))),
                LIBRARY, () -> Sample.ofWork(() -> bench.library().read(table, query), () -> bench.library().read(APPEND_MANY_FILES.tableName(), query))));
        long files = bench.library().countFiles(table, ReadQuery.totals());
        long skipped = files - bench.library().countFiles(table, query);
        bench.report().addNote(String.format(ENGLISH, "File statistics rule out %s of %s files (%.0f%%) for the two-column filter %s z-ordering.", skipped, files, 100.0 * skipped / files, when));
    }
}
