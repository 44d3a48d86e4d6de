package dev.trinopaimon.product.system;

import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import org.junit.jupiter.api.Test;

import javax.management.JMException;
import javax.management.ObjectName;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static dev.trinopaimon.product.ddl.Sql.race;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

final class TestJmxMetrics
{
    private final SharedCluster cluster = SharedCluster.get();
    // The nodes share one MBean server, on which the coordinator registers a new catalog first
    private final String catalog = uniqueName("measured");

    @Test
    void testCounters()
            throws Exception
    {
        cluster.runner().createCatalog(catalog, "paimon", Map.of("warehouse", cluster.oracle().warehouse().toString()));
        OracleTable table = cluster.oracle().createTable(uniqueName("measured"), "k INT, v INT", "primary-key=k", "bucket=1");
        String name = catalog + ".test." + table.name();

        cluster.execute("INSERT INTO %s VALUES (1, 1), (2, 2)".formatted(name));
        cluster.execute("INSERT INTO %s VALUES (1, 3)".formatted(name));
        cluster.execute("ALTER TABLE %s EXECUTE compact".formatted(name));
        assertThat(commitStats("Commits", "Compactions", "CompactionDroppedRecords", "Conflicts", "Failures")).containsExactly(3L, 1L, 1L, 0L, 0L);
        assertThat((double) attribute("CommitStats", "Time.AllTime.Count")).isEqualTo(3);

        cluster.read(name);
        long hits = (long) attribute("ManifestCacheStats", "Hits");
        long misses = (long) attribute("ManifestCacheStats", "Misses");
        cluster.read(name);
        assertThat((long) attribute("ManifestCacheStats", "Hits")).isGreaterThan(hits);
        assertThat((long) attribute("ManifestCacheStats", "Misses")).isPositive().isEqualTo(misses);

        long conflicts = 0;
        for (int round = 0; round < 20 && conflicts == 0; round++) {
            conflicts = 4 - race(nCopies(4, () -> cluster.execute("UPDATE %s SET v = v + 1".formatted(name))), TRANSACTION_CONFLICT);
        }
        assertThat(conflicts).isPositive();
        assertThat(commitStats("Conflicts", "Failures")).containsExactly(conflicts, 0L);
    }

    private List<Object> commitStats(String... names)
    {
        return Stream.of(names).map(name -> attribute("CommitStats", name)).toList();
    }

    private Object attribute(String type, String name)
    {
        try {
            return ManagementFactory.getPlatformMBeanServer().getAttribute(new ObjectName("trino.plugin.paimon:type=%s,name=%s".formatted(type, catalog)), name);
        }
        catch (JMException e) {
            throw new AssertionError(e);
        }
    }
}
