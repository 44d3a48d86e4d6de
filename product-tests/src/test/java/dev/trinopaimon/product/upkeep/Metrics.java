package dev.trinopaimon.product.upkeep;

import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;

import java.util.Map;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

final class Metrics
{
    private Metrics() {}

    /**
     * Runs a procedure, and returns those of its metrics that are not zero.
     */
    static Map<String, Long> of(OracleTable table, String call)
    {
        return SharedCluster.get().execute("ALTER TABLE %s EXECUTE %s".formatted(table.name(), call)).getMaterializedRows().stream()
                .filter(row -> !row.getField(1).equals(0L))
                .collect(toImmutableMap(row -> (String) row.getField(0), row -> (Long) row.getField(1)));
    }
}
