package dev.trinopaimon.product.write;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import io.trino.Session;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.stream.LongStream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Trino 483 reports false double matches for a MERGE whose target is joined where it is read.
 */
final class TestBucketedMerges
{
    private static final String MERGE = "MERGE INTO %1$s t USING %2$s s ON t.k = s.k ";

    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testEveryRowChangesOnce()
    {
        String otherCatalog = SharedCluster.uniqueName("alias");
        cluster.runner().createCatalog(otherCatalog, "paimon", ImmutableMap.of("warehouse", cluster.oracle().warehouse().toString()));
        String source = create("primary-key=k", 1001).name();
        List<String> sources = ImmutableList.of(source, otherCatalog + ".test." + source, "(SELECT k, max(v) AS v FROM %s GROUP BY k)".formatted(source));
        OracleTable keyTable = create("primary-key=k", 1);
        OracleTable appendTable = create("bucket-key=k", 1);

        for (String from : sources) {
            assertChanges(MERGE + "WHEN MATCHED AND s.k %% 2 = 0 THEN UPDATE SET v = t.v + 1", keyTable, from, 500);
        }
        assertChanges(MERGE + "WHEN MATCHED AND s.k %% 2 = 0 THEN UPDATE SET v = 3", appendTable, source, 500);
        for (String self : ImmutableList.of(keyTable.name(), otherCatalog + ".test." + keyTable.name())) {
            assertChanges(MERGE + "AND s.k > 1000 WHEN MATCHED AND s.k %% 2 = 1 THEN UPDATE SET v = t.v + 1", keyTable, self, 500);
        }
        assertChanges("UPDATE %1$s SET v = (SELECT s.v FROM %2$s s WHERE s.k = %1$s.k) WHERE k IN (SELECT k FROM %2$s WHERE k > 1500)", keyTable, source, 500);
        assertChanges("DELETE FROM %1$s WHERE EXISTS (SELECT 1 FROM %2$s s WHERE s.k = %1$s.k AND s.k > 1900)", keyTable, source, 100);
        assertChanges(MERGE + "WHEN MATCHED AND s.k > 1800 THEN DELETE WHEN NOT MATCHED AND s.k > 2500 THEN INSERT VALUES (s.k, 7)", keyTable, source, 600);

        assertThat(keyTable.read()).isEqualTo(TextRows.of(LongStream.concat(LongStream.rangeClosed(1, 1800), LongStream.rangeClosed(2501, 3000))
                .mapToObj(key -> row(key, key > 2500 ? 7 : (key <= 1000 || key > 1500 ? 0 : 3 - key % 2)))
                .toList()));
        assertThatThrownBy(() -> assertChanges(MERGE + "WHEN MATCHED THEN DELETE", keyTable, "(TABLE %1$s UNION ALL TABLE %1$s)".formatted(source), 0))
                .hasMessageContaining("matched more than one source row");
    }

    private void assertChanges(String statement, OracleTable target, String source, long rows)
    {
        Session session = Session.builder(cluster.session()).setSystemProperty("join_distribution_type", "PARTITIONED").build();
        String sql = statement.formatted(target.name(), source);
        assertThat(cluster.execute(session, sql).getUpdateCount()).as(sql).hasValue(rows);
    }

    private OracleTable create(String key, long firstKey)
    {
        return cluster.oracle().createTable(SharedCluster.uniqueName("merged"), "k BIGINT, v BIGINT", key, "bucket=4")
                .insertAll(LongStream.range(firstKey, firstKey + 2000).mapToObj(value -> row(value, 0L)).toList());
    }
}
