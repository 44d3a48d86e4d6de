package dev.trinopaimon.product.read;

import dev.trinopaimon.product.SharedCluster;
import io.trino.execution.QueryStats;
import io.trino.spi.QueryId;
import io.trino.spi.metrics.Count;

/**
 * What the scans of a finished query counted.
 */
final class ScanCounters
{
    private ScanCounters() {}

    static long sum(QueryId query, String counter)
    {
        return stats(query).getOperatorSummaries().stream()
                .map(operator -> operator.getConnectorMetrics().getMetrics().get(counter))
                .mapToLong(metric -> metric instanceof Count<?> count ? count.getTotal() : 0)
                .sum();
    }

    private static QueryStats stats(QueryId query)
    {
        return SharedCluster.get().runner().getCoordinator().getQueryManager().getFullQueryInfo(query).getQueryStats();
    }
}
