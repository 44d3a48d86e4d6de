package dev.trinopaimon.product.lake;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.trinopaimon.product.view.DbtRun;
import dev.trinopaimon.server.HttpTap;
import dev.trinopaimon.server.HttpTap.Interference;
import dev.trinopaimon.server.HttpTap.Reply;
import dev.trinopaimon.server.HttpTap.Request;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

import static org.assertj.core.api.Assertions.assertThat;

abstract class S3Suite
        extends CatalogSuite
{
    private static final String DATA_FILE = "GET .*/bucket-\\d+/data-.*";
    private static final Pattern FOLDER = Pattern.compile("bucket|manifest|index|schema|snapshot|tag|branch|consumer|changelog");
    private static final String SNAPSHOT_PUT = "PUT .*/snapshot/snapshot-\\d+";

    private final HttpTap tap;

    S3Suite(LakeServers servers)
    {
        super(servers, "s3", Refused.RENAME, Refused.REPARTITION);
        this.tap = servers.s3Tap();
    }

    /**
     * Without a lock Paimon can overwrite our snapshots, so here the rival is a second Trino catalog, with a queue of its own.
     */
    @Override
    protected List<String> commitAsRival(String table, int id)
    {
        return lake.through("s3_cached").execute("INSERT INTO %s VALUES (%s, 'rival', 0)".formatted(table, id));
    }

    @Test
    void testRequestCounts()
    {
        lake.execute(
                """
                CREATE TABLE orders WITH (primary_key = ARRAY['orderkey'], bucket = '2', file_compression = 'none') AS
                SELECT k orderkey, k * 7 custkey, 'F' orderstatus, k * 1e0 totalprice, DATE '2026-01-01' orderdate, 'low' orderpriority,
                    format('clerk %s', k) clerk, 0 shippriority, to_hex(sha256(to_big_endian_64(k))) comment
                FROM TABLE(system.builtin.sequence(1, 15000)) AS keys(k)
                """);
        String lookup = "SELECT * FROM orders WHERE orderkey = 7";
        String scan = "SELECT checksum(row(orderkey, custkey, orderstatus, totalprice, orderdate, orderpriority, clerk, shippriority, comment)) FROM orders";
        lake.execute("SELECT count(*) FROM orders");

        // Eight requests find the table, and are sent together
        String find = "GET schema, GET snapshot x 2, HEAD snapshot, LIST catalog x 3, LIST schema";
        assertThat(count(lookup)).isEqualTo("GET bucket, " + find);
        assertThat(count(lookup)).as("the small file is cached").isEqualTo(find);
        assertThat(count("WITH SESSION s3.small_file_threshold = '0B' " + scan)).as("a footer and one range for nine columns, in two files").isEqualTo("GET bucket x 4, " + find);
        assertThat(count(scan)).isEqualTo("GET bucket, " + find);
        assertThat(count("SELECT * FROM orders LIMIT 10")).isEqualTo(find);

        String commit = "GET manifest x 4, GET schema x 3, GET snapshot x 8, HEAD snapshot x 3, LIST catalog x 3, LIST schema x 3, LIST snapshot, LIST tag, PUT bucket, PUT manifest x 3, PUT snapshot x 2";
        assertThat(count("INSERT INTO orders (orderkey) VALUES (7)")).isEqualTo(commit);
        assertThat(count(lookup)).as("after a commit").isEqualTo("GET bucket, GET schema, GET snapshot x 3, HEAD snapshot x 2, LIST catalog x 3, LIST schema");
        assertThat(count("UPDATE orders SET custkey = 0 WHERE orderkey = 7")).isEqualTo(commit);
    }

    @Test
    void testSnapshotIsPutOnlyIfAbsent()
    {
        lake.execute("CREATE TABLE conditional (id int)");
        assertThat(requests("INSERT INTO conditional VALUES 1"))
                .filteredOn(request -> request.is(SNAPSHOT_PUT))
                .singleElement()
                .matches(request -> request.headers().get("If-None-Match").equals(ImmutableList.of("*")));
    }

    @Test
    void testDbtProject()
    {
        new DbtRun(lake::execute, "s3", "dbt", false).twice();
        assertThat(lake.inSchema("dbt").paimon("read", "merged")).containsExactly("1|new|null", "2|paid|20", "3|new|30");
    }

    @Test
    void testCacheServesDataButNothingStale()
    {
        Lake cached = lake.through("s3_cached");
        lake.createKeyTable("cached", "");
        lake.execute("INSERT INTO cached VALUES (1, 'first', 0)");
        lake.execute("INSERT INTO cached VALUES (2, 'undone', 0)");
        lake.execute("ALTER TABLE cached EXECUTE create_tag(name => 'tag')");
        assertThat(cached.execute("SELECT city FROM cached FOR VERSION AS OF 'tag'")).containsExactly("first", "undone");
        assertThat(tap.record(Interference.NONE, () -> cached.execute("TABLE cached"))).isNotEmpty().noneMatch(request -> request.is(DATA_FILE));

        // The hint, snapshot 2 and the tag keep their names and sizes
        lake.execute("ALTER TABLE cached EXECUTE rollback_to_snapshot(snapshot_id => 1)");
        assertThat(cached.execute("SELECT city FROM cached")).containsExactly("first");
        lake.execute("INSERT INTO cached VALUES (2, 'redone', 0)");
        lake.execute("ALTER TABLE cached EXECUTE create_tag(name => 'tag')");
        assertThat(cached.execute("SELECT city FROM cached UNION ALL SELECT city FROM cached FOR VERSION AS OF 'tag'")).containsExactly("first", "first", "redone", "redone");

        lake.execute("DROP TABLE cached");
        assertThat(servers.minio().keys("plain/s3.db/cached/")).isEmpty();
        lake.execute("CREATE TABLE cached AS SELECT 7 AS other");
        assertThat(cached.execute("TABLE cached")).containsExactly("7");
    }

    @Test
    void testSchemeOfHadoopNamesTheSameFiles()
    {
        Lake other = lake.through("s3_s3a");
        other.createKeyTable("schemes", "");
        other.execute("INSERT INTO schemes VALUES (1, 's3a', 0), (2, 's3a', 0)");
        lake.paimon("upsert", "schemes", "2|s3|0");
        assertThat(other.execute("ALTER TABLE schemes EXECUTE remove_orphan_files(retention_threshold => '0s')")).contains("orphan_files_count|0");
        other.assertBothRead("schemes", "1|s3a|0", "2|s3|0");
    }

    @Test
    void testLostReplyToAConditionalPutCommitsOnce()
    {
        lake.execute("CREATE TABLE lost_reply (id int)");
        List<Request> requests = tap.record(HttpTap.first(1, SNAPSHOT_PUT, (request, server) -> {
            server.send(request);
            return Reply.of(500, "");
        }), () -> lake.execute("INSERT INTO lost_reply VALUES 1"));
        assertThat(requests).filteredOn(request -> request.is(SNAPSHOT_PUT)).hasSize(2);
        lake.assertBothRead("lost_reply", "1");
    }

    @Test
    void testStoreThatIgnoresTheConditionIsReadOnly()
    {
        Lake untried = lake.through("s3_untried");
        lake.execute("CREATE TABLE ignoring AS SELECT 1 AS id");
        List<String> before = servers.minio().keys("plain/s3.db/ignoring/");
        tap.record((request, server) -> request.headers().containsKey("If-None-Match") ? Reply.of(200, "") : server.send(request), () -> {
            untried.assertFails("INSERT INTO ignoring VALUES 2", "ignoring", "no conditional put", "lock.enabled=true");
            untried.assertFails("ALTER TABLE ignoring ADD COLUMN other int", "no conditional put");
            untried.assertFails("TRUNCATE TABLE ignoring", "no conditional put");
            assertThat(untried.execute("TABLE ignoring")).containsExactly("1");
        });
        assertThat(servers.minio().keys("plain/s3.db/ignoring/")).isEqualTo(before);
    }

    @Test
    void testCreationLosesToARivalWithoutHarmingIt()
    {
        tap.record(HttpTap.first(1, "PUT .*/contested/bucket-0/.*", (request, server) -> {
            lake.paimon("create", "contested", "bucket=-1");
            return server.send(request);
        }), () -> lake.assertFails("CREATE TABLE contested AS SELECT 1 AS id", "already exists"));
        assertThat(servers.minio().keys("plain/s3.db/contested/")).filteredOn(key -> !key.endsWith("/")).containsExactly("plain/s3.db/contested/schema/schema-0");
        lake.assertBothRead("contested");
    }

    @Test
    void testCreationNoticesThatItsFilesWereDropped()
    {
        tap.record(HttpTap.first(1, "PUT .*/swept/bucket-0/.*", (request, server) -> {
            Reply reply = server.send(request);
            lake.execute("CREATE TABLE swept (other int)");
            lake.execute("DROP TABLE swept");
            return reply;
        }), () -> lake.assertFails("CREATE TABLE swept AS SELECT 1 AS id", "swept", "deleted during the statement"));
        assertThat(servers.minio().keys("plain/s3.db/swept/")).isEmpty();
    }

    private List<Request> requests(String sql)
    {
        return tap.record(Interference.NONE, () -> lake.execute(sql));
    }

    /**
     * A statement's requests, by method and by the folder that they are for.
     */
    private String count(String sql)
    {
        Multiset<String> kinds = TreeMultiset.create();
        for (Request request : requests(sql)) {
            String folder = FOLDER.matcher(request.uri()).results().map(MatchResult::group).findFirst().orElse("catalog");
            kinds.add((request.is("GET /lake\\?.*") ? "LIST" : request.method()) + " " + folder);
        }
        return Joiner.on(", ").join(kinds.entrySet());
    }
}
