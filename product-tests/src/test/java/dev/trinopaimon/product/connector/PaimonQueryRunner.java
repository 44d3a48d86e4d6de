package dev.trinopaimon.product.connector;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.plugin.PaimonPlugin;
import io.airlift.log.Level;
import io.airlift.log.Logging;
import io.trino.plugin.tpch.TpchPlugin;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingConnectorBehavior;
import io.trino.testing.TestingSession;

import java.util.function.Predicate;

/**
 * Starts the clusters of Trino's connector tests, which inspect and close theirs and so cannot use the shared one.
 */
final class PaimonQueryRunner
{
    private PaimonQueryRunner() {}

    static QueryRunner start()
            throws Exception
    {
        DistributedQueryRunner runner = DistributedQueryRunner.builder(TestingSession.testSessionBuilder().setCatalog("paimon").setSchema("tpch").build())
                .setWorkerCount(2)
                // The thousands of small queries spend their time on the requests between nodes.
                .addCoordinatorProperty("node-scheduler.include-coordinator", "false")
                .addExtraProperty("exchange.acknowledge-pages", "false")
                // Scans and bucketed writes still use both workers
                .addCoordinatorProperty("query.max-hash-partition-count", "1")
                .addCoordinatorProperty("query.min-hash-partition-count", "1")
                .addCoordinatorProperty("query.min-hash-partition-count-for-write", "1")
                .build();
        Logging.initialize().setLevel("io.trino.event", Level.WARN);
        runner.installPlugin(new TpchPlugin());
        runner.createCatalog("tpch", "tpch");
        runner.installPlugin(new PaimonPlugin());
        runner.createCatalog("paimon", "paimon", ImmutableMap.of("warehouse", runner.getCoordinator().getBaseDataDir().resolve("warehouse").toString()));
        runner.execute("CREATE SCHEMA tpch");
        return runner;
    }

    /**
     * Every behavior that is not listed keeps Trino's default.
     */
    static boolean hasBehavior(TestingConnectorBehavior behavior, Predicate<TestingConnectorBehavior> defaults)
    {
        return switch (behavior) {
            case SUPPORTS_CREATE_OR_REPLACE_TABLE, SUPPORTS_REPORTING_WRITTEN_BYTES -> true;
            // These mean that the source computes the final result. A Paimon table is files, whose splits only Trino can combine.
            case SUPPORTS_LIMIT_PUSHDOWN, SUPPORTS_TOPN_PUSHDOWN, SUPPORTS_AGGREGATION_PUSHDOWN -> false;
            // Schemas and snapshots are published apart, so even an empty table can still receive files without the column. Paimon refuses it too.
            case SUPPORTS_ADD_COLUMN_NOT_NULL_CONSTRAINT -> false;
            default -> defaults.test(behavior);
        };
    }
}
