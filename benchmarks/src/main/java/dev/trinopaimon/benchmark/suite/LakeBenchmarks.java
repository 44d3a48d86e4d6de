package dev.trinopaimon.benchmark.suite;

import com.google.common.collect.ImmutableList;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.trinopaimon.benchmark.timing.Sample;
import org.apache.paimon.data.BlobData;
import org.apache.paimon.data.GenericRow;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;

/**
 * Data evolution, blobs, and the health of a catalog of many tables.
 */
record LakeBenchmarks(Bench bench)
{
    private static final String EVOLVING = "row_tracking_enabled = 'true', data_evolution_enabled = 'true'";
    private static final int BLOB_BYTES = 100 << 20;

    void dataEvolution()
            throws Exception
    {
        try (ScratchTable grouped = ScratchTable.reserve(bench.settings()); ScratchTable plain = ScratchTable.reserve(bench.settings())) {
            bench.execute(
                    """
                    CREATE TABLE %s WITH (%s) AS
                    SELECT id, id %% 1000 AS customer, 0e0 AS price, BIGINT '0' AS quantity, VARCHAR '' AS status, VARCHAR '' AS note
                    FROM TABLE(system.builtin.sequence(1, %s)) AS keys(id)
                    """.formatted(grouped.sqlName(), EVOLVING, bench.settings().scaled(4_000_000)));
            // Each statement leaves its columns in files of their own
            bench.execute("UPDATE %s SET price = (id * 7919 %% 100000) / 100e0, quantity = id * 31 %% 50".formatted(grouped.sqlName()));
            bench.execute("UPDATE %s SET status = format('status %%s', id %% 5), note = to_hex(xxhash64(to_big_endian_64(id)))".formatted(grouped.sqlName()));
            bench.execute("CREATE TABLE %s AS TABLE %s".formatted(plain.sqlName(), grouped.sqlName()));

            String scan = "SELECT sum(id), sum(customer), max(price), sum(quantity), max(status), max(note) FROM ";
            bench.compareCases("all columns in plain files", bench.timedQuery(scan + plain.sqlName()), "in three column groups", bench.timedQuery(scan + grouped.sqlName()));
        }
    }

    void largeBlob()
            throws Exception
    {
        try (ScratchTable table = ScratchTable.reserve(bench.settings())) {
            bench.execute("CREATE TABLE %s (id integer, content varbinary) WITH (%s, blob_field = 'content')".formatted(table.sqlName(), EVOLVING));
            byte[] content = new byte[BLOB_BYTES];
            new Random(1).nextBytes(content);
            bench.library().insert(table.name(), GenericRow.of(1, new BlobData(content)));

            Sample sample = bench.timedQuery("SELECT length(content), crc32(content) FROM " + table.sqlName()).call();
            sample.checkAnswer("blob", ImmutableList.of(ImmutableList.of(String.valueOf(BLOB_BYTES), String.valueOf(Hashing.crc32().hashBytes(content).padToLong()))));
            bench.report().addNote(String.format(Locale.ENGLISH, "Read a blob of 100 MB on a 1 GB heap (run once): %.3f s.", sample.seconds()));
        }
    }

    void catalogHealth()
            throws Exception
    {
        bench.execute("CREATE SCHEMA IF NOT EXISTS paimon.health_model");
        bench.execute("CREATE TABLE IF NOT EXISTS paimon.health_model.t WITH (primary_key = ARRAY['id'], bucket = '4') AS SELECT id, id AS v FROM UNNEST(sequence(1, 1000)) AS keys(id)");
        bench.compareCases("sys.health of 100 tables", healthOfCopies(100), "of 1,000", healthOfCopies(1000));
    }

    /**
     * The first copy has lost its manifests.
     */
    private Callable<Sample> healthOfCopies(int count)
            throws IOException
    {
        Path schema = bench.settings().warehouse().resolve("health_%s.db".formatted(count));
        if (Files.exists(schema)) {
            MoreFiles.deleteRecursively(schema, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        Files.createDirectory(schema);
        for (int copy = 0; copy < count; copy++) {
            ScratchTable.copyFiles(schema.resolveSibling("health_model.db/t"), schema.resolve("t" + copy));
        }
        MoreFiles.deleteDirectoryContents(schema.resolve("t0/manifest"), RecursiveDeleteOption.ALLOW_INSECURE);
        return bench.timedQuery("SELECT count(DISTINCT table_name) - %s, count_if(verdict <> 'HEALTHY') FROM paimon.sys.health WHERE database_name = 'health_%<s'".formatted(count));
    }
}
