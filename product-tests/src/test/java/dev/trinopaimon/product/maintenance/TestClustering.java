package dev.trinopaimon.product.maintenance;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.ReadBuilder;
import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestClustering
{
    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testCurvesLetFiltersOnEitherColumnSkipFiles()
    {
        // The columns differ in range by far, which a curve through their raw bits would not survive
        Random random = new Random(1);
        List<List<Object>> rows = IntStream.range(0, 40_000).mapToObj(_ -> row(random.nextInt(1000), random.nextLong(1000) * 1_000_000_007, random.nextLong())).toList();
        for (String strategy : ImmutableList.of("zorder", "HILBERT")) {
            OracleTable table = create("x INT, y BIGINT, payload BIGINT", "target-file-size=16 kb", "write-only=true").insertAll(rows);
            PredicateBuilder filters = new PredicateBuilder(table.paimon().rowType());
            ReadBuilder byX = table.paimon().newReadBuilder().withFilter(filters.between(0, 300, 350));
            ReadBuilder byY = table.paimon().newReadBuilder().withFilter(filters.between(1, 600_000_000_000L, 650_000_000_000L));
            String both = "SELECT * FROM %s WHERE x BETWEEN 300 AND 350 AND y BETWEEN 600000000000 AND 650000000000".formatted(table.name());
            List<String> matches = cluster.query(both);
            assertThat(files(byX)).hasSameSizeAs(files(table));

            Map<String, Long> metrics = compact(table, "(order_by => ARRAY['X', 'y'], order_strategy => '%s')".formatted(strategy));
            assertThat(metrics.get("jobs_count")).isGreaterThan(1);
            assertRows(table, rows);
            int fileCount = files(table).size();
            assertThat(fileCount).isGreaterThan(20);
            assertThat(files(byX)).hasSizeLessThan(fileCount / 2);
            assertThat(files(byY)).hasSizeLessThan(fileCount / 2);
            assertThat(cluster.query(both)).isNotEmpty().isEqualTo(matches);
            assertThat(cluster.runner().getCoordinator().getQueryManager()
                    .getFullQueryInfo(cluster.runner().executeWithPlan(cluster.session(), both).queryId()).getQueryStats().getPhysicalInputPositions())
                    .isLessThan(rows.size() / 4);
        }
    }

    @Test
    void testChosenPartitionsWithDeletionVectors()
    {
        OracleTable table = create("p INT, v INT", "partition=p", "deletion-vectors.enabled=true")
                .insert(row(1, 3), row(1, 1), row(2, 9), row(2, 8), row(2, 7), row(3, 5), row(3, 6))
                .insert(row(1, 4), row(1, 2));
        cluster.update("DELETE FROM %s WHERE v IN (3, 8, 5, 6)".formatted(table.name()));
        assertThat(compact(table, "(order_by => ARRAY['v']) WHERE p <> 2")).containsEntry("skipped_buckets_count", 0L);
        assertThat(table.rows().stream().collect(groupingBy(List::getFirst)))
                .isEqualTo(ImmutableMap.of(1, ImmutableList.of(row(1, 1), row(1, 2), row(1, 4)), 2, ImmutableList.of(row(2, 9), row(2, 7))));
        assertRows(table.insert(row(1, 0)), ImmutableList.of(row(1, 0), row(1, 1), row(1, 2), row(1, 4), row(2, 9), row(2, 7)));
    }

    @Test
    void testIncrementalClusteringRewritesOnlyWhatNeedsIt()
    {
        Random random = new Random(2);
        List<List<Object>> rows = new ArrayList<>(IntStream.range(0, 3000).mapToObj(_ -> row(random.nextInt(), random.nextInt())).toList());
        OracleTable table = create("x INT, y INT", "clustering.columns=x,y", "clustering.incremental=true").insertAll(rows);
        compact(table, "");
        org.apache.paimon.io.DataFileMeta base = getOnlyElement(files(table));
        assertThat(base.level()).isEqualTo(5);

        cluster.update("INSERT INTO %s VALUES (2, 2), (1, 1)".formatted(table.name()));
        rows.addAll(ImmutableList.of(row(2, 2), row(1, 1)));
        assertThat(compact(table, "(strategy => 'minor')")).containsEntry("jobs_count", 0L);
        assertThat(compact(table, "")).containsEntry("rewritten_data_files_count", 1L);
        assertThat(files(table)).map(file -> file.level() + " " + file.fileName().equals(base.fileName())).containsExactlyInAnyOrder("5 true", "4 false");

        long snapshot = table.paimon().latestSnapshot().orElseThrow().id();
        assertThat(compact(table, "")).containsEntry("jobs_count", 0L);
        assertThat(table.paimon().latestSnapshot().orElseThrow().id()).isEqualTo(snapshot);
        assertThat(new org.apache.paimon.append.cluster.IncrementalClusterManager(table.paimon()).createCompactUnits(true).values())
                .singleElement()
                .satisfies(unit -> assertThat(unit.files()).hasSize(2));

        assertThat(compact(table, "(strategy => 'full')")).containsEntry("rewritten_data_files_count", 2L);
        assertThat(compact(table, "(strategy => 'full')")).containsEntry("jobs_count", 0L);
        table.alter(SchemaChange.setOption("clustering.columns", "y"));
        assertThat(compact(table, "")).containsEntry("rewritten_data_files_count", 1L);
        assertThat(table.rows()).map(row -> (Integer) row.getLast()).isSorted();
        assertRows(table, rows);
    }

    @Test
    void testPaimonGoesOnWithClusteredBuckets()
    {
        OracleTable table = create("k INT, v INT", "bucket=2", "bucket-key=k", "bucket-append-ordered=false", "clustering.columns=v");
        List<List<Object>> rows = IntStream.range(0, 80).mapToObj(index -> row(index % 10, -index)).toList();
        table.insertAll(rows.subList(0, 20));
        assertThat(compact(table, "")).containsEntry("compacted_buckets_count", 2L);
        assertThat(OracleTable.rows(table.paimon().newReadBuilder().withBucket(0))).map(row -> (Integer) row.getLast()).isNotEmpty().isSorted();
        Lists.partition(rows.subList(20, 80), 10).forEach(table::insertAll);
        assertRows(table.compact(), rows);
    }

    @Test
    void testRefusals()
    {
        OracleTable append = create("a INT");
        cluster.execute("ALTER TABLE %s ADD COLUMN list array(int)".formatted(append.name()));
        assertRefused(append, "(order_by => ARRAY['b'])", "there is no column 'b'");
        assertRefused(append, "(order_by => ARRAY['a', 'A'])", "it names column 'A' twice");
        assertRefused(append, "(order_by => ARRAY['list'])", "column 'list' has type ARRAY<INT>, which has no order");
        assertRefused(append, "(order_strategy => 'zorder')", "Invalid argument 'order_by' of procedure compact: it names no column");
        assertRefused(append, "(order_by => ARRAY['a'], order_strategy => 'spiral')", "expected one of auto, order, zorder, hilbert");
        assertRefused(append, "(order_by => ARRAY['a'], strategy => 'minor')", "clustering.incremental");
        assertRefused(create("a INT", "primary-key=a"), "(order_by => ARRAY['a'])", "its files are sorted by the primary key");
        assertRefused(create("a INT", "bucket=2", "bucket-key=a"), "(order_by => ARRAY['a'])", "bucket-append-ordered");
    }

    private OracleTable create(String columns, String... options)
    {
        return cluster.oracle().createTable(SharedCluster.uniqueName("clustered"), columns, options);
    }

    private Map<String, Long> compact(OracleTable table, String arguments)
    {
        return SharedCluster.rows(cluster.execute("ALTER TABLE %s EXECUTE compact%s".formatted(table.name(), arguments))).stream()
                .collect(toImmutableMap(row -> (String) row.getFirst(), row -> (Long) row.getLast()));
    }

    private void assertRows(OracleTable table, List<List<Object>> rows)
    {
        assertThat(cluster.read(table.name())).isEqualTo(table.read()).isEqualTo(TextRows.of(rows));
    }

    private void assertRefused(OracleTable table, String arguments, String message)
    {
        assertThatThrownBy(() -> compact(table, arguments)).hasMessageContaining(message);
    }

    private static List<org.apache.paimon.io.DataFileMeta> files(OracleTable table)
    {
        return files(table.paimon().newReadBuilder());
    }

    private static List<org.apache.paimon.io.DataFileMeta> files(ReadBuilder read)
    {
        return read.newScan().plan().splits().stream().flatMap(split -> ((DataSplit) split).dataFiles().stream()).toList();
    }
}
