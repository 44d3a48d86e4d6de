package dev.trinopaimon.product.write;

import com.google.common.collect.ObjectArrays;
import dev.trinopaimon.format.model.ManifestEntry;
import org.apache.paimon.schema.SchemaChange;
import org.junit.jupiter.api.Test;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

final class TestPostponedRows
{
    @Test
    void testWaitingRowsCannotUndoAChange()
    {
        WrittenTable table = create();
        table.update("INSERT INTO %s VALUES (1, 1, 0), (2, 1, 0), (2, 2, 0)", 3);
        table.oracle().insert(row(1, 1, 9), row(1, 2, 9), row(3, 1, 9), row(4, 1, 9));
        Set<Path> files = table.files();
        for (String statement : List.of(
                "DELETE FROM %s WHERE k = 1",
                "DELETE FROM %s WHERE p = 1 AND k = 2",
                "DELETE FROM %s WHERE p % 4 = 3 AND v = 9",
                "UPDATE %s SET v = 5 WHERE p = 3",
                "UPDATE %s SET p = 1 WHERE p = 2 AND k = 2",
                "MERGE INTO %s t USING (VALUES 1) s (k) ON t.p = 2 AND t.k = s.k + 5 WHEN NOT MATCHED THEN INSERT VALUES (3, s.k, 0)")) {
            table.assertFails(statement, NOT_SUPPORTED, table.name(), "wait in the postpone bucket", "Flink or Spark");
        }
        assertThat(table.files()).isEqualTo(files);

        table.update("UPDATE %s SET v = 1 WHERE p = 2", 2);
        table.update("DELETE FROM %s WHERE p = 2 AND k = 1", 1);
        table.assertRows("1|1|0", "2|2|1");

        // Whole partitions go with their waiting rows
        table.execute("DELETE FROM %s WHERE p = 1");
        table.execute("DELETE FROM %s WHERE p % 4 = 3");
        assertThat(table.entries()).filteredOn(entry -> entry.bucket().bucket() < 0).hasSize(1);
        table.execute("TRUNCATE TABLE %s");
        assertThat(table.entries()).isEmpty();
    }

    @Test
    void testTargetsDecideTheBucketsOfANewPartition()
    {
        WrittenTable table = create("postpone.target-row-num-per-bucket=2");
        table.oracle().insertAll(IntStream.range(0, 5).mapToObj(key -> row(1, key, 0)).toList());
        table.update("INSERT INTO %s VALUES (1, 9, 0), (2, 1, 0), (2, 2, 0)", 3);
        assertThat(table.entries()).filteredOn(entry -> entry.bucket().bucket() >= 0).extracting(ManifestEntry::totalBuckets).containsExactlyInAnyOrder(3, 1);

        Set<Path> files = table.files();
        table.assertFails("INSERT INTO %s VALUES (3, 1, 0), (3, 2, 0), (3, 3, 0)", NOT_SUPPORTED, "'postpone.target-row-num-per-bucket' asks for 2 buckets", "p=3", "postpone.default-bucket-num");
        assertThat(table.files()).isEqualTo(files);
        create("postpone.target-size-per-bucket=100b").assertFails("INSERT INTO %s VALUES (1, 1, 0)", NOT_SUPPORTED, "postpone.target-size-per-bucket");
        create("postpone.target-size-per-bucket=100b", "postpone.default-bucket-num=2").update("INSERT INTO %s VALUES (1, 1, 0)", 1);
    }

    @Test
    void testTableThatWantsBatchesPostponed()
    {
        WrittenTable table = create();
        table.update("INSERT INTO %s VALUES (1, 1, 0), (2, 1, 0)", 2);
        table.oracle().insert(row(1, 1, 9)).alter(SchemaChange.setOption("postpone.batch-write-fixed-bucket", "false"));
        table.assertFails("INSERT INTO %s VALUES (1, 1, 1)", NOT_SUPPORTED, "postpone.batch-write-fixed-bucket", "p=1 has rows that wait");
        table.assertFails("INSERT INTO %s VALUES (3, 1, 1)", NOT_SUPPORTED, "postpone.batch-write-fixed-bucket", "p=3 has no buckets yet");
        table.update("INSERT INTO %s VALUES (2, 1, 1)", 1);
        table.assertRows("1|1|0", "2|1|1");
    }

    private static WrittenTable create(String... options)
    {
        return WrittenTable.byPaimon("p INT, k INT, v INT", ObjectArrays.concat(new String[] {"primary-key=p,k", "partition=p", "bucket=-2"}, options, String.class));
    }
}
