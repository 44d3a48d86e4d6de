package dev.trinopaimon.product.lake;

import org.junit.jupiter.api.Test;

import java.sql.SQLException;

import static org.assertj.core.api.Assertions.assertThat;

abstract class JdbcSuite
        extends CatalogSuite
{
    JdbcSuite(LakeServers servers)
    {
        super(servers, "jdbc_s3", Refused.RENAME, Refused.REPARTITION);
    }

    @Test
    void testWaitsForPaimonsLock()
            throws Exception
    {
        assertWaitsForPaimonsLock();
    }

    @Test
    void testLockOfACrashedWriterExpires()
            throws SQLException
    {
        lake.execute("CREATE TABLE abandoned (id int)");
        servers.postgres().execute("INSERT INTO paimon_distributed_locks VALUES ('jdbc.jdbc_s3.abandoned', now() - interval '9 minutes', 480)");
        lake.through("jdbc_s3_impatient").execute("INSERT INTO abandoned VALUES 1");
        assertThat(servers.postgres().execute("SELECT lock_id FROM paimon_distributed_locks")).isEmpty();
    }

    @Test
    void testNamesStayText()
            throws SQLException
    {
        String name = "o'; delete from paimon_tables; --%";
        lake.execute("CREATE TABLE bystander (id int)");
        lake.execute("CREATE TABLE \"%s\" WITH (write_only = 'true') AS SELECT 1 AS id".formatted(name));
        lake.assertBothRead(name, "1");
        assertThat(lake.execute("SHOW TABLES")).contains("bystander", name);
        assertThat(servers.postgres().execute("SELECT property_key || '=' || property_value FROM paimon_table_properties WHERE table_name LIKE 'o''%'")).containsExactly("write-only=true");
    }

    @Test
    void testPaimonReadsOurViews()
    {
        lake.execute("CREATE VIEW before_renaming AS SELECT 1 AS one");
        lake.execute("ALTER VIEW before_renaming RENAME TO shared_view");
        assertThat(lake.paimon("view", "shared_view")).containsExactly("SELECT 1 one");
    }

    @Test
    void testUserOfAnOlderCatalogNeedsNoOtherTables()
            throws SQLException
    {
        lake.execute("CREATE TABLE older AS SELECT 1 AS id");
        servers.postgres().execute(
                """
                CREATE SCHEMA older;
                CREATE TABLE older.paimon_tables AS TABLE paimon_tables;
                CREATE TABLE older.paimon_database_properties AS TABLE paimon_database_properties
                """);
        assertThat(lake.through("jdbc_s3_reader").execute("TABLE older")).containsExactly("1");

        servers.postgres().execute(
                """
                CREATE TABLE older.paimon_distributed_locks (LIKE paimon_distributed_locks INCLUDING ALL);
                CREATE ROLE limited;
                GRANT USAGE ON SCHEMA older TO limited;
                GRANT ALL ON ALL TABLES IN SCHEMA older TO limited
                """);
        Lake limited = lake.through("jdbc_s3_limited");
        limited.execute("CREATE TABLE newer WITH (write_only = 'true') AS SELECT 2 AS id");
        assertThat(limited.execute("TABLE newer")).containsExactly("2");
        limited.execute("DROP TABLE newer");
    }

    @Test
    void testRenameMovesTheDirectory()
    {
        Lake local = servers.lake("jdbc_local");
        local.execute("CREATE TABLE first AS SELECT 1 AS id");
        local.execute("CREATE SCHEMA elsewhere");
        local.execute("ALTER TABLE first RENAME TO elsewhere.second");
        local.inSchema("elsewhere").assertBothRead("second", "1");
        assertThat(local.paimon("tables", "any")).isEmpty();
    }
}
