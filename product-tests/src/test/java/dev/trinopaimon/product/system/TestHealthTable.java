package dev.trinopaimon.product.system;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.OracleTable.Change;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import io.trino.Session;
import io.trino.metadata.QualifiedObjectName;
import io.trino.spi.security.Identity;
import io.trino.spi.security.ViewExpression;
import io.trino.testing.TestingAccessControlManager;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.sink.StreamTableCommit;
import org.apache.paimon.table.sink.StreamTableWrite;
import org.apache.paimon.table.sink.StreamWriteBuilder;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static dev.trinopaimon.product.ddl.Sql.assertBothRead;
import static dev.trinopaimon.product.ddl.Sql.assertRefused;
import static dev.trinopaimon.product.ddl.Sql.execute;
import static dev.trinopaimon.product.ddl.Sql.oracle;
import static dev.trinopaimon.product.ddl.Sql.query;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.StandardErrorCode.TABLE_NOT_FOUND;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN;
import static io.trino.testing.TestingAccessControlManager.privilege;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

final class TestHealthTable
{
    @Test
    void testTooManyRuns()
    {
        OracleTable table = create("p INT, k INT, v INT", "primary-key=p,k", "partition=p", "bucket=1", "write-only=true");
        assertThat(health(table, "*")).isEmpty();
        table.insertAll(IntStream.range(0, 20).mapToObj(key -> row(1, key, 0)).toList()).insert(row(2, 1, 0)).insert(row(2, 1, 1));
        for (int key = 1; key <= 4; key++) {
            table.insert(row(1, key, 1));
        }
        assertThat(health(table, "verdict")).containsExactly("HEALTHY", "HEALTHY");
        table.write(Change.delete(1, 9, 0));

        String figures = "partition, bucket, sorted_runs, files, small_files, records, delete_records, superseded_rows, verdict";
        assertThat(health(table, figures)).containsExactly("p=1|0|6|6|6|25|1|5|TOO_MANY_RUNS", "p=2|0|2|2|2|2|0|1|HEALTHY");
        long bytes = table.paimon().newSnapshotReader().partitionEntries().stream().mapToLong(entry -> entry.fileSizeInBytes()).sum();
        assertThat(health(table, "sum(bytes)")).containsExactly(Long.toString(bytes));

        assertThat(heal(table)).containsExactly("ALTER TABLE \"paimon\".\"test\".\"%s\" EXECUTE compact WHERE \"p\" = 1".formatted(table.name()));
        assertThat(health(table, figures)).containsExactly("p=1|0|1|1|1|19|0|0|HEALTHY", "p=2|0|2|2|2|2|0|1|HEALTHY");
    }

    @Test
    void testStatementsSelectPartitionsOfEveryType()
    {
        OracleTable table = create(
                "a BOOLEAN, b TINYINT, c BIGINT, d FLOAT, e DOUBLE, f DECIMAL(38, 8), g CHAR(4), h VARCHAR(9), i BYTES, j DATE, l TIME(3), m TIMESTAMP(9), n TIMESTAMP_LTZ(6), v INT",
                "partition=a,b,c,d,e,f,g,h,i,j,l,m,n",
                "partition.legacy-name=false",
                "compaction.min.file-num=2",
                "write-only=true");
        List<Object> values = row(
                true,
                (byte) -1,
                Long.MIN_VALUE,
                0.1f,
                1e-300,
                new BigDecimal("-0.00000001"),
                "a b",
                "it's",
                "é".getBytes(UTF_8),
                LocalDate.of(1969, 12, 31),
                LocalTime.of(1, 2, 3, 4_000_000),
                LocalDateTime.of(2020, 1, 2, 3, 4, 5, 6),
                Instant.parse("2020-01-02T03:04:05.000006Z"),
                1);
        List<Object> nulls = new ArrayList<>(Collections.nCopies(values.size(), null));
        List<Object> notANumber = new ArrayList<>(nulls);
        notANumber.set(0, false);
        notANumber.set(4, Double.NaN);
        table.insert(values, nulls, notANumber).insert(values, nulls, notANumber);

        List<String> statements = health(table, "statement");
        for (int done = 0; done < 3; done++) {
            assertThat(health(table, "count_if(verdict = 'TOO_MANY_SMALL_FILES')")).containsExactly(Integer.toString(3 - done));
            execute(statements.get(done));
        }
        assertThat(health(table, "files, sorted_runs, verdict")).containsOnly("1|null|HEALTHY");
    }

    @Test
    void testNamesAreQuoted()
    {
        String schema = uniqueName("Odd \"Schema\"");
        Schema definition = Schema.newBuilder().column("Se\"lect", DataTypes.STRING()).column("v", DataTypes.INT()).partitionKeys("Se\"lect").option("compaction.min.file-num", "2").build();
        oracle().createTable(schema, "Order; --", definition).insert(row("x' OR '1' = '1", 1)).insert(row("x' OR '1' = '1", 2));
        String report = "\"%s\".\"order; --$health\"".formatted(schema.replace("\"", "\"\""));
        execute(getOnlyElement(query("SELECT statement FROM " + report)));
        assertThat(query("SELECT partition, files, statement FROM " + report)).containsExactly("se\"lect=x' OR '1' = '1|1|null");
    }

    @Test
    void testDeletedRowsOfClusteredFiles()
    {
        for (boolean stillClustered : ImmutableList.of(true, false)) {
            OracleTable table = create("k INT", "deletion-vectors.enabled=true", "clustering.columns=k", "clustering.incremental=true").insertAll(rows(-2000, 3)).insert(row(3));
            execute("ALTER TABLE %s EXECUTE compact".formatted(table.name()));
            execute("DELETE FROM %s WHERE k < 3".formatted(table.name()));
            if (!stillClustered) {
                table.alter(SchemaChange.removeOption("clustering.columns"), SchemaChange.removeOption("clustering.incremental"));
            }
            assertThat(health(table, "verdict")).containsExactly("TOO_MANY_DELETES");
            heal(table);
            assertThat(health(table, "verdict")).containsExactly("HEALTHY");
            assertThat(table.read()).containsExactly("3");
        }
    }

    @Test
    void testDeleteRecords()
    {
        OracleTable table = create("k INT", "primary-key=k", "bucket=1").insertAll(rows(0, 2000)).write(Change.delete(0));
        assertThat(health(table, "verdict")).as("a few deletes slow nothing").containsExactly("HEALTHY");
        table.write(IntStream.range(1, 1500).mapToObj(Change::delete).toList());
        assertThat(health(table, "partition, verdict, delete_records, superseded_rows")).containsExactly("null|TOO_MANY_DELETES|1500|1500");
        heal(table);
    }

    @Test
    void testRowsInDeletionVectors()
    {
        OracleTable table = create("k INT", "deletion-vectors.enabled=true", "write-only=true").insertAll(rows(0, 2000));
        execute("DELETE FROM %s WHERE k >= 500".formatted(table.name()));
        assertThat(health(table, "verdict, delete_records, superseded_rows")).containsExactly("TOO_MANY_DELETES|0|1500");
        heal(table);
    }

    @Test
    void testRowsHiddenInLevel0()
    {
        OracleTable table = create("k INT", "primary-key=k", "bucket=1", "deletion-vectors.enabled=true", "write-only=true").insert(row(1));
        assertBothRead(table);
        assertThat(health(table, "verdict")).containsExactly("HIDDEN_ROWS");
        execute(getOnlyElement(health(table, "statement")));
        assertBothRead(table, "1");
    }

    @Test
    void testBucketCounts()
    {
        OracleTable table = create("k INT", "primary-key=k", "bucket=2").insertAll(IntStream.range(0, 20).mapToObj(key -> row(key)).toList()).alter(SchemaChange.setOption("bucket", "3"));
        assertThat(health(table, "verdict")).containsOnly("BUCKET_COUNT_DIFFERS");
        assertThat(heal(table)).singleElement().asString().endsWith("EXECUTE rescale(bucket => 3)");

        OracleTable scattered = create("k INT", "primary-key=k", "bucket=64").insert(row(1));
        assertThat(health(scattered, "verdict")).containsExactly("BUCKETS_TOO_SMALL");
        assertThat(heal(scattered)).singleElement().asString().endsWith("EXECUTE rescale(bucket => 1)");
    }

    @Test
    void testAdviceForABranchNamesIt()
    {
        OracleTable table = create("k INT", "primary-key=k", "bucket=64").insert(row(1));
        execute("CREATE BRANCH \"Dev\" IN TABLE " + table.name());
        String branch = "\"%s$branch_dev$health\"".formatted(table.name());
        execute(getOnlyElement(query("SELECT statement FROM " + branch)));
        assertThat(query("SELECT verdict FROM " + branch)).containsExactly("HEALTHY");
        assertThat(health(table, "verdict")).containsExactly("BUCKETS_TOO_SMALL");
    }

    @Test
    void testSkew()
    {
        OracleTable table = create("k INT", "primary-key=k", "bucket=4", "bucket-function.type=mod").insertAll(IntStream.range(0, 1200).mapToObj(key -> row(key < 100 ? key : key * 4)).toList());
        assertThat(health(table, "bucket, verdict")).containsExactly("0|SKEWED", "1|HEALTHY", "2|HEALTHY", "3|HEALTHY");
    }

    @Test
    void testNoRescaleBesideAStreamingJob()
            throws Exception
    {
        OracleTable table = create("k INT", "primary-key=k", "bucket=64");
        StreamWriteBuilder job = table.paimon().newStreamWriteBuilder();
        try (StreamTableWrite writer = job.newWrite(); StreamTableCommit commit = job.newCommit()) {
            writer.write(GenericRow.of(1));
            commit.commit(1, writer.prepareCommit(true, 1));
        }
        assertThat(health(table, "verdict, statement, detail LIKE '%Stop it before a rescale.'")).containsExactly("BUCKETS_TOO_SMALL|null|true");
    }

    @Test
    void testDeadConsumer()
            throws IOException
    {
        OracleTable table = create("k INT", "snapshot.num-retained.min=1", "snapshot.num-retained.max=1");
        table.paimon().consumerManager().resetConsumer("it's", new org.apache.paimon.consumer.Consumer(1));
        table.insert(row(1)).insert(row(2));
        assertThat(health(table, "verdict")).as("it may still be reading").containsExactly("HEALTHY");
        Files.setLastModifiedTime(table.directory().resolve("consumer/consumer-it's"), FileTime.fromMillis(0));
        assertThat(health(table, "bucket, verdict")).containsExactly("0|HEALTHY", "null|STALE_CONSUMER");
        heal(table);
    }

    @Test
    void testWaitingRowsAndColumnFiles()
    {
        OracleTable postponed = create("k INT", "primary-key=k", "bucket=-2", "postpone.merge-on-read=true", "postpone.batch-write-fixed-bucket=false").insert(row(1));
        assertThat(health(postponed, "verdict")).containsExactly("WAITING_ROWS");
        execute(getOnlyElement(health(postponed, "statement")));
        assertThat(health(postponed, "verdict")).containsExactly("HEALTHY");
        assertBothRead(postponed, "1");

        OracleTable evolving = create("k INT, v INT", "row-tracking.enabled=true", "data-evolution.enabled=true", "compaction.min.file-num=2").insert(row(1, 1));
        execute("UPDATE %s SET v = 2".formatted(evolving.name()));
        assertThat(health(evolving, "files, records, verdict")).containsExactly("2|1|TOO_MANY_SMALL_FILES");
        heal(evolving);
    }

    @Test
    void testAccessRulesOfTheTableApply()
    {
        assertRefused("SELECT * FROM \"missing$health\"", TABLE_NOT_FOUND, "missing$health");
        Session session = Session.builder(SharedCluster.get().session()).setIdentity(Identity.ofUser("analyst")).build();
        TestingAccessControlManager rules = SharedCluster.get().runner().getAccessControl();
        List<Consumer<String>> restrictions = List.of(
                name -> rules.deny(privilege("analyst", name, SELECT_COLUMN)),
                name -> rules.deny(privilege("analyst", name + ".p", SELECT_COLUMN)),
                name -> rules.rowFilter(new QualifiedObjectName("paimon", "test", name), "analyst", ViewExpression.builder().expression("p = 2").build()),
                name -> rules.columnMask(new QualifiedObjectName("paimon", "test", name), "p", "analyst", ViewExpression.builder().expression("0").build()));
        for (Consumer<String> restriction : restrictions) {
            OracleTable table = create("p INT, v INT", "partition=p").insert(row(1, 1));
            String sql = "SELECT partition FROM \"%s$health\"".formatted(table.name());
            assertThat(SharedCluster.get().execute(session, sql).getOnlyValue()).isEqualTo("p=1");
            restriction.accept(table.name());
            try {
                assertTrinoExceptionThrownBy(() -> SharedCluster.get().execute(session, sql)).hasErrorCode(PERMISSION_DENIED);
            }
            finally {
                // While it has any denial, the test cluster skips the catalog's own rules
                rules.reset();
            }
        }
    }

    /**
     * Runs the suggested statements, which must change no row and leave nothing to do.
     */
    private static List<String> heal(OracleTable table)
    {
        List<String> rows = table.read();
        List<String> statements = query("SELECT DISTINCT statement FROM \"%s$health\" WHERE statement IS NOT NULL".formatted(table.name()));
        statements.forEach(Sql::execute);
        assertThat(health(table, "verdict, detail, statement")).containsOnly("HEALTHY|null|null");
        assertBothRead(table, rows.toArray(String[]::new));
        return statements;
    }

    private static OracleTable create(String columns, String... options)
    {
        return oracle().createTable(uniqueName("health"), columns, options);
    }

    private static List<List<Object>> rows(int from, int to)
    {
        return IntStream.range(from, to).mapToObj(key -> row(key)).toList();
    }

    private static List<String> health(OracleTable table, String columns)
    {
        return query("SELECT %s FROM \"%s$health\"".formatted(columns, table.name()));
    }
}
