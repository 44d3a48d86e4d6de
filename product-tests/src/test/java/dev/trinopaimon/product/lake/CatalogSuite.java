package dev.trinopaimon.product.lake;

import com.google.common.collect.ImmutableList;
import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What every catalog must do on every store, in turn with Paimon's own client.
 */
abstract class CatalogSuite
{
    private static final int COMMITS_PER_WRITER = 3;

    protected final LakeServers servers;
    protected final Lake lake;
    private final List<Refused> refused;

    /**
     * What some catalogs or stores cannot do in one step.
     */
    enum Refused
    {
        RENAME,
        REPARTITION,
    }

    CatalogSuite(LakeServers servers, String catalog, Refused... refused)
    {
        this.refused = ImmutableList.copyOf(refused);
        this.servers = servers;
        this.lake = servers.lake(catalog);
    }

    protected List<String> commitAsRival(String table, int id)
    {
        return lake.paimon("upsert", table, id + "|rival|0");
    }

    @Test
    void testMainJob()
    {
        lake.execute("CREATE TABLE visits (id int, city varchar, visits bigint) WITH (primary_key = ARRAY['id', 'city'], partitioned_by = ARRAY['city'], bucket = '2')");
        lake.execute("INSERT INTO visits VALUES (1, 'Oslo', 10), (2, 'Oslo', 20), (3, '北京 a/b', 30)");
        lake.paimon("upsert", "visits", "1|Oslo|11", "4|Lima|40");
        lake.execute(
                """
                MERGE INTO visits AS t USING (VALUES (1, 100), (2, 0), (3, 1), (5, 50)) AS s (id, visits) ON t.id = s.id
                WHEN MATCHED AND s.visits = 0 THEN DELETE
                WHEN MATCHED THEN UPDATE SET visits = t.visits + s.visits
                WHEN NOT MATCHED THEN INSERT VALUES (s.id, 'Lima', s.visits)
                """);
        String[] rows = {"1|Oslo|111", "3|北京 a/b|31", "4|Lima|40", "5|Lima|50"};
        lake.assertBothRead("visits", rows);

        lake.execute("ALTER TABLE visits EXECUTE compact");
        lake.execute("ALTER TABLE visits EXECUTE expire_snapshots(retention_threshold => '0s', retain_last => 1)");
        assertThat(lake.paimon("snapshots", "visits")).containsExactly("1");
        assertThat(lake.execute("ALTER TABLE visits EXECUTE remove_orphan_files(retention_threshold => '0s')")).contains("orphan_files_count|0");
        lake.assertBothRead("visits", rows);
    }

    @Test
    void testConcurrentCommits()
            throws Exception
    {
        lake.paimon("create", "racing", "bucket=-1", "commit.max-retries=100", "commit.max-retry-wait=200ms");
        List<String> expected = new ArrayList<>();
        List<Callable<List<String>>> writers = new ArrayList<>();
        for (String writer : ImmutableList.of("trino 1", "trino 2", "rival")) {
            IntStream.range(0, COMMITS_PER_WRITER).forEach(commit -> expected.add("%s|%s|0".formatted(commit, writer)));
            writers.add(() -> IntStream.range(0, COMMITS_PER_WRITER)
                    .mapToObj(commit -> writer.equals("rival")
                            ? commitAsRival("racing", commit)
                            : lake.execute("INSERT INTO racing VALUES (%s, '%s', 0)".formatted(commit, writer)))
                    .toList()
                    .getLast());
        }
        try (ExecutorService executor = Executors.newCachedThreadPool()) {
            for (Future<List<String>> writer : executor.invokeAll(writers)) {
                writer.get();
            }
        }
        lake.assertBothRead("racing", expected.toArray(String[]::new));
    }

    @Test
    void testLifeOfASchema()
    {
        Lake own = lake.inSchema(lake.schema() + "_life");
        own.execute("CREATE SCHEMA " + own.schema());
        assertThat(own.paimon("databases", "any")).contains(own.schema());
        assertThat(own.execute("SHOW TABLES")).isEmpty();

        own.assertFails("CREATE TABLE t AS SELECT 1 / (k - 20) AS n FROM UNNEST(sequence(0, 24)) AS keys(k)", "Division by zero");
        own.execute("CREATE TABLE t WITH (primary_key = ARRAY['id']) AS SELECT 1 id, VARCHAR 'Oslo' city");
        own.assertFails("CREATE TABLE t (id int)", "already exists");
        own.execute("ALTER TABLE t ADD COLUMN visits bigint FIRST");
        own.execute("ALTER TABLE t DROP COLUMN city");
        own.paimon("add column", "t", "note");
        own.assertBothRead("t", "null|1|null");

        own.execute("CREATE VIEW v AS SELECT id FROM t");
        own.execute("CREATE OR REPLACE VIEW v AS SELECT id + 1 AS next FROM t");
        assertThat(own.execute("TABLE v")).containsExactly("2");
        assertThat(own.execute("SHOW TABLES")).containsExactly("t", "v");
        assertThat(own.paimon("tables", "any")).containsExactly("t");

        own.assertFails("DROP SCHEMA " + own.schema(), "non-empty");
        own.execute("DROP TABLE t");
        assertThat(own.paimon("tables", "any")).isEmpty();
        own.execute("CREATE TABLE t (other int)");
        own.assertBothRead("t");
        own.execute("DROP SCHEMA %s CASCADE".formatted(own.schema()));
        assertThat(own.paimon("databases", "any")).doesNotContain(own.schema());
    }

    @Test
    void testReplaceAndRename()
    {
        lake.execute("CREATE TABLE first AS SELECT 1 AS n");
        lake.execute("ALTER TABLE first EXECUTE create_tag(name => 'old')");
        lake.execute("CREATE OR REPLACE TABLE first WITH (primary_key = ARRAY['k'], bucket = '1') AS SELECT 'a' AS k, n + 1 AS m FROM first");
        lake.assertBothRead("first", "a|2");
        assertThat(lake.execute("SELECT n FROM first FOR VERSION AS OF 'old'")).containsExactly("1");
        lake.execute("CREATE OR REPLACE TABLE first AS SELECT * FROM first FOR VERSION AS OF 1");
        lake.execute("ALTER TABLE first EXECUTE drop_tag(name => 'old')");

        String replacement = "CREATE OR REPLACE TABLE first WITH (partitioned_by = ARRAY['text']) AS SELECT VARCHAR '1' AS text";
        if (!refused.contains(Refused.REPARTITION)) {
            lake.execute(replacement);
            assertThat(lake.paimon("columns", "first")).containsExactly("text STRING");
        }
        else {
            lake.assertFails(replacement, "first", "drop the table first");
        }
        lake.assertBothRead("first", "1");

        if (!refused.contains(Refused.RENAME)) {
            lake.execute("ALTER TABLE first RENAME TO second");
            assertRenamed("first", "second", "1");
        }
        else {
            lake.assertFails("ALTER TABLE first RENAME TO second", "first", "object store");
            lake.assertBothRead("first", "1");
        }
    }

    protected void assertRenamed(String source, String target, String row)
    {
        lake.execute("CREATE TABLE %s AS SELECT 2 AS n".formatted(source));
        lake.assertBothRead(target, row);
        lake.assertBothRead(source, "2");
    }

    /**
     * For the catalogs that have a lock, and a variant that soon stops waiting for it.
     */
    protected void assertWaitsForPaimonsLock()
            throws Exception
    {
        lake.createKeyTable("locked", "");
        lake.paimon("lock", "locked");
        try (ExecutorService executor = Executors.newSingleThreadExecutor()) {
            Future<List<String>> waiting;
            try {
                waiting = executor.submit(() -> lake.execute("ALTER TABLE locked SET PROPERTIES write_only = 'true'"));
                lake.through(lake.catalog() + "_impatient").assertFails("INSERT INTO locked VALUES (1, 'refused', 0)", "locked", "lock-acquire-timeout");
                assertThat(waiting).isNotDone();
            }
            finally {
                lake.paimon("unlock", "locked");
            }
            waiting.get();
        }
        assertThat(lake.execute("ALTER TABLE locked EXECUTE remove_orphan_files(retention_threshold => '0s', dry_run => true)")).contains("orphan_files_count|0");
        lake.execute("INSERT INTO locked VALUES (2, 'after', 0)");
        lake.paimon("upsert", "locked", "3|after|0");
        lake.assertBothRead("locked", "2|after|0", "3|after|0");
    }
}
