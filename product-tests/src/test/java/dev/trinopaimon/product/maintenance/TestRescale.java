package dev.trinopaimon.product.maintenance;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.OracleTable.Change;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.schema.SchemaChange;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static dev.trinopaimon.format.testing.TextRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestRescale
{
    private static final String COLUMNS = "p INT, k INT, v BIGINT";

    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testKeyTablesBehaveLikeTheirUnscaledTwins()
    {
        List<List<String>> kinds = ImmutableList.of(
                ImmutableList.of(),
                ImmutableList.of("deletion-vectors.enabled=true"),
                ImmutableList.of("merge-engine=aggregation", "fields.v.aggregate-function=sum", "changelog-producer=lookup", "bucket-function.type=mod"),
                ImmutableList.of("merge-engine=first-row", "ignore-delete=true", "bucket-function.type=hive", "file.format=orc"));
        for (List<String> kind : kinds) {
            String[] options = Stream.concat(kind.stream(), Stream.of("primary-key=p,k", "partition=p", "bucket=4")).toArray(String[]::new);
            OracleTable table = create(options);
            OracleTable twin = create(options);
            Random random = new Random(1);
            Runnable write = () -> {
                List<Change> changes = IntStream.range(0, 60)
                        .mapToObj(index -> index % 7 == 0 ? Change.delete(random.nextInt(2), random.nextInt(-20, 20), 1L) : Change.insert(random.nextInt(2), random.nextInt(-20, 20), random.nextLong(100)))
                        .toList();
                table.write(changes);
                twin.write(changes);
            };
            write.run();
            write.run();
            long snapshot = latestSnapshot(table);
            int buckets = kinds.indexOf(kind) % 2 == 0 ? 6 : 3;
            assertThat(rescale(table, buckets, "")).containsEntry("rescaled_partitions_count", 2L);
            assertThat(latestSnapshot(table)).isEqualTo(snapshot + 1);
            assertThat(table.paimon().options()).containsEntry("bucket", String.valueOf(buckets));
            assertThat(cluster.read(table.name())).as("%s", kind).isEqualTo(table.read()).isEqualTo(twin.read());

            write.run();
            assertThat(cluster.read(table.compact().name())).as("%s", kind).isEqualTo(table.read()).isEqualTo(twin.read());
        }
    }

    @Test
    void testRowsHiddenInLevel0AreKept()
    {
        OracleTable table = create("primary-key=k", "bucket=1", "deletion-vectors.enabled=true").insert(row(0, 1, 1L), row(0, 2, 1L));
        table.alter(SchemaChange.setOption("write-only", "true")).insert(row(0, 2, 2L), row(0, 3, 2L));
        assertThat(table.rows()).hasSize(2);
        rescale(table, 2, "");
        assertThat(table.rows()).containsExactlyInAnyOrder(row(0, 1, 1L), row(0, 2, 2L), row(0, 3, 2L));
    }

    @Test
    void testAppendTable()
    {
        List<List<Object>> rows = IntStream.range(0, 50).mapToObj(index -> row(0, index % 10, (long) index)).toList();
        OracleTable table = create("bucket=3", "bucket-key=k").insertAll(rows.subList(0, 40));
        rescale(table, 2, "");
        table.insertAll(rows.subList(40, 45));
        cluster.update("INSERT INTO %s SELECT 0, n - 40, n FROM UNNEST(sequence(45, 49)) t(n)".formatted(table.name()));
        assertThat(cluster.read(table.compact().name())).isEqualTo(TextRows.of(rows));
        for (int key = 0; key < 10; key++) {
            // Paimon looks only in the key's bucket
            assertThat(OracleTable.rows(table.paimon().newReadBuilder().withFilter(new PredicateBuilder(table.paimon().rowType()).equal(1, key))))
                    .map(row -> (Long) row.getLast())
                    .hasSize(5)
                    .isSorted();
        }
    }

    @Test
    void testPartitionByPartition()
    {
        OracleTable table = create("primary-key=p,k", "partition=p", "bucket=1").insert(row(1, 1, 1L), row(1, 2, 1L), row(2, 1, 1L));
        assertThatThrownBy(() -> rescale(table, 4, "WHERE p = 1")).hasMessageContaining("first set property 'bucket' to 4");
        cluster.execute("ALTER TABLE %s SET PROPERTIES bucket = '4'".formatted(table.name()));
        assertThat(rescale(table, 4, "WHERE p = 1")).containsEntry("rescaled_partitions_count", 1L);
        cluster.update("INSERT INTO %s VALUES (1, 2, 2)".formatted(table.name()));
        assertThat(rescale(table, 4, "")).containsEntry("rescaled_partitions_count", 1L);

        long snapshot = latestSnapshot(table);
        assertThat(rescale(table, 4, "")).containsEntry("jobs_count", 0L);
        assertThat(latestSnapshot(table)).isEqualTo(snapshot);
        assertThat(table.insert(row(2, 1, 3L)).rows()).containsExactlyInAnyOrder(row(1, 1, 1L), row(1, 2, 2L), row(2, 1, 3L));
    }

    @Test
    void testEmptyTableOnlyChangesItsOption()
    {
        OracleTable table = create("primary-key=k", "bucket=1");
        rescale(table, 8, "");
        assertThat(table.paimon().options()).containsEntry("bucket", "8");
        assertThat(table.paimon().latestSnapshot()).isEmpty();
    }

    @Test
    void testPostponeTableKeepsItsOption()
    {
        OracleTable table = create("primary-key=k", "bucket=-2");
        String insert = "INSERT INTO %s SELECT 0, n, %s FROM UNNEST(sequence(1, 20)) t(n)";
        cluster.update(insert.formatted(table.name(), 1));
        rescale(table, 3, "");
        cluster.update(insert.formatted(table.name(), 2));
        assertThat(table.paimon().options()).containsEntry("bucket", "-2");
        assertThat(table.paimon().newSnapshotReader().bucketEntries()).hasSize(3);
        assertThat(table.rows()).hasSize(20).allMatch(row -> row.getLast().equals(2L));

        table.insert(row(0, 1, 3L));
        assertThatThrownBy(() -> rescale(table, 2, "")).hasMessageContaining("it has files in the postpone bucket");
    }

    @Test
    void testRefusals()
    {
        assertThatThrownBy(() -> rescale(create("primary-key=k"), 2, "")).hasMessageContaining("it has dynamic buckets");
        assertThatThrownBy(() -> rescale(create("primary-key=k", "partition=p"), 2, "")).hasMessageContaining("it has dynamic buckets");
        assertThatThrownBy(() -> rescale(create(), 2, "")).hasMessageContaining("it has no buckets");
        OracleTable table = create("primary-key=k", "bucket=1", "changelog-producer=full-compaction").insert(row(0, 1, 1L));
        assertThatThrownBy(() -> rescale(table, 0, "")).hasMessageContaining("Invalid argument 'bucket' of procedure rescale: it must be positive");
        assertThatThrownBy(() -> cluster.execute("ALTER TABLE %s EXECUTE rescale".formatted(table.name()))).hasMessageContaining("it is required");
        assertThatThrownBy(() -> rescale(table, 2, "")).hasMessageContaining("not in the changelog yet; run compact first");
        assertThat(rescale(table.compact(), 2, "")).containsEntry("added_data_files_count", 1L);
    }

    private OracleTable create(String... options)
    {
        return cluster.oracle().createTable(SharedCluster.uniqueName("rescaled"), COLUMNS, options);
    }

    private Map<String, Long> rescale(OracleTable table, int buckets, String where)
    {
        return SharedCluster.rows(cluster.execute("ALTER TABLE %s EXECUTE rescale(bucket => %s) %s".formatted(table.name(), buckets, where))).stream()
                .collect(toImmutableMap(row -> (String) row.getFirst(), row -> (Long) row.getLast()));
    }

    private static long latestSnapshot(OracleTable table)
    {
        return table.paimon().latestSnapshot().orElseThrow().id();
    }
}
