package dev.trinopaimon.product.features;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.product.differential.EvolvingTable;
import dev.trinopaimon.product.read.ScanCounters;
import dev.trinopaimon.writer.testing.PaimonAudit;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.utils.Range;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Tables with row tracking, with and without data evolution.
 */
final class TestRowIds
{
    private static final String EVOLVING = "row_tracking_enabled = 'true', data_evolution_enabled = 'true'";

    @TestFactory
    Stream<DynamicTest> testRandomTurnsKeepRowsAndIds()
    {
        List<String> kinds = ImmutableList.of(
                "row_tracking_enabled = 'true', partitioned_by = ARRAY['p'], compaction_min_file_num = '3'",
                "row_tracking_enabled = 'true', deletion_vectors_enabled = 'true', file_format = 'orc', clustering_columns = 'a'",
                EVOLVING + ", partitioned_by = ARRAY['p'], write_buffer_size = '1 kb', file_format = 'avro'",
                EVOLVING + ", deletion_vectors_enabled = 'true', source_split_target_size = '1 kb', parquet_page_row_count_limit = '7', file_index_range_bitmap_columns = 'a'");
        return kinds.stream().map(kind -> DynamicTest.dynamicTest(kind, () -> new Turns(kind).run(new Random(kind.hashCode() + Long.getLong("seed", 0)), Integer.getInteger("steps", 12))));
    }

    @Test
    void testVersionIsTheSnapshotThatLastChangedTheRow()
    {
        OracleTable table = Sql.create("(k integer, v integer) WITH (row_tracking_enabled = 'true')").insert(row(1, 0), row(2, 0)).insert(row(3, 0));
        Sql.execute("UPDATE %s SET v = 1 WHERE k = 2".formatted(table.name()));
        Sql.alter(table, "EXECUTE compact");
        assertThat(Sql.query("TABLE \"%s$row_tracking\"".formatted(table.name()))).containsExactly("1|0|0|1", "2|1|1|3", "3|0|2|2").isEqualTo(TextRows.of(EvolvingTable.trackedRows(table)));
        assertThat(Sql.query("SELECT k FROM %s WHERE _sequence_number > 1 AND _row_id < 2".formatted(table.name()))).containsExactly("2");
        Sql.assertRefused("TABLE \"%s$row_tracking\"".formatted(Sql.create("(k integer)").name()), NOT_SUPPORTED, "row-tracking.enabled");
    }

    @Test
    void testUpdateWritesOnlyItsColumnsAndNewestFileDecidesPruning()
    {
        OracleTable table = Sql.create("(k integer, a integer, b varchar) WITH (%s)".formatted(EVOLVING)).insert(row(1, 1, "x"), row(2, 2, "y")).insert(row(3, 3, "z"));
        Sql.execute("UPDATE %s SET a = IF(k = 1, 100) WHERE k < 3".formatted(table.name()));
        assertThat(Sql.query("SELECT first_row_id, record_count, write_cols FROM \"%s$files\"".formatted(table.name()))).containsExactly("0|2|[a]", "0|2|null", "2|1|null");
        assertThat(ScanCounters.of("SELECT b FROM %s WHERE a = 100".formatted(table.name()), "filesSkipped", "x")).isEqualTo(1);
        assertThat(ScanCounters.of("SELECT b FROM %s WHERE a = 2".formatted(table.name()), "filesSkipped")).isEqualTo(3);
        assertThat(ScanCounters.of("SELECT b FROM %s WHERE _row_id = 2".formatted(table.name()), "filesSkipped", "z")).isEqualTo(2);
        assertThat(ScanCounters.of("SELECT count(*) FROM " + table.name(), "filesOpened", "3")).isZero();

        Sql.alter(table, "RENAME COLUMN a TO renamed");
        Sql.alter(table, "ADD COLUMN a integer");
        Sql.assertBothRead(table, "1|100|x|null", "2|null|y|null", "3|3|z|null");
        assertThat(Sql.query("SELECT rowkind, renamed FROM \"%s$audit_log\"".formatted(table.name()))).containsExactly("+I|100", "+I|3", "+I|null");
        String changes = "SELECT k FROM TABLE(system.table_changes(schema_name => 'test', table_name => '" + table.name() + "', incremental_between => '%s'))";
        assertThat(Sql.query(changes.formatted("1,2"))).containsExactly("3");
        Sql.assertRefused(changes.formatted("1,3"), NOT_SUPPORTED, "single columns", "$row_tracking");
    }

    @Test
    void testRacingChangesOfARangeLoseNothing()
    {
        OracleTable table = Sql.create("(k integer, n integer) WITH (%s, deletion_vectors_enabled = 'true')".formatted(EVOLVING)).insert(row(1, 0), row(2, 0)).insert(row(3, 0));
        AtomicInteger increments = new AtomicInteger();
        Runnable increment = () -> {
            Sql.execute("UPDATE %s SET n = n + 1 WHERE k = 1".formatted(table.name()));
            increments.incrementAndGet();
        };
        for (int round = 0; round < 3; round++) {
            Sql.race(ImmutableList.of(increment, increment, () -> Sql.alter(table, "EXECUTE compact")), TRANSACTION_CONFLICT);
        }
        Sql.assertBothRead(table, "1|" + increments.get(), "2|0", "3|0");
    }

    @Test
    void testWhatCannotStayInPlaceIsRefused()
    {
        OracleTable table = Sql.create("WITH (%s, partitioned_by = ARRAY['p']) AS SELECT k, 1 AS p FROM UNNEST(sequence(1, 500)) t (k)".formatted(EVOLVING));
        Sql.assertRefused("UPDATE %s SET p = 2".formatted(table.name()), NOT_SUPPORTED, "cannot leave its partition");
        Sql.assertRefused("DELETE FROM %s WHERE k %% 2 = 0".formatted(table.name()), NOT_SUPPORTED, "more than 100 files", "deletion-vectors.enabled");
        PaimonAudit.assertNoFileMissingOrUnused(table);
    }

    /**
     * Paimon and Trino change a table of (k, p, a, b) in turn, and both must see what a model does.
     */
    private static final class Turns
    {
        private final OracleTable table;
        private final boolean evolves;
        private final SortedMap<Integer, List<Object>> model = new TreeMap<>();
        private final Map<Object, Object> idsByKey = new HashMap<>();
        private int nextKey;

        Turns(String properties)
        {
            this.table = Sql.create("(k integer, p integer, a integer, b varchar) WITH (%s)".formatted(properties));
            this.evolves = properties.contains(EVOLVING);
        }

        void run(Random random, int steps)
        {
            for (int step = 0; step < steps; step++) {
                int remainder = random.nextInt(9);
                int value = step;
                switch (step < 2 ? step : (step + random.nextInt(2)) % 7) {
                    case 0 -> table.insertAll(newRows(20 + random.nextInt(100)));
                    case 1 -> Sql.execute("INSERT INTO %s VALUES %s".formatted(table.name(), values(newRows(1 + random.nextInt(30)))));
                    case 2 -> {
                        Sql.execute("UPDATE %s SET a = IF(k %% 2 = 0, %s) WHERE k %% 9 = %s".formatted(table.name(), value, remainder));
                        model.values().stream().filter(row -> keyOf(row) % 9 == remainder).forEach(row -> row.set(2, keyOf(row) % 2 == 0 ? value : null));
                    }
                    case 3 -> merge(remainder, value);
                    case 4 -> Sql.alter(table, "EXECUTE compact");
                    case 5 -> rewriteInPaimon(random);
                    default -> {
                        if (evolves) {
                            EvolvingTable.compact(table.paimon());
                        }
                    }
                }
                check(random.nextInt(step + 1));
            }
        }

        private void merge(int remainder, int value)
        {
            List<List<Object>> matched = model.values().stream().filter(row -> keyOf(row) % 9 == remainder).toList();
            Sql.execute(
                    """
                    MERGE INTO %s t USING (VALUES %s) s (k, p, a, b) ON t.k = s.k
                    WHEN MATCHED AND t.k %% 4 = 0 THEN DELETE
                    WHEN MATCHED AND t.k %% 4 = 1 THEN UPDATE SET a = %3$s
                    WHEN MATCHED THEN UPDATE SET b = 'merged %3$s'
                    WHEN NOT MATCHED THEN INSERT VALUES (s.k, s.p, s.a, s.b)
                    """.formatted(table.name(), values(ImmutableList.copyOf(Iterables.concat(matched, newRows(3)))), value));
            matched.forEach(row -> row.set(keyOf(row) % 4 == 1 ? 2 : 3, keyOf(row) % 4 == 1 ? (Object) value : "merged " + value));
            matched.stream().map(Turns::keyOf).filter(key -> key % 4 == 0).forEach(model::remove);
        }

        private void rewriteInPaimon(Random random)
        {
            if (!evolves || !table.paimon().partitionKeys().isEmpty()) {
                return;
            }
            List<ManifestEntry> files = table.paimon().store().newScan().plan().files();
            Range ids = files.get(random.nextInt(files.size())).file().nonNullRowIdRange();
            EvolvingTable.writeColumns(table, "b", ids.from, LongStream.rangeClosed(ids.from, ids.to).mapToObj(id -> GenericRow.of(BinaryString.fromString("row " + id))).toList());
            model.forEach((key, row) -> Optional.of((long) idsByKey.get(key)).filter(id -> id >= ids.from && id <= ids.to).ifPresent(id -> row.set(3, "row " + id)));
        }

        private void check(int wanted)
        {
            List<List<Object>> tracked = EvolvingTable.trackedRows(table);
            assertThat(TextRows.of(Lists.transform(tracked, row -> row.subList(0, 4)))).as("Paimon").isEqualTo(TextRows.of(model.values()));
            assertThat(Sql.query("TABLE \"%s$row_tracking\"".formatted(table.name()))).as("Trino").isEqualTo(TextRows.of(tracked));
            tracked.forEach(row -> assertThat(idsByKey.computeIfAbsent(row.getFirst(), _ -> row.get(4))).as("id of %s", row).isEqualTo(row.get(4)));
            assertThat(idsByKey.values()).doesNotHaveDuplicates();
            assertThat(Sql.query("SELECT * FROM %s WHERE a = %s".formatted(table.name(), wanted)))
                    .isEqualTo(TextRows.of(model.values().stream().filter(row -> Objects.equals(row.get(2), wanted)).toList()));
        }

        private List<List<Object>> newRows(int count)
        {
            List<List<Object>> rows = IntStream.range(nextKey, nextKey + count).mapToObj(key -> row(key, key % 2, key % 5, "new")).toList();
            rows.forEach(row -> model.put(keyOf(row), row));
            nextKey += count;
            return rows;
        }

        private static int keyOf(List<Object> row)
        {
            return (int) row.getFirst();
        }

        private static String values(List<List<Object>> rows)
        {
            return rows.stream().map(row -> "(%s, %s, %s, '%s')".formatted(row.toArray())).collect(joining(", "));
        }
    }
}
