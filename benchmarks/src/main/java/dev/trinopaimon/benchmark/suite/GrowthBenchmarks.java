package dev.trinopaimon.benchmark.suite;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.trinopaimon.benchmark.data.BenchmarkTable;
import dev.trinopaimon.benchmark.data.ReadQuery;
import dev.trinopaimon.benchmark.timing.Comparison;
import dev.trinopaimon.benchmark.timing.Sample;
import dev.trinopaimon.server.QueryResult;
import io.airlift.units.DataSize;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URLConnection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

import static dev.trinopaimon.benchmark.data.BenchmarkTable.FIFTY_RUNS;
import static dev.trinopaimon.benchmark.data.BenchmarkTable.LIGHT;
import static dev.trinopaimon.benchmark.data.BenchmarkTable.MANY_PARTITIONS;
import static dev.trinopaimon.benchmark.data.BenchmarkTable.ONE_PARTITION;
import static dev.trinopaimon.benchmark.data.BenchmarkTable.TENFOLD_KEYS;
import static dev.trinopaimon.benchmark.data.ManyFilesGenerator.FILES_PER_PARTITION;
import static dev.trinopaimon.benchmark.data.ManyFilesGenerator.ROWS_PER_FILE;
import static dev.trinopaimon.benchmark.suite.Bench.paimon;
import static dev.trinopaimon.benchmark.timing.Side.CONNECTOR;
import static java.util.Locale.ENGLISH;

/**
 * This connector against itself on a larger table.
 */
record GrowthBenchmarks(Bench bench)
{
    private static final int SHORT_QUERY_REPETITIONS = 5;

    private record Probe(String work, String sql, List<List<String>> expected) {}

    void keys()
            throws Exception
    {
        compare("With ten times the keys, a scan", scan(LIGHT), scan(TENFOLD_KEYS), 1);
    }

    void runs()
            throws Exception
    {
        compare("With the same records in 50 runs instead of 5, a scan", scan(LIGHT), scan(FIFTY_RUNS), 1);
    }

    void planning()
            throws Exception
    {
        int partitions = MANY_PARTITIONS.partitions(bench.settings().keys());
        String among = String.format(ENGLISH, "one partition of %,d", partitions);

        // No price is negative, so statistics rule out every file and only planning is left
        String nothing = "revision = 0 AND price < 0";
        compare("Among all partitions, planning one",
                files("one partition alone: plan", ONE_PARTITION, nothing, 0),
                files(among + ": plan", MANY_PARTITIONS, nothing, 0),
                SHORT_QUERY_REPETITIONS);
        compare("Among all partitions, reading one",
                files("one partition alone: read", ONE_PARTITION, "revision = 0", FILES_PER_PARTITION),
                files(among + ": read", MANY_PARTITIONS, "revision = 0", FILES_PER_PARTITION),
                1);

        int fileCount = partitions * FILES_PER_PARTITION;
        Probe scan = files(String.format(ENGLISH, "scan %,d files on a 1 GB heap (run once)", fileCount), MANY_PARTITIONS, "true", fileCount);
        Sample sample = bench.timedQuery(scan.sql()).call();
        sample.checkAnswer(scan.work(), scan.expected());
        report(scan, sample.seconds());
    }

    private Probe scan(BenchmarkTable table)
            throws Exception
    {
        ReadQuery query = ReadQuery.groupBy();
        return new Probe(table.label() + ": group-by", query.sql(Bench.uncached(table.tableName())), bench.library().read(table.tableName(), query));
    }

    private static Probe files(String work, BenchmarkTable table, String filter, long matchingFiles)
    {
        long rows = matchingFiles * ROWS_PER_FILE;
        return new Probe(
                work,
                "SELECT count(*), coalesce(sum(id), 0) FROM %s WHERE %s".formatted(paimon(table.tableName()), filter),
                ImmutableList.of(ImmutableList.of(String.valueOf(rows), String.valueOf(rows * (ROWS_PER_FILE - 1) / 2))));
    }

    private void compare(String subject, Probe small, Probe large, int repetitions)
            throws Exception
    {
        ListMultimap<Probe, QueryResult> results = ArrayListMultimap.create();
        Map<Probe, Callable<Sample>> competitors = Maps.toMap(ImmutableList.of(small, large), probe -> () -> Sample.ofQuery(() -> {
            QueryResult result = bench.server().execute(probe.sql());
            results.put(probe, result);
            return result.rows();
        }));
        Map<Probe, Double> seconds = bench.settings().rounds().times(repetitions)
                .interleave(competitors, (probe, sample) -> sample.checkAnswer(probe.work(), probe.expected()));
        seconds.forEach(this::report);
        bench.report().addNote(String.format(
                ENGLISH,
                "%s takes %.2f times as long. Peak memory goes from %.1f to %.1f MB for the query, and from %.1f to %.1f MB for one split.",
                subject,
                seconds.get(large) / seconds.get(small),
                peakQueryBytes(results.get(small)) / 1e6,
                peakQueryBytes(results.get(large)) / 1e6,
                peakSplitBytes(results.get(small).getLast()) / 1e6,
                peakSplitBytes(results.get(large).getLast()) / 1e6));
    }

    private static long peakQueryBytes(List<QueryResult> results)
    {
        return results.stream().mapToLong(QueryResult::peakMemoryBytes).max().orElseThrow();
    }

    /**
     * Each split has a scan operator of its own, and their summary holds the greatest of their peaks.
     */
    private long peakSplitBytes(QueryResult result)
            throws IOException
    {
        URLConnection connection = bench.server().uri().resolve("/v1/query/" + result.queryId()).toURL().openConnection(Proxy.NO_PROXY);
        connection.setRequestProperty("X-Trino-User", "local");
        try (InputStream response = connection.getInputStream()) {
            return Streams.stream(new JsonMapper().readTree(response).at("/queryStats/operatorSummaries"))
                    .filter(operator -> operator.get("operatorType").asText().contains("Scan"))
                    .mapToLong(operator -> DataSize.valueOf(operator.get("peakUserMemoryReservation").asText()).toBytes())
                    .max()
                    .orElse(0);
        }
    }

    private void report(Probe probe, double seconds)
    {
        bench.report().add(new Comparison(probe.work(), ImmutableMap.of(CONNECTOR, seconds)));
    }
}
