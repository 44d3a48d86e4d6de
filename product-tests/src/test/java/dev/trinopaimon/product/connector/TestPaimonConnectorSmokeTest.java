package dev.trinopaimon.product.connector;

import io.trino.testing.BaseConnectorSmokeTest;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingConnectorBehavior;
import io.trino.testing.sql.TestTable;
import org.junit.jupiter.api.Test;

import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Trino's smoke test on primary-key tables.
 */
final class TestPaimonConnectorSmokeTest
        extends BaseConnectorSmokeTest
{
    // The tests update nationkey to one value in several rows, so it cannot be the key
    private static final String KEYED_BY_NAME = "WITH (primary_key = ARRAY['name'], bucket = '2') ";

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        QueryRunner runner = PaimonQueryRunner.start();
        runner.execute("CREATE TABLE nation WITH (primary_key = ARRAY['nationkey'], bucket = '2') AS TABLE tpch.tiny.nation");
        runner.execute("CREATE TABLE region WITH (primary_key = ARRAY['regionkey']) AS TABLE tpch.tiny.region");
        // A second run, so that the queries merge
        runner.execute("INSERT INTO nation SELECT * FROM tpch.tiny.nation WHERE nationkey % 3 = 0");
        return runner;
    }

    @Override
    protected boolean hasBehavior(TestingConnectorBehavior behavior)
    {
        return PaimonQueryRunner.hasBehavior(behavior, super::hasBehavior);
    }

    @Override
    protected String getCreateTableDefaultDefinition()
    {
        return "(a bigint, b double) WITH (primary_key = ARRAY['a'], bucket = '2')";
    }

    @Override
    protected TestTable newTrinoTable(String namePrefix, String definition, List<String> rows)
    {
        return super.newTrinoTable(namePrefix, definition.startsWith("AS SELECT *") ? KEYED_BY_NAME + definition : definition, rows);
    }

    /**
     * The original expects a table without a key.
     */
    @Test
    @Override
    public void testShowCreateTable()
    {
        assertThat(computeScalar("SHOW CREATE TABLE region")).isEqualTo(
                """
                CREATE TABLE paimon.tpch.region (
                   regionkey bigint NOT NULL,
                   name varchar(25),
                   comment varchar(152)
                )
                WITH (
                   primary_key = ARRAY['regionkey']
                )""");
    }
}
