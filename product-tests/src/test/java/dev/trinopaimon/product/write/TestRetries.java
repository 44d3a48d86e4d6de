package dev.trinopaimon.product.write;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.plugin.PaimonPlugin;
import io.trino.Session;
import io.trino.execution.FailureInjector.InjectedFailureType;
import io.trino.metadata.InternalFunctionBundle;
import io.trino.plugin.tpch.TpchPlugin;
import io.trino.spi.ErrorType;
import io.trino.spi.TrinoException;
import io.trino.spi.function.ScalarFunction;
import io.trino.spi.function.SqlType;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.TestingSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_FILESYSTEM_ERROR;
import static java.util.Locale.ENGLISH;
import static java.util.UUID.randomUUID;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Fault-tolerant execution, on a cluster of its own because it needs an exchange manager.
 */
final class TestRetries
{
    private static final AtomicBoolean ARMED = new AtomicBoolean();

    public static final class FlakyFunction
    {
        private FlakyFunction() {}

        /**
         * Fails once, late enough for writers to have made files.
         */
        @ScalarFunction(value = "flaky", deterministic = false)
        @SqlType("bigint")
        public static long flaky(@SqlType("bigint") long orderKey)
        {
            if (orderKey == 60_000 && ARMED.getAndSet(false)) {
                throw new TrinoException(PAIMON_FILESYSTEM_ERROR, "Flaky failure");
            }
            return orderKey;
        }
    }

    @Test
    void testEachRowIsCommittedOnce(@TempDir Path directory)
            throws Exception
    {
        Path warehouse = directory.resolve("warehouse");
        try (DistributedQueryRunner runner = DistributedQueryRunner.builder(TestingSession.testSessionBuilder().setCatalog("paimon").setSchema(PaimonOracle.DATABASE).build())
                .setWorkerCount(0)
                .setExtraProperties(ImmutableMap.of("retry-policy", "TASK", "retry-initial-delay", "1ms", "fault-tolerant-execution-task-memory", "64MB", "fault-tolerant-execution-max-partition-count", "4", "fault-tolerant-execution-min-partition-count-for-write", "4"))
                .withExchange("filesystem", ImmutableMap.of("exchange.base-directories", directory.resolve("exchange").toString()))
                .build()) {
            runner.installPlugin(new TpchPlugin());
            runner.createCatalog("tpch", "tpch");
            runner.installPlugin(new PaimonPlugin());
            runner.createCatalog("paimon", "paimon", ImmutableMap.of("warehouse", "file://" + warehouse));
            runner.addFunctions(InternalFunctionBundle.builder().scalars(FlakyFunction.class).build());
            PaimonOracle oracle = new PaimonOracle(warehouse);

            for (String policy : ImmutableList.of("TASK", "QUERY")) {
                // A row that was committed twice would show in the sum of either table
                OracleTable log = oracle.createTable("log_" + policy.toLowerCase(ENGLISH), "k BIGINT, n BIGINT", "target-file-size=1kb");
                OracleTable sums = oracle.createTable("sums_" + policy.toLowerCase(ENGLISH), "k BIGINT, n BIGINT", "primary-key=k", "merge-engine=aggregation", "fields.n.aggregate-function=sum");
                for (OracleTable table : ImmutableList.of(log, sums)) {
                    executeWithFailures(runner, policy, "INSERT INTO %s SELECT flaky(orderkey), 1 FROM tpch.tiny.orders".formatted(table.name()));
                    executeWithFailures(runner, policy, "UPDATE %s SET n = n + 1 WHERE flaky(k) %% 2 = 0".formatted(table.name()));
                    assertThat(table.rows()).as(table.name()).hasSize(15_000).allMatch(row -> (long) row.getLast() == 2 - (long) row.getFirst() % 2);
                }
                executeWithFailures(runner, policy, "CREATE TABLE copy_%s AS SELECT flaky(orderkey) k FROM tpch.tiny.orders".formatted(policy));
                assertThat(oracle.table("copy_" + policy.toLowerCase(ENGLISH)).rows()).hasSize(15_000).doesNotHaveDuplicates();
            }
        }
    }

    private static void executeWithFailures(DistributedQueryRunner runner, String policy, String sql)
    {
        String token = randomUUID().toString();
        Session session = Session.builder(runner.getDefaultSession()).setSystemProperty("retry_policy", policy).setTraceToken(Optional.of(token)).build();
        ARMED.set(true);
        if (policy.equals("TASK")) {
            // Stage 1 holds the writers
            runner.injectTaskFailure(token, 1, 0, 0, InjectedFailureType.TASK_FAILURE, Optional.of(ErrorType.EXTERNAL));
        }
        runner.execute(session, sql);
        assertThat(ARMED).as("the failure happened").isFalse();
    }
}
