package dev.trinopaimon.product.write;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import io.trino.Session;
import org.apache.paimon.data.GenericRow;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;

final class TestRowChanges
{
    private static final List<String> KEY_LAYOUTS = ImmutableList.of(
            "primary_key = ARRAY['k', 'p'], partitioned_by = ARRAY['p'], bucket = '3'",
            "primary_key = ARRAY['k', 'p'], partitioned_by = ARRAY['p'], dynamic_bucket_target_row_num = '2'",
            "primary_key = ARRAY['k'], partitioned_by = ARRAY['p']");

    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testKeysAndPartitionsChange()
    {
        for (String layout : KEY_LAYOUTS) {
            WrittenTable table = WrittenTable.create("v varchar, p int, k bigint", layout);
            table.update("INSERT INTO %s VALUES ('a', 1, 1), ('b', 1, 2), ('c', 1, 3), ('d', 2, 7)", 4);
            table.update("UPDATE %s SET k = k + 1", 4);
            table.assertRows("a|1|2", "b|1|3", "c|1|4", "d|2|8");
            table.update("UPDATE %s SET k = 5 - k WHERE k IN (2, 3)", 2);
            table.update("UPDATE %s SET p = 3 - p WHERE k > 3", 2);
            table.assertRows("a|1|3", "b|1|2", "c|2|4", "d|1|8");
            table.update(
                    """
                    MERGE INTO %s t USING (VALUES 2, 3, 4, 9) s(k) ON t.k = s.k
                    WHEN MATCHED AND s.k = 2 THEN DELETE
                    WHEN MATCHED AND s.k = 3 THEN UPDATE SET k = 2
                    WHEN MATCHED THEN UPDATE SET v = NULL
                    WHEN NOT MATCHED THEN INSERT VALUES ('e', 3, s.k)
                    """,
                    4);
            table.assertRows("a|1|2", "d|1|8", "e|3|9", "null|2|4");
        }
    }

    @Test
    void testCollidingKeysAreRefusedAndLeaveNoFile()
    {
        for (String layout : KEY_LAYOUTS) {
            WrittenTable table = WrittenTable.create("k bigint, p int, v varchar", layout);
            table.update("INSERT INTO %s VALUES (1, 1, 'a'), (2, 1, 'b'), (3, 1, 'c')", 3);
            Set<Path> files = table.files();
            for (String statement : ImmutableList.of(
                    "UPDATE %s SET k = 2 WHERE k = 1",
                    "MERGE INTO %s t USING (VALUES 2) s(k) ON false WHEN NOT MATCHED THEN INSERT VALUES (s.k, 1, 'x')",
                    "UPDATE %s SET k = 9 WHERE k < 3",
                    "MERGE INTO %s t USING (VALUES 9, 9) s(k) ON t.k = s.k WHEN NOT MATCHED THEN INSERT VALUES (s.k, 1, 'x')")) {
                table.assertFails(statement, CONSTRAINT_VIOLATION, "would leave two rows with the primary key k = ");
            }
            table.assertRows("1|1|a", "2|1|b", "3|1|c");
            assertThat(table.files()).isEqualTo(files);

            // A deleted key is free again
            table.update("DELETE FROM %s WHERE k = 2", 1);
            table.update("UPDATE %s SET k = 2 WHERE k = 1", 1);
            table.assertRows("2|1|a", "3|1|c");
        }
    }

    @Test
    void testKeyCannotMoveOntoOneInAnotherPartition()
    {
        WrittenTable table = WrittenTable.create("k bigint, p int", "primary_key = ARRAY['k'], partitioned_by = ARRAY['p']");
        table.update("INSERT INTO %s VALUES (1, 1), (2, 2)", 2);
        table.assertFails("UPDATE %s SET k = 2 WHERE k = 1", CONSTRAINT_VIOLATION, "primary key k = 2");
        table.assertFails("UPDATE %s SET k = 3", CONSTRAINT_VIOLATION, "primary key k = 3");
        table.update("UPDATE %s SET k = 3 - k", 2);
        table.assertRows("1|2", "2|1");
    }

    @Test
    void testUpdateWaitsForHiddenChangeOfItsKey()
    {
        WrittenTable table = WrittenTable.byPaimon("k INT, v INT", "primary-key=k", "bucket=2", "deletion-vectors.enabled=true");
        table.update("INSERT INTO %s VALUES (1, 0), (2, 0), (3, 0), (4, 0)", 4);
        table.oracle().commit(ImmutableMap.of("write-only", "true"), (_, writer) -> writer.write(GenericRow.of(1, 100)));
        Set<Path> files = table.files();
        table.assertFails("UPDATE %s SET v = v + 1", TRANSACTION_CONFLICT, "changed the key k = 1");
        assertThat(table.files()).isEqualTo(files);

        table.execute("ALTER TABLE %s EXECUTE compact");
        table.update("UPDATE %s SET v = v + 1", 4);
        table.assertRows("1|101", "2|1", "3|1", "4|1");
    }

    @Test
    void testUpdateOfAggregateSetsIt()
    {
        WrittenTable table = WrittenTable.byPaimon("k INT, n BIGINT", "primary-key=k", "bucket=1", "merge-engine=aggregation", "fields.n.aggregate-function=sum");
        table.update("INSERT INTO %s VALUES (1, 10), (2, 1), (3, 1)", 3);
        table.update("INSERT INTO %s VALUES (1, 5), (2, 1)", 2);
        table.update("UPDATE %s SET n = 100 WHERE k = 1", 1);
        table.update("DELETE FROM %s WHERE k = 3", 1);
        table.assertRows("1|100", "2|2");
        table.oracle().insert(TextRows.row(1, 1L), TextRows.row(3, 7L)).compact();
        table.assertRows("1|101", "2|2", "3|7");
    }

    @Test
    void testPartialUpdateTakesNullsAndDeletes()
    {
        WrittenTable table = WrittenTable.byPaimon("k INT, a STRING, b STRING", "primary-key=k", "bucket=1", "merge-engine=partial-update");
        table.update("INSERT INTO %s VALUES (1, 'a', NULL), (1, NULL, 'b'), (2, 'c', 'd')", 3);
        assertThat(table.dataFiles()).extracting(DataFileMeta::rowCount).containsExactly(2L);
        table.update("UPDATE %s SET a = 'x' WHERE k = 1", 1);
        assertThat(table.latestSnapshot().commitKind()).as("an update that merges exactly").isEqualTo(CommitKind.APPEND);
        table.update("UPDATE %s SET b = NULL WHERE k = 1", 1);
        table.update("DELETE FROM %s WHERE k = 2", 1);
        table.assertRows("1|x|null");
    }

    @Test
    void testDeletedValuesStayGoneAfterMinorCompaction()
    {
        WrittenTable table = WrittenTable.byPaimon(
                "k INT, v STRING", "primary-key=k", "bucket=1", "merge-engine=partial-update", "partial-update.remove-record-on-delete=true", "num-sorted-run.compaction-trigger=3");
        // The first run is so much larger that compactions leave it out
        table.update("INSERT INTO %s SELECT k, to_hex(md5(to_big_endian_32(CAST(k AS int)))) FROM UNNEST(sequence(1, 2000)) t(k)", 2000);
        table.oracle().compact();
        table.update("DELETE FROM %s WHERE k = 1", 1);
        table.update("INSERT INTO %s VALUES (1, NULL)", 1);
        table.oracle().compact(false);
        assertThat(table.oracle().read()).hasSize(2000).contains("1|null");
    }

    @Test
    void testRewriteSparesSectionsWithoutChanges()
    {
        WrittenTable table = WrittenTable.byPaimon("k INT, v INT", "primary-key=k", "bucket=1", "merge-engine=partial-update", "write-only=true");
        table.update("INSERT INTO %s VALUES (1, 1), (2, 1)", 2);
        table.update("INSERT INTO %s VALUES (11, 1), (12, 1)", 2);
        table.update("INSERT INTO %s VALUES (21, 1), (22, 1)", 2);
        DataFileMeta middle = table.dataFiles().get(1);
        table.update("MERGE INTO %s t USING (VALUES 0, 2, 5, 15, 21, 30) s(k) ON t.k = s.k WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (s.k, 2)", 6);
        assertThat(table.dataFiles()).contains(middle);
        table.assertRows("0|2", "1|1", "5|2", "11|1", "12|1", "15|2", "22|1", "30|2");
        table.oracle().compact();
        table.assertRows("0|2", "1|1", "5|2", "11|1", "12|1", "15|2", "22|1", "30|2");
    }

    @Test
    void testSequenceFieldDoesNotSwallowChanges()
    {
        WrittenTable table = WrittenTable.byPaimon("k INT, s INT, v INT", "primary-key=k", "bucket=1", "sequence.field=s", "write-only=true");
        table.update("INSERT INTO %s VALUES (1, 5, 1), (1, 3, 2), (2, 5, 1)", 3);
        table.update("UPDATE %s SET v = v + 10", 2);
        assertThat(table.latestSnapshot().commitKind()).isEqualTo(CommitKind.APPEND);
        table.update("UPDATE %s SET s = 4, v = 0 WHERE k = 1", 1);
        table.assertRows("1|4|0", "2|5|11");

        // As in Paimon, the delete outranks an INSERT with a lower value; it does not outrank a MERGE
        table.update("DELETE FROM %s WHERE k = 2", 1);
        table.update("INSERT INTO %s VALUES (2, 3, 3)", 1);
        table.assertRows("1|4|0");
        table.update("MERGE INTO %s t USING (VALUES 2) s(k) ON t.k = s.k WHEN NOT MATCHED THEN INSERT VALUES (2, 3, 4)", 1);
        table.assertRows("1|4|0", "2|3|4");
    }

    @Test
    void testRewriteIsRefusedWhereTheChangelogCannotCarryIt()
    {
        WrittenTable sums = WrittenTable.byPaimon("k INT, n BIGINT", "primary-key=k", "bucket=1", "merge-engine=aggregation", "fields.n.aggregate-function=sum", "changelog-producer=input");
        sums.update("INSERT INTO %s VALUES (1, 15)", 1);
        Set<Path> files = sums.files();
        sums.assertFails("UPDATE %s SET n = 100", NOT_SUPPORTED, "allow_changes_without_changelog");
        sums.assertFails("DELETE FROM %s WHERE k = 1", NOT_SUPPORTED, "allow_changes_without_changelog");
        assertThat(sums.files()).isEqualTo(files);
        sums.assertRows("1|15");

        WrittenTable ordered = WrittenTable.byPaimon("k INT, s INT", "primary-key=k", "bucket=1", "sequence.field=s", "changelog-producer=input");
        ordered.update("INSERT INTO %s VALUES (1, 5)", 1);
        ordered.update("UPDATE %s SET s = 4", 1);
        ordered.assertRows("1|4");
        ordered.update("UPDATE %s SET s = 6", 1);
        ordered.assertRows("1|6");
    }

    @Test
    void testKeyWithTrailingSpacesIsNotDoubled()
    {
        WrittenTable table = WrittenTable.byPaimon("k CHAR(4), v INT", "primary-key=k", "bucket=4");
        table.oracle().insert(TextRows.row("a  ", 1), TextRows.row("b ", 1), TextRows.row("c", 1));
        table.assertFails("UPDATE %s SET v = 2", NOT_SUPPORTED, "key column 'k'", "k = k");
        table.assertFails("MERGE INTO %s USING (VALUES 1) s (x) ON true WHEN MATCHED AND k = 'c' THEN UPDATE SET k = 'd' WHEN MATCHED THEN UPDATE SET v = 2", NOT_SUPPORTED, "key column 'k'");
        table.update("UPDATE %s SET v = 3 WHERE k = 'c'", 1);
        assertThat(table.oracle().read()).containsExactly("a  |1", "b |1", "c|3");

        table.update("DELETE FROM %s WHERE k = 'b'", 1);
        table.update("UPDATE %s SET v = 2, k = k", 2);
        assertThat(table.oracle().read()).containsExactly("a|2", "c|2");
    }

    @Test
    void testRowWithAnAggregatedPartitionIsNotSoughtElsewhere()
    {
        WrittenTable table = WrittenTable.byPaimon("k INT, p INT, n INT", "primary-key=k", "partition=p", "bucket=1", "merge-engine=aggregation", "fields.default-aggregate-function=sum");
        table.oracle().insert(TextRows.row(1, 1, 5)).insert(TextRows.row(1, 1, 5));
        table.assertRows("1|2|10");
        table.assertFails("DELETE FROM %s WHERE k = 1", NOT_SUPPORTED, "lacks a partition column");
    }

    @Test
    void testDeleteRecordsFillNotNullColumns()
    {
        WrittenTable table = WrittenTable.create("k int, v varchar NOT NULL, w varchar", "primary_key = ARRAY['k'], bucket = '1'");
        table.update("INSERT INTO %s VALUES (1, 'a', 'b'), (2, 'c', 'd')", 2);
        table.update("DELETE FROM %s WHERE w = 'b'", 1);
        table.assertRows("2|c|d");
    }

    @Test
    void testBucketedAppendKeepsRowOrder()
    {
        WrittenTable table = WrittenTable.byPaimon("k INT", "bucket=1", "bucket-key=k", "write-only=true");
        table.update("INSERT INTO %s VALUES 9, 3, 7", 3);
        table.update("INSERT INTO %s VALUES 2, 8", 2);
        table.update("DELETE FROM %s WHERE k = 3", 1);
        table.update("INSERT INTO %s VALUES 1", 1);
        assertThat(table.oracle().rows()).extracting(List::getFirst).containsExactly(9, 7, 2, 8, 1);
    }

    @Test
    void testAppendTableWithVectorsKeepsItsFiles()
    {
        WrittenTable table = WrittenTable.byPaimon("k INT", "deletion-vectors.enabled=true", "write-only=true");
        table.oracle().insert(TextRows.row(1), TextRows.row(2), TextRows.row(3), TextRows.row(4));
        List<DataFileMeta> files = table.dataFiles();
        table.update("DELETE FROM %s WHERE k = 1", 1);
        table.update("DELETE FROM %s WHERE k = 3", 1);
        assertThat(table.dataFiles()).isEqualTo(files);
        table.update("INSERT INTO %s VALUES 5", 1);
        table.assertRows("2", "4", "5");
        table.update("DELETE FROM %s", 3);
    }

    @Test
    void testOverwriteBehaviorDoesNotAffectRowChanges()
    {
        for (String layout : KEY_LAYOUTS) {
            WrittenTable table = WrittenTable.create("k int, p int", layout);
            table.update("INSERT INTO %s SELECT k, 1 FROM UNNEST(sequence(1, 12)) t(k)", 12);
            Session overwrite = cluster.sessionWith("insert_existing_partitions_behavior", "OVERWRITE");
            cluster.execute(overwrite, "DELETE FROM %s WHERE k > 3".formatted(table.name()));
            cluster.execute(overwrite, "UPDATE %s SET k = k + 8 WHERE k > 1".formatted(table.name()));
            table.assertRows("1|1", "10|1", "11|1");
        }
    }

    @Test
    void testWholePartitionsAreDeletedWithoutReadingThem()
            throws IOException
    {
        WrittenTable table = WrittenTable.create("k int, p int", "primary_key = ARRAY['k', 'p'], partitioned_by = ARRAY['p'], bucket = '2'");
        table.update("INSERT INTO %s VALUES (1, 1), (2, 1), (3, 2), (4, 3)", 4);
        table.update("INSERT INTO %s VALUES (3, 2)", 1);
        for (Path file : table.files()) {
            if (file.toString().contains("/p=1/") || file.toString().contains("/p=2/")) {
                Files.delete(file);
            }
        }
        table.update("DELETE FROM %s WHERE p = 1", 2);
        assertThat(table.execute("DELETE FROM %s WHERE p = 2").getUpdateCount()).as("rows among unmerged records").isEmpty();
        table.assertRows("4|3");
        table.execute("TRUNCATE TABLE %s");
        table.assertRows();
    }
}
