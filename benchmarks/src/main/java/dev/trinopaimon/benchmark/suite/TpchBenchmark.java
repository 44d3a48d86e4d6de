package dev.trinopaimon.benchmark.suite;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import dev.trinopaimon.benchmark.timing.Comparison;
import dev.trinopaimon.benchmark.timing.Sample;

import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import static dev.trinopaimon.benchmark.data.PaimonLibrary.SCHEMA;
import static dev.trinopaimon.benchmark.suite.Bench.iceberg;
import static dev.trinopaimon.benchmark.suite.Bench.paimon;
import static dev.trinopaimon.benchmark.timing.Side.CONNECTOR;
import static dev.trinopaimon.benchmark.timing.Side.ICEBERG;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The 22 queries on key tables written by this connector, against analyzed Iceberg tables.
 */
record TpchBenchmark(Bench bench)
{
    private static final int QUERIES = 22;

    private static final Map<String, String> PRIMARY_KEYS = ImmutableMap.of(
            "region", "'r_regionkey'",
            "nation", "'n_nationkey'",
            "supplier", "'s_suppkey'",
            "customer", "'c_custkey'",
            "part", "'p_partkey'",
            "partsupp", "'ps_partkey', 'ps_suppkey'",
            "orders", "'o_orderkey'",
            "lineitem", "'l_orderkey', 'l_linenumber'");

    private static final Map<String, String> UPDATES = ImmutableMap.of(
            "orders", "o_totalprice = o_totalprice + 1 WHERE mod(from_big_endian_64(xxhash64(to_big_endian_64(o_orderkey))), 20) = 0",
            "lineitem", "l_extendedprice = l_extendedprice + 1 WHERE mod(from_big_endian_64(xxhash64(to_big_endian_64(l_orderkey * 8 + l_linenumber))), 20) = 0");

    void run()
            throws Exception
    {
        for (String table : PRIMARY_KEYS.keySet()) {
            createIfMissing(table);
        }
        List<Comparison> queries = new ArrayList<>();
        for (int number = 1; number <= QUERIES; number++) {
            String sql = query(number);
            queries.add(Comparison.measure(
                    "TPC-H query " + number,
                    ImmutableMap.of(CONNECTOR, () -> time("paimon", sql), ICEBERG, () -> time("iceberg", sql)),
                    bench.settings().rounds()));
            System.err.printf("%s: %s%n", queries.getLast().work(), queries.getLast().medianSeconds());
        }
        bench.report().add(Comparison.total("TPC-H, 22 queries in total", queries));
    }

    private Sample time(String catalog, String sql)
            throws Exception
    {
        return Sample.ofQuery(() -> bench.server().execute(catalog, SCHEMA, sql).rows());
    }

    // The Iceberg table is made without this connector and named last, so it marks both as complete
    private void createIfMissing(String table)
            throws SQLException
    {
        if (!bench.execute("SHOW TABLES FROM iceberg.%s LIKE '%s'".formatted(SCHEMA, table)).isEmpty()) {
            return;
        }
        System.err.println("Generating TPC-H " + table);
        // At smaller scales the generator repeats keys of partsupp
        BigDecimal scale = bench.settings().scale().max(new BigDecimal("0.01"));
        String source = "SELECT * FROM tpch.\"sf%s\".%s".formatted(scale.toPlainString(), table);
        String unfinished = iceberg(table + "_unfinished");
        boolean updated = UPDATES.containsKey(table);

        bench.execute("DROP TABLE IF EXISTS " + paimon(table));
        bench.execute("CREATE TABLE %s WITH (primary_key = ARRAY[%s], bucket = '%s') AS %s".formatted(paimon(table), PRIMARY_KEYS.get(table), updated ? 4 : 1, source));
        bench.execute("ALTER TABLE %s EXECUTE compact".formatted(paimon(table)));
        bench.execute("CREATE OR REPLACE TABLE %s AS %s".formatted(unfinished, source));
        if (updated) {
            bench.execute("UPDATE %s SET %s".formatted(paimon(table), UPDATES.get(table)));
            bench.execute("UPDATE %s SET %s".formatted(unfinished, UPDATES.get(table)));
            bench.execute("ALTER TABLE %s EXECUTE optimize(file_size_threshold => '10GB')".formatted(unfinished));
        }
        bench.execute("ANALYZE " + paimon(table));
        bench.execute("ANALYZE " + unfinished);
        bench.execute("ALTER TABLE %s RENAME TO %s".formatted(unfinished, iceberg(table)));
    }

    // The texts come with the TPC-H generator. Query 15 defines a view, which becomes a WITH clause.
    private static String query(int number)
            throws IOException
    {
        return Resources.toString(Resources.getResource("io/trino/tpch/queries/q%s.sql".formatted(number)), UTF_8)
                .replaceFirst("CREATE OR REPLACE VIEW (\\w+) AS([^;]*);", "WITH $1 AS ($2)")
                .replace(";", "");
    }
}
