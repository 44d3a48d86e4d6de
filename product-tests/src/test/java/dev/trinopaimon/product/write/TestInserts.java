package dev.trinopaimon.product.write;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.PaimonErrorCode;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.differential.OracleWriter;
import dev.trinopaimon.writer.testing.PaimonAudit;
import io.trino.Session;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.source.ReadBuilder;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.StandardErrorCode.DIVISION_BY_ZERO;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestInserts
{
    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testValuesAreStoredAsWritten()
    {
        WrittenTable table = WrittenTable.unborn();
        table.update(
                """
                CREATE TABLE %s WITH (primary_key = ARRAY['k'], bucket = '2') AS SELECT
                    CAST(-12.34 AS decimal(38, 2)) k, MAP(ARRAY['a'], ARRAY[1]) m, ARRAY[1, NULL] a, CAST(ROW(1, 'x') AS ROW(i int, s varchar)) r,
                    TIMESTAMP '2024-01-02 03:04:05.678 Asia/Shanghai' z
                """,
                1);
        table.assertRows("-12.34|{a=1}|[1,null]|[1,x]|2024-01-01T19:04:05.678Z");
    }

    @Test
    void testNullAndBlankPartitions()
    {
        WrittenTable table = WrittenTable.create("k int, p varchar", "partitioned_by = ARRAY['p']");
        table.update("INSERT INTO %s VALUES (1, NULL), (2, ''), (3, 'a'), (4, NULL), (5, '')", 5);
        table.update("DELETE FROM %s WHERE k > 3", 2);
        table.assertRows("1|null", "2|", "3|a");
        table.update("DELETE FROM %s WHERE p IS NULL", 1);
        table.assertRows("2|", "3|a");
    }

    @Test
    void testFailedCreateLeavesNothing()
            throws IOException
    {
        WrittenTable table = WrittenTable.unborn();
        table.assertFails("CREATE TABLE %s AS SELECT 1 / (orderkey - 60000) k FROM tpch.tiny.orders", DIVISION_BY_ZERO, "Division by zero");
        table.assertFails("CREATE TABLE %s WITH (primary_key = ARRAY['k']) AS SELECT * FROM (VALUES 1, NULL) t(k)", CONSTRAINT_VIOLATION, "NOT NULL column: k");
        assertThat(cluster.query("SHOW TABLES")).doesNotContain(table.name());
        assertThat(table.oracle().directory()).doesNotExist();
    }

    @Test
    void testCreateOrReplace()
    {
        WrittenTable table = WrittenTable.unborn();
        String create = "CREATE OR REPLACE TABLE %s WITH (primary_key = ARRAY['k']) AS ";
        table.update(create + "SELECT * FROM (VALUES 1, 2, 3) t(k)", 3);
        table.update(create + "SELECT k + 1 k FROM %s", 3);
        table.update("INSERT INTO %s VALUES 1, 2", 2);
        table.assertRows("1", "2", "3", "4");
        table.assertFails(create + "SELECT 1 / (k - 4) k, 'x' v FROM %s", DIVISION_BY_ZERO, "Division by zero");
        table.update(create + "SELECT k, 'x' v FROM %s WHERE k < 3", 2);
        table.assertRows("1|x", "2|x");
    }

    @Test
    void testExistingPartitionsBehavior()
    {
        WrittenTable table = WrittenTable.create("k int, p int", "partitioned_by = ARRAY['p']");
        Session error = cluster.sessionWith("insert_existing_partitions_behavior", "ERROR");
        Session overwrite = cluster.sessionWith("insert_existing_partitions_behavior", "OVERWRITE");
        String insert = "INSERT INTO " + table.name();
        cluster.execute(error, insert + " VALUES (1, 1)");
        cluster.execute(error, insert + " VALUES (2, 2)");
        assertThatThrownBy(() -> cluster.execute(error, insert + " VALUES (3, 2), (3, 3)")).hasMessageContaining("partition p=2 already has data");
        cluster.execute(overwrite, insert + " SELECT 0, 0 WHERE false");
        cluster.execute(overwrite, insert + " VALUES (4, 2)");
        table.assertRows("1|1", "4|2");

        table.execute("ALTER TABLE %s SET PROPERTIES dynamic_partition_overwrite = 'false'");
        cluster.execute(overwrite, insert + " VALUES (5, 5)");
        table.assertRows("5|5");

        WrittenTable global = WrittenTable.create("k int, p int", "primary_key = ARRAY['k'], partitioned_by = ARRAY['p']");
        global.update("INSERT INTO %s VALUES (1, 1)", 1);
        assertThatThrownBy(() -> cluster.execute(overwrite, "INSERT INTO " + global.name() + " VALUES (1, 2)")).hasMessageContaining("a key could end up in two partitions");
    }

    @Test
    void testDefaultsFillOmittedColumns()
    {
        WrittenTable table = WrittenTable.create("k int, p varchar DEFAULT 'x', v int DEFAULT 7", "primary_key = ARRAY['k', 'p'], partitioned_by = ARRAY['p'], bucket = '1'");
        table.update("INSERT INTO %s (k) VALUES 1", 1);
        table.update("INSERT INTO %s (v, k) VALUES (NULL, 2)", 1);
        table.update("MERGE INTO %s t USING (VALUES 3) s(k) ON t.k = s.k WHEN NOT MATCHED THEN INSERT (k) VALUES (s.k)", 1);
        table.assertRows("1|x|7", "2|x|null", "3|x|7");
        table.assertFails("INSERT INTO %s (v) VALUES 1", CONSTRAINT_VIOLATION, "NOT NULL column: k");
    }

    @Test
    void testNestedDefaultFillsInsertsButNotUpdates()
    {
        WrittenTable table = WrittenTable.create("k int, a array(int)", "primary_key = ARRAY['k'], bucket = '1'");
        table.oracle().alter(SchemaChange.updateColumnDefaultValue(new String[] {"a"}, "[7]"));
        table.update("INSERT INTO %s (k) VALUES 1, 2", 2);
        table.update("MERGE INTO %s t USING (VALUES 2, 3) s(k) ON t.k = s.k WHEN MATCHED THEN UPDATE SET k = 4, a = NULL WHEN NOT MATCHED THEN INSERT (k) VALUES (s.k)", 2);
        table.assertRows("1|[7]", "3|[7]", "4|null");
    }

    @Test
    void testIgnoreDeleteRefusesOnlyAKeyThatChangesItsPartition()
    {
        WrittenTable table = WrittenTable.byPaimon("k INT, p INT", "primary-key=k", "partition=p", "ignore-delete=true");
        table.update("INSERT INTO %s VALUES (1, 1), (2, 1)", 2);
        assertThatThrownBy(() -> table.update("INSERT INTO %s VALUES (1, 2)", 1)).hasMessageContaining("'ignore-delete'");
        table.update("UPDATE %s SET p = 3 WHERE k = 2", 1);
        table.update("INSERT INTO %s VALUES (2, 3)", 1);
        table.assertRows("1|1", "2|3");
    }

    @Test
    void testStrictPartitionFormat()
    {
        WrittenTable table = WrittenTable.byPaimon("k INT, dt STRING", "partition=dt", "partition.timestamp-formatter=yyyyMMdd", "partition.timestamp-format.strict=true");
        assertThatThrownBy(() -> table.update("INSERT INTO %s VALUES (1, '20240102'), (2, '2024-01-02')", 2)).hasMessageContaining("dt=2024-01-02");
        table.update("INSERT INTO %s VALUES (1, '20240102')", 1);
        table.assertRows("1|20240102");
        PaimonAudit.assertNoFileMissingOrUnused(table.oracle());

        WrittenTable withoutFormat = WrittenTable.byPaimon("k INT, region STRING", "partition=region", "partition.timestamp-format.strict=true");
        withoutFormat.oracle().insert(TextRows.row(1, "eu"));
        withoutFormat.update("INSERT INTO %s VALUES (2, 'eu')", 1);
    }

    @Test
    void testEncryptedTableGetsNoPlainFiles()
    {
        WrittenTable table = WrittenTable.byPaimon("k INT", "parquet.crypto.factory.class=com.example.Keys");
        assertThatThrownBy(() -> table.update("INSERT INTO %s VALUES 1", 1)).hasMessageContaining("'parquet.crypto.factory.class'");
    }

    @Test
    void testRowKindField()
    {
        String changes = "INSERT INTO %s VALUES (1, '-D'), (2, '-u'), (3, '+U'), (4, '+I'), (4, '-D')";
        Map<String, List<String>> outcomes = ImmutableMap.of(
                "ignore-delete=false", ImmutableList.of("3|+U"),
                "ignore-update-before=true", ImmutableList.of("2|+I", "3|+U"),
                "ignore-delete=true", ImmutableList.of("1|+I", "2|+I", "3|+U", "4|+I"));
        outcomes.forEach((option, rows) -> {
            WrittenTable table = WrittenTable.byPaimon("k INT, op STRING", "primary-key=k", "bucket=1", "rowkind.field=op", option);
            table.oracle().insert(TextRows.row(1, "+I"), TextRows.row(2, "+I"));
            table.update(changes, 5);
            table.assertRows(rows, option);
            table.update("DELETE FROM %s WHERE k > 0", rows.size());
            table.assertRows();
        });

        WrittenTable partial = WrittenTable.byPaimon("k INT, op STRING", "primary-key=k", "bucket=1", "rowkind.field=op", "merge-engine=partial-update");
        partial.assertFails("INSERT INTO %s VALUES (1, 'x')", CONSTRAINT_VIOLATION, "'op' is the rowkind.field");
        partial.assertFails("INSERT INTO %s VALUES (1, '-D')", PaimonErrorCode.PAIMON_MERGE_ERROR, "partial-update");
        partial.assertRows();
    }

    @Test
    void testInputChangelog()
            throws IOException
    {
        WrittenTable table = WrittenTable.byPaimon("k INT, v STRING", "primary-key=k", "bucket=1", "changelog-producer=input", "write-only=true");
        table.update("INSERT INTO %s VALUES (2, 'a'), (1, 'b'), (2, 'c')", 3);
        assertThat(lastChangelog(table)).containsExactly("+I 1|b", "+I 2|a", "+I 2|c");
        table.update("UPDATE %s SET v = 'd' WHERE k = 1", 1);
        assertThat(lastChangelog(table)).containsExactly("-U 1|b", "+U 1|d");
        table.update("UPDATE %s SET k = k + 1", 2);
        assertThat(lastChangelog(table)).containsExactly("-D 1|d", "-U 2|c", "+U 2|d", "+I 3|c");
        table.update("DELETE FROM %s", 2);
        assertThat(lastChangelog(table)).containsExactly("-D 2|d", "-D 3|c");
    }

    @Test
    void testDynamicBucketsFillInParallel()
    {
        WrittenTable table = WrittenTable.unborn();
        table.update("CREATE TABLE %s WITH (primary_key = ARRAY['k'], dynamic_bucket_target_row_num = '1000') AS SELECT orderkey k, 1 v FROM tpch.tiny.orders", 15_000);
        assertThat(table.dataFiles()).hasSizeBetween(15, 19).allMatch(file -> file.rowCount() <= 1000);

        // Paimon finds our keys in the index, and we find the ones that it adds
        new OracleWriter(table.oracle()).write(ImmutableMap.of(), LongStream.rangeClosed(1, 3200).mapToObj(k -> OracleTable.Change.insert(k, 2)).toList());
        table.update("INSERT INTO %s SELECT k, 3 FROM %s WHERE k <= 1600 OR k > 3200", 15_800);
        assertThat(cluster.query("SELECT v, count(*), count(DISTINCT k) FROM " + table.name() + " GROUP BY v")).containsExactly("2|1600|1600", "3|15800|15800");
        assertThat(table.oracle().rows()).hasSize(17_400);
    }

    @Test
    void testDynamicBucketLimit()
    {
        WrittenTable table = WrittenTable.create("k int", "primary_key = ARRAY['k'], dynamic_bucket_target_row_num = '2', dynamic_bucket_max_buckets = '6'");
        table.update("INSERT INTO %s SELECT * FROM UNNEST(sequence(1, 100))", 100);
        table.update("INSERT INTO %s SELECT * FROM UNNEST(sequence(1, 200))", 200);
        assertThat(table.entries()).extracting(entry -> entry.bucket().bucket()).containsOnly(0, 1, 2, 3, 4, 5);
        assertThat(table.oracle().rows()).hasSize(200);
    }

    @Test
    void testChangedBucketCountIsRefusedUntilOverwritten()
    {
        WrittenTable table = WrittenTable.byPaimon("k INT", "primary-key=k", "bucket=1");
        table.update("INSERT INTO %s VALUES 1", 1);
        table.oracle().alter(org.apache.paimon.schema.SchemaChange.setOption("bucket", "8"));
        table.assertFails("INSERT INTO %s VALUES 1", NOT_SUPPORTED, "asks for 8 buckets, but the table has 1", "rescale");
        cluster.execute(cluster.sessionWith("insert_existing_partitions_behavior", "OVERWRITE"), "INSERT INTO %1$s SELECT * FROM %1$s".formatted(table.name()));
        table.update("INSERT INTO %s VALUES 1, 2", 2);
        table.assertRows("1", "2");
    }

    @Test
    void testTinyFilesOfOneStatementAreMerged()
    {
        // Each worker writes the splits that it was dealt
        Session manyWriters = Session.builder(cluster.session()).setSystemProperty("scale_writers", "false").setSystemProperty("redistribute_writes", "false").build();
        for (boolean merged : new boolean[] {true, false}) {
            WrittenTable table = WrittenTable.byPaimon("k BIGINT", "precommit-compact=" + merged, "write-only=true");
            cluster.execute(manyWriters, "INSERT INTO " + table.name() + " SELECT orderkey FROM tpch.tiny.orders");
            assertThat(table.dataFiles().size() == 1).isEqualTo(merged);
            assertThat(table.files()).filteredOn(file -> file.toString().endsWith(".parquet")).hasSameSizeAs(table.dataFiles());
            assertThat(table.oracle().rows()).hasSize(15_000).doesNotHaveDuplicates();
        }
    }

    @Test
    void testUnsupportedOptionsAreRefusedByName()
    {
        for (String option : ImmutableList.of("metadata.iceberg.storage=hive-catalog", "commit.callbacks=com.example.Hook", "write.sequence-number-init-mode=snapshot")) {
            WrittenTable table = WrittenTable.byPaimon("k INT", option);
            for (String statement : ImmutableList.of("INSERT INTO %s VALUES 1", "DELETE FROM %s WHERE k = 1", "TRUNCATE TABLE %s")) {
                table.assertFails(statement, NOT_SUPPORTED, "'" + option.substring(0, option.indexOf('=')) + "'");
            }
            assertThat(cluster.read(table.name())).isEmpty();
        }
    }

    private static List<String> lastChangelog(WrittenTable table)
            throws IOException
    {
        long id = table.latestSnapshot().id();
        ReadBuilder read = table.oracle().paimon().copy(ImmutableMap.of("scan.snapshot-id", String.valueOf(id))).newReadBuilder();
        org.apache.paimon.table.source.StreamTableScan scan = read.newStreamScan();
        // The first plan only finds the starting snapshot
        scan.plan();
        List<String> changes = new ArrayList<>();
        try (RecordReader<InternalRow> reader = read.newRead().createReader(scan.plan())) {
            reader.forEachRemaining(row -> changes.add(row.getRowKind().shortString() + " " + TextRows.format(PaimonValues.toJavaRow(read.readType(), row))));
        }
        return changes;
    }
}
