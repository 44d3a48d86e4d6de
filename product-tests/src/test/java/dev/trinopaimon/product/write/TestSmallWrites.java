package dev.trinopaimon.product.write;

import com.google.common.base.Joiner;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import org.junit.jupiter.api.Test;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A write of a few keys looks them up without loading the table's whole index. It must still find each key where it is.
 */
final class TestSmallWrites
{
    private static final int KEYS = 50_000;

    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testDynamicBuckets()
    {
        checkRandomWrites("primary_key = ARRAY['k']");
    }

    @Test
    void testCrossPartition()
    {
        checkRandomWrites("primary_key = ARRAY['k'], partitioned_by = ARRAY['p']");
    }

    private void checkRandomWrites(String properties)
    {
        String table = SharedCluster.uniqueName("small_writes");
        cluster.execute("CREATE TABLE %s WITH (%s, dynamic_bucket_target_row_num = '15000') AS SELECT k, k %% 2 AS p FROM TABLE(sequence(0, %s)) AS keys (k)".formatted(table, properties, KEYS - 1));
        Map<Integer, Integer> model = new HashMap<>();
        IntStream.range(0, KEYS).forEach(key -> model.put(key, key % 2));

        Random random = new Random(1);
        // Few keys are drawn from, so that statements meet those that earlier ones moved, added or deleted
        List<Integer> pool = random.ints(20, 0, KEYS * 3 / 2).boxed().toList();
        for (int statement = 0; statement < 9; statement++) {
            List<Integer> keys = random.ints(6, 0, pool.size()).mapToObj(pool::get).distinct().toList();
            String listed = Joiner.on(", ").join(keys);
            int partition = random.nextInt(3);
            switch (statement % 3) {
                case 0 -> {
                    cluster.execute("INSERT INTO %s SELECT k, %s FROM UNNEST(ARRAY[%s]) AS keys (k)".formatted(table, partition, listed));
                    keys.forEach(key -> model.put(key, partition));
                }
                case 1 -> {
                    cluster.execute("UPDATE %s SET p = %s WHERE k IN (%s)".formatted(table, partition, listed));
                    keys.forEach(key -> model.replace(key, partition));
                }
                default -> {
                    cluster.execute("DELETE FROM %s WHERE k IN (%s)".formatted(table, listed));
                    keys.forEach(model::remove);
                }
            }
        }
        assertThat(cluster.oracle().table(table).read()).isEqualTo(TextRows.of(model.entrySet().stream().map(entry -> TextRows.row(entry.getKey(), entry.getValue())).toList()));
    }
}
