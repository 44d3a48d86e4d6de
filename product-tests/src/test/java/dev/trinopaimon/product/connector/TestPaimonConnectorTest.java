package dev.trinopaimon.product.connector;

import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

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

    /**
     * By default, only the test on primary-key tables merges a million rows.
     */
    @Test
    @Tag("long")
    @Override
    public void testMergeLarge()
    {
        super.testMergeLarge();
    }
}
