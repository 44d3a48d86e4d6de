package dev.trinopaimon.product.lake;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import dev.trinopaimon.catalogs.testing.LoopbackCertificate;
import dev.trinopaimon.catalogs.testing.Postgres;
import dev.trinopaimon.server.BuildOutput;
import dev.trinopaimon.server.HttpTap;
import dev.trinopaimon.server.LocalServer;
import dev.trinopaimon.server.Minio;
import dev.trinopaimon.server.ServerLayout;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * The built zip in a real server, against real stores and metastores, with the files of {@code etc-catalog/}.
 */
final class TestRealLakes
{
    private static final List<String> SECRETS = ImmutableList.of(Minio.SECRET_KEY, Postgres.PASSWORD, JavaServices.REST_TOKEN, LakeServers.DLF_SECRET, LoopbackCertificate.PASSWORD, LakeServers.WRONG_SECRET, Azurite.KEY);

    @TempDir
    private static Path directory;

    private static LakeServers all;

    @BeforeAll
    static void start()
            throws Exception
    {
        all = new LakeServers(directory);
        all.start();
    }

    @AfterAll
    static void stop()
            throws Exception
    {
        try (LakeServers _ = all) {
            if (all.trino() != null) {
                assertThat(Files.readString(all.trino().logFile())).as("the log of all these tests").doesNotContain(ImmutableList.copyOf(Iterables.concat(SECRETS, all.issuedSecrets())));
            }
        }
    }

    @Test
    void testEveryCatalogFileIsLoaded()
            throws IOException
    {
        try (Stream<Path> files = Files.list(BuildOutput.projectRoot().resolve("etc-catalog"))) {
            for (Path file : files.toList()) {
                String catalog = MoreFiles.getNameWithoutExtension(file).replace('-', '_');
                assertThat(all.lake(catalog).execute("SHOW CATALOGS")).contains(catalog, "gcs");
            }
        }
    }

    @Test
    void testSecretsStayOutOfErrorsAndPlans()
    {
        for (String catalog : ImmutableList.of("rest", "s3", "jdbc_s3")) {
            Lake lake = all.lake(catalog);
            lake.execute("CREATE TABLE guarded AS SELECT 1 AS id");
            for (String sql : ImmutableList.of("EXPLAIN ANALYZE VERBOSE INSERT INTO guarded TABLE guarded", "SHOW CREATE TABLE guarded", "TABLE \"guarded$options\"", "TABLE \"guarded$files\"")) {
                assertThat(lake.execute(sql).toString()).doesNotContain(SECRETS);
            }
            assertHidesSecrets(lake.through(catalog + "_wrong_secret"), "Cannot");
        }
        Lake rest = all.lake("rest");
        all.restTap().record(
                (request, _) -> HttpTap.Reply.of(500, "{\"message\": \"bad header %s\"}".formatted(request.headers().get("Authorization"))),
                () -> assertHidesSecrets(rest, "bad header"));
    }

    @Test
    void testCatalogFileOfFlink()
    {
        Lake lake = all.lake("from_flink");
        lake.execute("CREATE TABLE defaulted WITH (snapshot_time_retained = '2h') AS SELECT 1 AS id");
        assertThat(lake.execute("SELECT key, value FROM \"defaulted$options\"")).contains("file.format|orc", "snapshot.time-retained|2h");
        lake.assertBothRead("defaulted", "1");
        assertThat(lake.execute("TABLE sys.catalog_options")).contains("table-default.file.format|orc");
        lake.through("local").assertFails("TABLE sys.catalog_options", "catalog-options-table.enabled");
    }

    @Test
    void testAzure()
            throws IOException
    {
        Lake lake = all.lake("azure");
        Azurite azure = all.azurite();
        lake.createKeyTable("visits", "");
        lake.execute("INSERT INTO visits VALUES (1, 'Oslo', 10), (2, 'Lima', 20)");
        // The retry meets the snapshot of its own first attempt
        HttpTap.Interference lostReply = HttpTap.first(1, "PUT .*snapshot-2", HttpTap.afterCarryingOut((_, _) -> HttpTap.Reply.of(500, "")));
        assertThat(azure.record(lostReply, () -> lake.execute("UPDATE visits SET visits = visits + 1 WHERE id = 1")))
                .filteredOn(request -> request.is("PUT .*snapshot-2"))
                .hasSize(2)
                .allMatch(request -> request.header("If-None-Match").equals(Optional.of("*")));
        lake.execute("ALTER TABLE visits EXECUTE compact");
        lake.execute("ALTER TABLE visits EXECUTE expire_snapshots(retention_threshold => '0s', retain_last => 1)");
        assertThat(lake.execute("ALTER TABLE visits EXECUTE remove_orphan_files(retention_threshold => '0s')")).contains("orphan_files_count|0");
        azure.download();
        lake.assertBothRead("visits", "1|Oslo|11", "2|Lima|20");

        lake.execute("DROP TABLE visits");
        assertThat(azure.names()).noneMatch(name -> name.contains("visits"));
    }

    @Test
    void testCoordinatorAndTwoWorkersOnS3LoadNoHadoop(@TempDir Path cluster)
            throws Exception
    {
        Lake single = all.lake("jdbc_s3");
        ServerLayout layout = ServerLayout.create(cluster.resolve("coordinator"));
        layout.addCatalog("jdbc_s3", all.properties("jdbc_s3"));
        layout.addCatalog("rest_data_tokens", all.properties("rest_data_tokens"));
        int port = LocalServer.findFreePort(LocalServer.ANY_PORT);
        URI uri = URI.create("http://127.0.0.1:" + port);
        ServerLayout first = layout.addWorker(cluster.resolve("first"), uri);
        ServerLayout second = layout.addWorker(cluster.resolve("second"), uri);
        List<String> options = ImmutableList.<String>builder().addAll(LakeServers.TRINO_OPTIONS).add("-Xlog:class+load:file=classes.log::filecount=0").build();
        List<Future<LocalServer>> nodes;
        try (ExecutorService executor = Executors.newCachedThreadPool()) {
            nodes = executor.invokeAll(ImmutableList.of(
                    () -> LocalServer.start(layout, port, options, () -> {}),
                    () -> LocalServer.start(first, LocalServer.ANY_PORT, options, () -> {}),
                    () -> LocalServer.start(second, LocalServer.ANY_PORT, options, () -> {})));
        }
        try (LocalServer coordinator = nodes.get(0).get(); LocalServer _ = nodes.get(1).get(); LocalServer _ = nodes.get(2).get()) {
            Lake lake = new Lake(coordinator, "jdbc_s3", "jdbc_s3", single.paimon());
            assertEventually(io.airlift.units.Duration.valueOf("2m"), () -> assertThat(lake.execute("SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'")).containsExactly("3"));
            lake.execute("CREATE TABLE spread WITH (primary_key = ARRAY['id'], bucket = '8') AS SELECT CAST(k AS int) id, format('city %s', k) city, BIGINT '1' visits FROM UNNEST(sequence(0, 24)) AS keys(k)");
            lake.paimon("upsert", "spread", "0|Oslo|7");
            lake.execute("MERGE INTO spread USING UNNEST(sequence(0, 24)) AS keys(k) ON id = k WHEN MATCHED AND id > 2 THEN DELETE WHEN MATCHED THEN UPDATE SET visits = visits + 1");
            lake.execute("ALTER TABLE spread EXECUTE compact");
            lake.execute("ALTER TABLE spread EXECUTE expire_snapshots(retention_threshold => '0s', retain_last => 1)");
            lake.assertBothRead("spread", "0|Oslo|8", "1|city 1|2", "2|city 2|2");

            Lake keyless = new Lake(coordinator, "rest_data_tokens", "rest_data_tokens", single.paimon());
            keyless.execute("CREATE SCHEMA IF NOT EXISTS rest_data_tokens");
            keyless.execute("CREATE TABLE spread WITH (primary_key = ARRAY['id'], bucket = '8') AS TABLE jdbc_s3.jdbc_s3.spread");
            assertThat(keyless.execute("TABLE spread")).isEqualTo(lake.execute("TABLE spread"));
        }
        for (String node : ImmutableList.of("coordinator", "first", "second")) {
            List<String> classes = Files.readAllLines(cluster.resolve(node).resolve("classes.log"));
            assertThat(classes).as(node).noneMatch(line -> line.contains(" org.apache.hadoop."));
            assertThat(classes.stream().anyMatch(line -> line.contains(".ParquetFileWriter "))).as("%s wrote files", node).isEqualTo(!node.equals("coordinator"));
        }
    }

    private static void assertHidesSecrets(Lake lake, String message)
    {
        assertThatThrownBy(() -> lake.execute("TABLE guarded"))
                .hasMessageContaining(message)
                .satisfies(failure -> assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain(SECRETS));
    }

    @Nested
    final class FileSystemOnS3
            extends S3Suite
    {
        FileSystemOnS3()
        {
            super(all);
        }
    }

    @Nested
    final class FileSystemOnHdfs
            extends CatalogSuite
    {
        FileSystemOnHdfs()
        {
            super(all, "hdfs");
        }
    }

    @Nested
    final class HiveOnHdfs
            extends HiveSuite
    {
        HiveOnHdfs()
        {
            super(all);
        }
    }

    @Nested
    final class HiveOnHdfsWithKerberos
            extends CatalogSuite
    {
        HiveOnHdfsWithKerberos()
        {
            super(all, "hive_hdfs_kerberos");
        }
    }

    @Nested
    final class HiveOnS3
            extends CatalogSuite
    {
        HiveOnS3()
        {
            super(all, "hive_s3", Refused.REPARTITION);
        }

        @Test
        void testWaitsForPaimonsLock()
                throws Exception
        {
            assertWaitsForPaimonsLock();
        }

        @Test
        void testPaimonDropsOnlyTheTableThatTookAName()
        {
            lake.execute("CREATE TABLE live AS SELECT 1 AS id");
            lake.execute("CREATE TABLE incoming AS SELECT 2 AS id");
            lake.execute("ALTER TABLE live RENAME TO backup");
            lake.execute("ALTER TABLE incoming RENAME TO live");
            lake.assertBothRead("live", "2");
            lake.paimon("drop", "live");
            lake.assertBothRead("backup", "1");
        }
    }

    @Nested
    final class JdbcOnS3
            extends JdbcSuite
    {
        JdbcOnS3()
        {
            super(all);
        }
    }

    @Nested
    final class JdbcOnOss
            extends CatalogSuite
    {
        JdbcOnOss()
        {
            super(all, "jdbc_oss", Refused.RENAME, Refused.REPARTITION);
        }

        @Test
        void testWritesNeedTheLock()
        {
            lake.execute("CREATE TABLE unlocked (id int)");
            lake.through("jdbc_oss_unlocked").assertFails("INSERT INTO unlocked VALUES 1", "no conditional put", "lock.enabled=true");
        }
    }

    @Nested
    final class Rest
            extends RestSuite
    {
        Rest()
        {
            super(all);
        }
    }

    @Nested
    final class DataTokensOnS3
            extends DataTokenSuite
    {
        DataTokensOnS3()
        {
            super(all);
        }
    }

    @Nested
    final class RulesOfARestCatalog
            extends QueryAuthSuite
    {
        RulesOfARestCatalog()
        {
            super(all);
        }
    }
}
