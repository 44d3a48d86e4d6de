package dev.trinopaimon.product.lake;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;

abstract class HiveSuite
        extends CatalogSuite
{
    HiveSuite(LakeServers servers)
    {
        super(servers, "hive_hdfs");
    }

    @Test
    void testEntriesAreThoseThatPaimonMakes()
    {
        lake.paimon("create", "theirs", "primary-key=id,city", "partition=city", "bucket=2", "metastore.partitioned-table=true");
        lake.execute(
                """
                CREATE TABLE ours (id int, city varchar, visits bigint)
                WITH (primary_key = ARRAY['id', 'city'], partitioned_by = ARRAY['city'], bucket = '2', extra_properties = MAP(ARRAY['metastore.partitioned-table'], ARRAY['true']))
                """);
        lake.paimon("add column", "theirs", "note");
        lake.execute("ALTER TABLE ours ADD COLUMN note varchar");
        List<String> statistics = ImmutableList.of("numFiles", "totalSize", "bucket-key");
        assertThat(lake.paimon("Hive entry", "ours")).containsExactlyElementsOf(lake.paimon("Hive entry", "theirs").stream().filter(line -> statistics.stream().noneMatch(line::startsWith)).toList());

        lake.execute(
                """
                CREATE TABLE typed (a boolean, b tinyint, c smallint, d real, e double, f decimal(20, 3), g char(3), h varchar(7), i varbinary, j date,
                    k time(3), l timestamp(6), m array(row(x int, y map(varchar, bigint)))) COMMENT 'every type'
                """);
        lake.execute("ALTER TABLE typed ADD COLUMN last int");
        List<String> ours = lake.paimon("Hive entry", "typed");
        // Paimon writes the whole entry again when it alters a table
        lake.execute("ALTER TABLE typed DROP COLUMN last");
        lake.paimon("add column", "typed", "last");
        assertThat(lake.paimon("Hive entry", "typed")).containsAll(Lists.transform(ours, line -> line.replace("last int", "last string")));
    }

    @Test
    void testRenameWithTheLocationInProperties()
    {
        Lake located = lake.through("hive_hdfs_located");
        located.execute("CREATE TABLE before_move AS SELECT 1 AS id");
        located.execute("ALTER TABLE before_move RENAME TO after_move");
        lake.assertBothRead("after_move", "1");
    }

    @Test
    void testPartitionsFollowTheCommits()
    {
        lake.execute(
                """
                CREATE TABLE listed WITH (partitioned_by = ARRAY['city'], extra_properties = MAP(ARRAY['metastore.partitioned-table'], ARRAY['true']))
                AS SELECT 1 AS id, VARCHAR 'Oslo' AS city, BIGINT '0' AS visits
                """);
        lake.execute("INSERT INTO listed VALUES (2, 'a/b', 0), (3, NULL, 0), (4, 'Oslo', 0)");
        lake.paimon("upsert", "listed", "5|Lima|0");
        assertThat(lake.paimon("Hive partitions", "listed")).containsExactly("city=Lima", "city=Oslo", "city=__DEFAULT_PARTITION__", "city=a%2Fb");

        lake.execute("DELETE FROM listed WHERE city = 'Lima' OR city IS NULL");
        lake.execute("DELETE FROM listed WHERE id = 4");
        assertThat(lake.paimon("Hive partitions", "listed")).containsExactly("city=Oslo", "city=a%2Fb");
        assertThat(lake.execute("SELECT count(*) FROM listed FOR VERSION AS OF 3")).containsExactly("5");

        lake.execute("CREATE BRANCH keeper IN TABLE listed");
        lake.execute("TRUNCATE TABLE listed");
        assertThat(lake.paimon("Hive partitions", "listed")).containsExactly("city=Oslo", "city=a%2Fb");
    }

    @Test
    void testOtherFormatsAreRedirectedOrRefused()
    {
        Lake shared = lake.inSchema("shared");
        shared.paimon("create", "paimon_table", "bucket=-1");
        shared.paimon("create Hive table", "hive_table", "paimon_table");
        Lake target = shared.through("hdfs");
        target.execute("CREATE SCHEMA shared");
        target.execute("CREATE TABLE hive_table AS SELECT 'redirected' AS origin");
        assertThat(shared.execute("TABLE hive_table")).containsExactly("redirected");
        assertThat(shared.execute("SELECT count(*) FROM \"hive_table$snapshots\"")).containsExactly("1");

        Lake refusing = shared.through("hive_second_address");
        assertThat(refusing.execute("SHOW TABLES")).containsExactly("paimon_table");
        refusing.assertFails("TABLE hive_table", "shared.hive_table", "not a Paimon table", "paimon.hive-catalog-name");
        refusing.assertFails("DROP TABLE hive_table", "not a Paimon table");
        refusing.assertFails("TABLE paimon_table", "fs.hadoop.enabled");
        refusing.assertFails("TABLE \"@hive#shared\".paimon_table", "does not exist");
        shared.assertFails("DROP SCHEMA shared CASCADE", "more than Paimon tables");
    }

    @Test
    void testExternalTableKeepsItsFiles()
    {
        Lake files = servers.lake("hdfs");
        files.paimon("create", "outside", "primary-key=id", "bucket=1");
        lake.paimon("create", "external", "primary-key=id", "bucket=1", "path=" + files.paimon("location", "outside").getFirst());
        lake.execute("INSERT INTO external VALUES (1, 'Oslo', 10)");
        lake.assertFails("CREATE OR REPLACE TABLE external WITH (partitioned_by = ARRAY['other']) AS SELECT 1 AS id, 1 AS other", "as an external table");
        lake.execute("DROP TABLE external");
        files.assertBothRead("outside", "1|Oslo|10");

        lake.execute("CREATE TABLE kept AS SELECT 1 AS id");
        lake.execute("ALTER TABLE kept SET PROPERTIES extra_properties = MAP(ARRAY['external'], ARRAY['true'])");
        lake.execute("ALTER TABLE kept RENAME TO renamed");
        lake.execute("CREATE TABLE kept AS SELECT 2 AS id");
        lake.paimon("drop", "kept");
        lake.assertBothRead("renamed", "1");
    }

    @Test
    void testRegistration()
    {
        Lake external = lake.through("hive_external");
        external.execute("CREATE TABLE lent AS SELECT 1 AS id");
        String register = "CALL system.register_table('hive_hdfs', 'returned', '%s')".formatted(lake.paimon("location", "lent").getFirst());
        external.execute("DROP TABLE lent");

        lake.assertFails(register, "paimon.register-table-procedure.enabled");
        external.execute(register);
        external.assertFails(register, "already exists");
        lake.execute("INSERT INTO returned VALUES 2");
        lake.assertBothRead("returned", "1", "2");

        external.execute("CALL system.unregister_table('hive_hdfs', 'returned')");
        assertThat(lake.paimon("tables", "any")).doesNotContain("returned");
        external.assertFails(register.replace("lent", "missing"), "missing");
        assertThat(IntStream.range(0, 3).parallel().filter(_ -> registers(external, register))).as("the winners of a race for the name").hasSize(1);
        lake.assertBothRead("returned", "1", "2");
    }

    private static boolean registers(Lake lake, String sql)
    {
        try {
            lake.execute(sql);
            return true;
        }
        catch (IllegalStateException e) {
            assertThat(e).hasMessageContaining("already exists");
            return false;
        }
    }

    @Test
    void testTlsAndReuseOfConnections()
    {
        Lake secure = lake.through("hive_tls");
        secure.execute("CREATE TABLE sealed AS SELECT 1 AS id");
        secure.assertBothRead("sealed", "1");

        int connections = servers.hiveTls().connectionCount();
        assertThat(secure.execute("TABLE sealed")).containsExactly("1");
        assertThat(servers.hiveTls().connectionCount()).isPositive().isEqualTo(connections);

        lake.through("hive_untrusting").assertFails("TABLE sealed", "TLS", "hive.metastore.truststore.path");
        lake.through("hive_tls_other_name").assertFails("TABLE sealed", "TLS", "localhost");
    }

    @Test
    void testExpiryRemovesEmptyDirectories()
    {
        lake.execute("CREATE TABLE swept WITH (partitioned_by = ARRAY['day'], snapshot_clean_empty_directories = 'true') AS SELECT * FROM (VALUES (1, 1), (2, 2)) AS t (id, day)");
        lake.execute("INSERT INTO swept VALUES (3, 2)");
        lake.execute("DELETE FROM swept WHERE id < 3");
        lake.execute("ALTER TABLE swept EXECUTE expire_snapshots(retention_threshold => '0s', retain_last => 1)");
        lake.assertBothRead("swept", "3|2");
        assertThat(lake.paimon("directories", "swept")).contains("day=2").doesNotContain("day=1");
    }
}
