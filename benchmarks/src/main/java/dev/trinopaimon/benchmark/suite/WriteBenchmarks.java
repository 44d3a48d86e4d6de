package dev.trinopaimon.benchmark.suite;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.benchmark.data.ReadQuery;
import dev.trinopaimon.benchmark.data.RowGenerator;
import dev.trinopaimon.benchmark.timing.Comparison;
import dev.trinopaimon.benchmark.timing.Sample;

import java.util.List;

import static dev.trinopaimon.benchmark.data.BenchmarkTable.COMPACTED;
import static dev.trinopaimon.benchmark.data.RowGenerator.scatteredRowsQuery;
import static dev.trinopaimon.benchmark.suite.Bench.iceberg;
import static dev.trinopaimon.benchmark.timing.Side.CONNECTOR;
import static dev.trinopaimon.benchmark.timing.Side.ICEBERG;
import static java.util.Locale.ENGLISH;

/**
 * Loads and MERGE. Paimon's library reads back what this connector wrote.
 */
record WriteBenchmarks(Bench bench)
{
    private static final String FOUR_BUCKETS = "primary_key = ARRAY['id'], bucket = '4'";
    private static final ReadQuery CHECK = ReadQuery.totals();

    void load()
            throws Exception
    {
        long rows = bench.settings().scaled(4_000_000);
        String source = "SELECT * FROM " + storeSource("load_source", scatteredRowsQuery(rows));
        String target = iceberg("load_target");
        bench.compare(String.format(ENGLISH, "load %,d rows", rows), ImmutableMap.of(
                CONNECTOR, () -> loadPaimon(FOUR_BUCKETS, source),
                ICEBERG, () -> {
                    bench.execute("DROP TABLE IF EXISTS " + target);
                    return Sample.ofWork(() -> bench.execute("CREATE TABLE %s AS %s".formatted(target, source)), () -> bench.execute(CHECK.sql(target)));
                }));
    }

    void keyLoads()
            throws Exception
    {
        String rows = scatteredRowsQuery(bench.settings().scaled(2_000_000));
        String source = storeSource("key_source", "SELECT *, CAST('%s' AS varchar) AS tenant, lower(to_hex(md5(to_big_endian_64(id)))) AS hash FROM (%s)".formatted(RowGenerator.TENANT, rows));
        String byHash = "primary_key = ARRAY['hash'], bucket = '4'";
        bench.compareCases(
                "load with the tenant last in the key",
                () -> loadPaimon("primary_key = ARRAY['hash', 'tenant'], bucket = '4'", "SELECT * FROM " + source),
                "with the tenant first",
                () -> loadPaimon("primary_key = ARRAY['tenant', 'hash'], bucket = '4'", "SELECT * FROM " + source));
        bench.compareCases(
                "load with a common end of the key",
                () -> loadPaimon(byHash, "SELECT id, price, note, hash || '%s' AS hash FROM %s".formatted(RowGenerator.LONG_PREFIX, source)),
                "with a common beginning",
                () -> loadPaimon(byHash, "SELECT id, price, note, '%s' || hash AS hash FROM %s".formatted(RowGenerator.LONG_PREFIX, source)));
    }

    void merge()
            throws Exception
    {
        String source = storeSource("merge_source", "SELECT * FROM (%s) WHERE customer %% 20 = 0".formatted(scatteredRowsQuery(bench.settings().keys())));
        String merge =
                """
                MERGE INTO %s AS t USING %s AS s ON t.id = s.id
                WHEN MATCHED THEN UPDATE SET revision = t.revision + 1, price = s.price, note = s.note
                WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.customer, s.category, s.revision, s.price, s.score, s.created, s.note)
                """;
        String target = bench.icebergCopy(COMPACTED, "merge_target");
        String cleanSnapshot = bench.server().execute("SELECT min_by(snapshot_id, committed_at) FROM " + iceberg("\"merge_target$snapshots\"")).onlyValue();

        bench.compare("MERGE 5% of the keys", ImmutableMap.of(
                CONNECTOR, () -> {
                    try (ScratchTable table = ScratchTable.copyOf(bench.settings(), COMPACTED)) {
                        return Sample.ofWork(() -> bench.execute(merge.formatted(table.sqlName(), source)), () -> bench.library().read(table.name(), CHECK));
                    }
                },
                ICEBERG, () -> {
                    bench.execute("ALTER TABLE %s EXECUTE rollback_to_snapshot(%s)".formatted(target, cleanSnapshot));
                    return Sample.ofWork(() -> bench.execute(merge.formatted(target, source)), () -> bench.execute(CHECK.sql(target)));
                }));
    }

    void largeLoads()
            throws Exception
    {
        long rows = bench.settings().scaled(60_000_000);
        loadOnce(String.format(ENGLISH, "load %,d rows into 4 buckets", rows), FOUR_BUCKETS, scatteredRowsQuery(rows));

        long partitionedRows = bench.settings().scaled(10_000_000);
        long partitions = bench.settings().scaled(2_000);
        loadOnce(
                String.format(ENGLISH, "load %,d rows into %,d partitions", partitionedRows, partitions),
                "primary_key = ARRAY['id', 'shard'], partitioned_by = ARRAY['shard'], bucket = '1'",
                "SELECT *, customer %% %s AS shard FROM (%s)".formatted(partitions, scatteredRowsQuery(partitionedRows)));
        bench.report().addNote("The large loads ran once each on a 2 GB heap. Their times include generating the rows.");
    }

    private void loadOnce(String work, String properties, String source)
            throws Exception
    {
        List<List<String>> expected = bench.execute(CHECK.sql("(" + source + ")"));
        Sample sample = loadPaimon(properties, source);
        sample.checkAnswer(work, expected);
        bench.report().add(new Comparison(work, ImmutableMap.of(CONNECTOR, sample.seconds())));
    }

    private Sample loadPaimon(String properties, String source)
            throws Exception
    {
        try (ScratchTable table = ScratchTable.reserve(bench.settings())) {
            return Sample.ofWork(
                    () -> bench.execute("CREATE TABLE %s WITH (%s) AS %s".formatted(table.sqlName(), properties, source)),
                    () -> bench.library().read(table.name(), CHECK));
        }
    }

    // Reading stored rows costs both sides less than computing them
    private String storeSource(String name, String query)
            throws Exception
    {
        bench.execute("CREATE TABLE IF NOT EXISTS %s AS %s".formatted(iceberg(name), query));
        return iceberg(name);
    }
}
