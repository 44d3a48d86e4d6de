package dev.trinopaimon.product.lake;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.server.HttpTap;
import dev.trinopaimon.server.HttpTap.Interference;
import dev.trinopaimon.server.HttpTap.Reply;
import dev.trinopaimon.server.HttpTap.Request;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.time.Duration;
import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;

abstract class RestSuite
        extends CatalogSuite
{
    private static final String COMMIT = "POST .*/commit";

    private final HttpTap tap;

    RestSuite(LakeServers servers)
    {
        super(servers, "rest", Refused.REPARTITION);
        this.tap = servers.restTap();
    }

    /**
     * The reference server moves a renamed table and goes on reporting its old path and snapshot, to Paimon's client too.
     */
    @Override
    protected void assertRenamed(String source, String target, String row)
    {
        assertThat(lake.paimon("tables", "any")).contains(target).doesNotContain(source);
    }

    @Test
    void testHistoryGoesThroughTheServer()
    {
        lake.createKeyTable("history", "");
        lake.execute("INSERT INTO history VALUES (1, 'kept', 0), (2, 'kept', 0)");
        lake.execute("INSERT INTO history VALUES (3, 'undone', 0)");
        assertThat(lake.paimon("REST record count", "history")).containsExactly("3");
        lake.execute("ALTER TABLE history EXECUTE rollback_to_snapshot(snapshot_id => 1)");
        lake.assertBothRead("history", "1|kept|0", "2|kept|0");

        lake.execute("CREATE BRANCH trial IN TABLE history");
        lake.execute("INSERT INTO history@trial VALUES (4, 'branch', 0)");
        lake.assertBothRead("history$branch_trial", "1|kept|0", "2|kept|0", "4|branch|0");
        lake.execute("ALTER BRANCH main IN TABLE history FAST FORWARD TO trial");
        lake.execute("DROP BRANCH trial IN TABLE history");
        lake.assertBothRead("history", "1|kept|0", "2|kept|0", "4|branch|0");
    }

    @Test
    void testSchemaChangesMeanWhatTheyDoInFiles()
    {
        Lake files = servers.lake("local");
        for (Lake each : ImmutableList.of(lake, files)) {
            each.execute("CREATE TABLE changed (id int, a int NOT NULL, r row(x int, y array(row(z int))), m map(int, int)) WITH (primary_key = ARRAY['id'], bucket = '1', bucket_key = 'id', write_only = 'true')");
            each.execute("INSERT INTO changed VALUES (1, 2, ROW(3, ARRAY[ROW(4)]), MAP(ARRAY[5], ARRAY[6]))");
            for (String change : ImmutableList.of(
                    "RENAME COLUMN id TO key",
                    "ALTER COLUMN a DROP NOT NULL",
                    "ADD COLUMN b varchar DEFAULT 'none' COMMENT 'new' AFTER a",
                    "ALTER COLUMN r SET DATA TYPE row(w int, y array(row(z bigint, v int)))",
                    "ALTER COLUMN m SET DATA TYPE map(int, bigint)",
                    "SET PROPERTIES write_only = DEFAULT, target_file_size = '1 mb'")) {
                each.execute("ALTER TABLE changed " + change);
            }
            each.execute("COMMENT ON TABLE changed IS 'done'");
            each.execute("COMMENT ON COLUMN changed.b IS NULL");
        }
        assertThat(lake.execute("SHOW CREATE TABLE changed").getFirst()).isEqualTo(files.execute("SHOW CREATE TABLE changed").getFirst().replace("local.local", "rest.rest"));
        assertThat(lake.execute("TABLE changed")).isEqualTo(files.execute("TABLE changed"));
        lake.assertFails("ALTER TABLE changed ALTER COLUMN r SET DATA TYPE row(y array(row(z bigint, v int)), w int)", "changed", "reorder");
    }

    @Test
    void testHeadersAndTableDefaultsOfTheCatalog()
    {
        assertThat(tap.record(Interference.NONE, () -> lake.through("rest_tenant").execute("CREATE TABLE of_tenant AS SELECT 1 AS id")))
                .anyMatch(request -> request.is(COMMIT))
                .allSatisfy(request -> assertThat(request.headers().get("X-Tenant")).containsExactly("sales"));
        assertThat(lake.execute("TABLE \"of_tenant$options\"")).contains("file.format|orc");
    }

    @Test
    void testBusyServerIsAskedAgain()
    {
        lake.execute("CREATE TABLE repeated AS SELECT 1 AS id");
        tap.record(HttpTap.first(1, "GET .*/repeated/snapshot", (_, _) -> Reply.of(503, "busy")), () -> lake.assertBothRead("repeated", "1"));
        tap.record(HttpTap.first(1, "POST .*", (_, _) -> Reply.of(429, "")), () -> lake.execute("ALTER TABLE repeated ADD COLUMN added int"));
        List<Request> requests = tap.record(HttpTap.first(1, "POST .*", (_, _) -> Reply.of(502, "")), () -> lake.assertFails("ALTER TABLE repeated ADD COLUMN refused int", "repeated", "502"));
        assertThat(requests).filteredOn(request -> request.is("POST .*")).hasSize(1);
        lake.assertBothRead("repeated", "1|null");
    }

    @Test
    void testQueriesListNothing()
    {
        lake.execute("CREATE TABLE named AS SELECT 1 AS id");
        lake.execute("CREATE VIEW named_view AS TABLE named");
        assertThat(tap.record(Interference.NONE, () -> assertThat(lake.execute("SELECT * FROM named JOIN named_view USING (id)")).containsExactly("1")))
                .isNotEmpty()
                .noneMatch(request -> request.is(".*maxResults.*"));
    }

    @Test
    void testViewCommentChangesInPlace()
    {
        lake.execute("CREATE VIEW commented AS SELECT 1 AS one");
        assertThat(tap.record(Interference.NONE, () -> lake.execute("COMMENT ON VIEW commented IS 'new'")))
                .filteredOn(request -> !request.is("GET .*"))
                .singleElement()
                .matches(request -> request.is("POST .*/views/commented"));
        assertThat(lake.execute("SHOW CREATE VIEW commented").getFirst()).contains("COMMENT 'new'");
    }

    @Test
    void testTrustStores()
    {
        Lake secure = servers.lake("rest_tls");
        secure.execute("CREATE TABLE sealed AS SELECT 1 AS id");
        secure.assertBothRead("sealed", "1");
        secure.through("rest_pem").assertBothRead("sealed", "1");
        secure.through("rest_untrusting").assertFails("TABLE sealed", "TLS", "paimon.rest.trust-store-path");
    }

    @Test
    void testDlfSignatures()
    {
        Lake signed = servers.lake("rest_dlf");
        signed.execute("CREATE TABLE signed AS SELECT 1 AS id");
        signed.assertBothRead("signed", "1");
        signed.through("rest_dlf_token_file").assertBothRead("signed", "1");
        signed.through("rest_dlf_wrong_secret").assertFails("TABLE signed", "401");
    }

    @Test
    void testEachCommitCountsOnce()
    {
        lake.execute("CREATE TABLE once (id int)");
        List<Interference> mishaps = ImmutableList.of(
                (_, _) -> Reply.of(500, ""),
                (request, server) -> {
                    server.send(request);
                    throw new IOException("The reply is lost");
                },
                (request, server) -> {
                    server.send(request);
                    return server.send(request);
                },
                (request, server) -> {
                    Thread.sleep(Duration.ofSeconds(4));
                    return server.send(request);
                });
        for (int id = 0; id < mishaps.size(); id++) {
            String insert = "INSERT INTO once VALUES " + id;
            // Only the late reply needs a short time-out
            Lake writer = id == mishaps.size() - 1 ? lake.through("rest_impatient") : lake;
            tap.record(HttpTap.first(1, COMMIT, mishaps.get(id)), () -> writer.execute(insert));
        }
        tap.record(HttpTap.first(1, COMMIT, (_, _) -> Reply.of(403, "{\"message\": \"not yours\"}")), () -> lake.assertFails("INSERT INTO once VALUES 9", "rest.once", "not yours"));
        lake.assertBothRead("once", "0", "1", "2", "3");
        assertThat(lake.execute("ALTER TABLE once EXECUTE remove_orphan_files(retention_threshold => '0s', dry_run => true)")).contains("orphan_files_count|0");
    }

    @Test
    void testFailedRegistrationKeepsTheFiles()
    {
        Lake files = servers.lake("local");
        files.execute("CREATE TABLE lent AS SELECT 1 AS id");
        Lake registering = lake.through("rest_registering");
        String register = "CALL system.register_table('rest', 'borrowed', '%s')".formatted(files.paimon("location", "lent").getFirst());

        tap.record(HttpTap.first(1, "POST .*/register", (_, _) -> Reply.of(500, "")), () -> registering.assertFails(register, "rest.borrowed", "500"));
        assertThat(lake.execute("SHOW TABLES")).doesNotContain("borrowed");
        // The reference server answers no registration, so the tap stands in for a lost reply
        Interference lostReply = HttpTap.first(1, "POST .*/register", (_, _) -> {
            throw new IOException("The reply is lost");
        });
        assertThat(tap.record(lostReply, () -> registering.assertFails(register, "rest.borrowed", "may have carried out"))).filteredOn(request -> !request.is("GET .*")).hasSize(1);
        files.assertBothRead("lent", "1");
    }

    @Test
    void testMissingTableIsNotAnEmptyOne()
    {
        lake.execute("CREATE TABLE vanishing AS SELECT 1 AS id");
        tap.record(HttpTap.first(9, "GET .*/vanishing/snapshot", (_, _) -> Reply.of(404, "{\"resourceType\": \"TABLE\"}")), () -> lake.assertFails("TABLE vanishing", "vanishing", "404"));
    }

    @Test
    void testNamesStayText()
    {
        String name = "a b+c?d=e#f%2f";
        lake.execute("CREATE TABLE \"%s\" AS SELECT 1 AS id".formatted(name));
        lake.assertBothRead(name, "1");
        List<Request> requests = tap.record(Interference.NONE, () -> lake.assertFails("TABLE \"../../../config\"", "does not exist"));
        assertThat(requests).noneMatch(request -> request.uri().contains("config"));
    }

    @Test
    void testPaimonReadsOurViews()
    {
        lake.execute("CREATE VIEW before_renaming AS SELECT 1 AS one");
        lake.execute("ALTER VIEW before_renaming RENAME TO shared_view");
        assertThat(lake.paimon("view", "shared_view")).containsExactly("SELECT 1 one");
    }
}
