package dev.trinopaimon.product.read;

import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import io.trino.execution.QueryStats;
import io.trino.spi.QueryId;
import io.trino.spi.metrics.Count;
import io.trino.testing.QueryRunner;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What the scans of a finished query counted.
 */
public final class ScanCounters
{
    private ScanCounters() {}

    public static long sum(QueryId query, String counter)
    {
        return stats(query).getOperatorSummaries().stream()
                .map(operator -> operator.getConnectorMetrics().getMetrics().get(counter))
                .mapToLong(metric -> metric instanceof Count<?> count ? count.getTotal() : 0)
                .sum();
    }

    /**
     * Runs a query, checks its rows, and returns one of its counters.
     */
    public static long of(String sql, String counter, String... rows)
    {
        QueryRunner.MaterializedResultWithPlan result = SharedCluster.get().runner().executeWithPlan(SharedCluster.get().session(), sql);
        assertThat(TextRows.of(SharedCluster.rows(result.result()))).containsExactlyInAnyOrder(rows);
        return sum(result.queryId(), counter);
    }

    private static QueryStats stats(QueryId query)
    {
        return SharedCluster.get().runner().getCoordinator().getQueryManager().getFullQueryInfo(query).getQueryStats();
    }
}
