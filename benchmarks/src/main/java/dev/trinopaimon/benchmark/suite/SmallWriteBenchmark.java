package dev.trinopaimon.benchmark.suite;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.benchmark.timing.Sample;

import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;

/**
 * Statements that change one row, on tables of two sizes. This connector loads and compacts the tables, and keeps them for the next run.
 */
record SmallWriteBenchmark(Bench bench)
{
    private static final Map<String, String> KINDS = ImmutableMap.of(
            "fixed_bucket", "primary_key = ARRAY['id'], bucket = '4'",
            "dynamic_bucket", "primary_key = ARRAY['id']",
            "cross_partition", "primary_key = ARRAY['id'], partitioned_by = ARRAY['shard']",
            "deletion_vectors", "primary_key = ARRAY['id'], bucket = '4', deletion_vectors_enabled = 'true'",
            "lookup_changelog", "primary_key = ARRAY['id'], bucket = '4', changelog_producer = 'lookup'",
            "append", "deletion_vectors_enabled = 'true'");

    void run()
            throws Exception
    {
        long fewKeys = bench.settings().scaled(800_000);
        long manyKeys = fewKeys * 10;
        for (Map.Entry<String, String> kind : KINDS.entrySet()) {
            String small = load(kind.getKey(), kind.getValue(), fewKeys);
            String large = load(kind.getKey(), kind.getValue(), manyKeys);
            String label = String.format(Locale.ENGLISH, "%s of %,d keys", kind.getKey().replace('_', ' '), fewKeys);
            bench.compareCases("INSERT, " + label, insert(small), "ten times the keys", insert(large));
            bench.compareCases("UPDATE, " + label, update(small, fewKeys), "ten times the keys", update(large, manyKeys));
        }
    }

    private String load(String kind, String properties, long keys)
            throws SQLException
    {
        String table = Bench.paimon("writes_%s_%s".formatted(kind, keys));
        bench.execute("CREATE TABLE IF NOT EXISTS %s WITH (%s) AS SELECT id, id %% 4 AS shard, id * 7 %% 1000 AS amount FROM TABLE(sequence(1, %s)) AS keys (id)".formatted(table, properties, keys));
        // A load leaves its rows in level 0, which the first compaction on write would have to rewrite once
        bench.execute("ALTER TABLE %s EXECUTE compact".formatted(table));
        return table;
    }

    // The key is one that no earlier run has inserted
    private Callable<Sample> insert(String table)
    {
        return () -> bench.timedQuery("INSERT INTO %s VALUES (%s, 0, 0)".formatted(table, System.currentTimeMillis())).call();
    }

    private Callable<Sample> update(String table, long keys)
    {
        SplittableRandom random = new SplittableRandom(keys);
        return () -> bench.timedQuery("UPDATE %s SET amount = amount + 1 WHERE id = %s".formatted(table, 1 + random.nextLong(keys))).call();
    }
}
