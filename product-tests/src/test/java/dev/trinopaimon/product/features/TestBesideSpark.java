package dev.trinopaimon.product.features;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.product.JvmOptions;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.server.BuildOutput;
import dev.trinopaimon.server.ChildJvm;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Spark SQL with Paimon 2.1 and Trino take turns on the same tables.
 */
final class TestBesideSpark
{
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private static Path directory;
    private static ChildJvm spark;
    private static int statements;

    @BeforeAll
    static void startSpark(@TempDir Path scratch)
            throws IOException
    {
        directory = scratch;
        List<Path> classPath = ImmutableList.<Path>builder()
                .add(Path.of(SparkShell.class.getProtectionDomain().getCodeSource().getLocation().getPath()))
                .addAll(BuildOutput.classPath("testing/spark-job", "spark"))
                .build();
        spark = ChildJvm.start(directory, classPath, JvmOptions.quickStart(
                "-Xmx1g",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
                "-Dspark.master=local[1]",
                "-Dspark.driver.host=127.0.0.1",
                "-Dspark.driver.bindAddress=127.0.0.1",
                "-Dspark.ui.enabled=false",
                "-Dspark.sql.shuffle.partitions=1",
                "-Dspark.sql.codegen.wholeStage=false",
                "-Dspark.sql.extensions=org.apache.paimon.spark.extensions.PaimonSparkSessionExtensions",
                "-Dspark.sql.catalog.lake=org.apache.paimon.spark.SparkCatalog",
                "-Dspark.sql.catalog.lake.warehouse=file://" + Sql.oracle().warehouse(),
                "-Dspark.sql.catalog.lake.cache-enabled=false",
                "-Dspark.sql.catalog.lake.defaultDatabase=" + PaimonOracle.DATABASE,
                "-Dspark.sql.defaultCatalog=lake",
                SparkShell.class.getName()));
    }

    @AfterAll
    static void stopSpark()
    {
        spark.close();
    }

    @Test
    void testKeyTable()
            throws Exception
    {
        inSpark("CREATE TABLE spark_keys (k INT, v INT) TBLPROPERTIES ('primary-key' = 'k', 'bucket' = '2', 'deletion-vectors.enabled' = 'true')", "INSERT INTO spark_keys VALUES (1, 1), (2, 2), (3, 3)");
        Sql.execute("MERGE INTO spark_keys t USING (VALUES 1, 4) s (k) ON t.k = s.k WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (s.k, 4)");
        inSpark("UPDATE spark_keys SET v = v * 10 WHERE k > 2");
        Sql.execute("ALTER TABLE spark_keys EXECUTE compact");
        assertBothSee("SELECT * FROM spark_keys", "2|2", "3|30", "4|40");
    }

    @Test
    void testVariantTable()
            throws Exception
    {
        inSpark("CREATE TABLE spark_variants (k INT, doc VARIANT) TBLPROPERTIES ('variant.inferShreddingSchema' = 'true')",
                "INSERT INTO spark_variants SELECT id, parse_json(concat('{\"n\":', id, ',\"tags\":[\"a\"]}')) FROM range(2)");
        Sql.execute("INSERT INTO spark_variants SELECT 2, CAST(JSON '{\"n\": 1.5, \"z\": {}}' AS variant)");
        Sql.execute("ALTER TABLE spark_variants EXECUTE compact");
        String[] rows = {"0|{\"n\":0,\"tags\":[\"a\"]}", "1|{\"n\":1,\"tags\":[\"a\"]}", "2|{\"n\":1.5,\"z\":{}}"};
        assertThat(inSpark("SELECT k, to_json(doc) FROM spark_variants")).containsExactlyInAnyOrder(rows);
        assertThat(Sql.query("SELECT k, json_format(CAST(doc AS json)) FROM spark_variants")).containsExactly(rows);
    }

    @Test
    void testDataEvolutionTable()
            throws Exception
    {
        inSpark("CREATE TABLE spark_columns (k INT, a INT, b STRING) TBLPROPERTIES ('row-tracking.enabled' = 'true', 'data-evolution.enabled' = 'true', 'deletion-vectors.enabled' = 'true')",
                "INSERT INTO spark_columns SELECT id, 0, 'old' FROM range(3)");
        Sql.execute("UPDATE spark_columns SET a = 5 WHERE k < 2");
        Sql.execute("INSERT INTO spark_columns VALUES (3, 0, 'new')");
        Sql.execute("DELETE FROM spark_columns WHERE k = 0");
        inSpark("MERGE INTO spark_columns t USING (SELECT id * 2 + 1 AS k FROM range(2)) s ON t.k = s.k WHEN MATCHED THEN UPDATE SET b = concat('spark ', t.a)");
        assertThat(Sql.query("SELECT b FROM spark_columns")).containsExactly("old", "spark 0", "spark 5");
        Sql.execute("ALTER TABLE spark_columns EXECUTE compact");
        assertBothSee("SELECT k, a, b, _ROW_ID FROM spark_columns", "1|5|spark 5|1", "2|0|old|2", "3|0|spark 0|3");
    }

    @Test
    void testPostponedTable()
            throws Exception
    {
        inSpark("CREATE TABLE spark_waiting (k INT, v INT) TBLPROPERTIES ('primary-key' = 'k', 'bucket' = '-2', 'postpone.batch-write-fixed-bucket' = 'false', 'postpone.merge-on-read' = 'true')",
                "INSERT INTO spark_waiting VALUES (1, 1), (2, 1)");
        Sql.execute("ALTER TABLE spark_waiting EXECUTE compact");
        inSpark("INSERT INTO spark_waiting VALUES (2, 2), (3, 2)");
        assertBothSee("SELECT * FROM spark_waiting", "1|1", "2|2", "3|2");
        Sql.execute("INSERT INTO spark_waiting VALUES (3, 3)");
        inSpark("CALL sys.compact(table => 'test.spark_waiting')");
        assertBothSee("SELECT * FROM spark_waiting", "1|1", "2|2", "3|3");
    }

    private static void assertBothSee(String query, String... rows)
            throws Exception
    {
        assertThat(inSpark(query)).as("Spark").containsExactlyInAnyOrder(rows);
        assertThat(Sql.query(query)).as("Trino").containsExactly(rows);
    }

    /**
     * Returns the rows of the last statement.
     */
    private static List<String> inSpark(String... lines)
            throws Exception
    {
        List<String> rows = ImmutableList.of();
        for (String statement : lines) {
            spark.send(statement);
            Path reply = directory.resolve("reply-" + statements++);
            Stopwatch stopwatch = Stopwatch.createStarted();
            while (!Files.exists(reply)) {
                spark.checkAlive();
                assertThat(stopwatch.elapsed()).as(statement).isLessThan(PATIENCE);
                Thread.sleep(20);
            }
            rows = Files.readAllLines(reply);
            assertThat(rows).as(statement).noneMatch(row -> row.startsWith("failed: "));
        }
        return rows;
    }
}
