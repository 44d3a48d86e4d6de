package dev.trinopaimon.product.connector;

import io.trino.testing.QueryRunner;

import static io.trino.testing.QueryAssertions.copyTpchTables;

/**
 * Trino's connector test on append tables.
 */
final class TestPaimonConnectorTest
        extends BasePaimonConnectorTest
{
    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        QueryRunner runner = PaimonQueryRunner.start();
        copyTpchTables(runner, "tpch", "tiny", REQUIRED_TPCH_TABLES);
        return runner;
    }
}
