package dev.trinopaimon.product.releases;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.Closer;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.JvmOptions;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.server.BuildOutput;
import dev.trinopaimon.server.ChildJvm;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

import static dev.trinopaimon.product.ddl.Sql.assertRefused;
import static dev.trinopaimon.product.ddl.Sql.execute;
import static dev.trinopaimon.product.ddl.Sql.oracle;
import static dev.trinopaimon.product.ddl.Sql.query;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

/**
 * Tables written by each Paimon release, in a JVM of its own, read as the current release reads them.
 */
final class TestPaimonReleases
{
    private static final String CURRENT_RELEASE = "2.1.0";
    private static final List<String> RELEASES = ImmutableList.of("0.5.0-incubating", "0.7.0-incubating", "0.8.2", "1.0.1", "1.3.1", CURRENT_RELEASE);
    private static final String OLDEST_READER = "0.8.2";
    private static final int AMOUNT = 2;

    @TempDir
    private static Path directory;

    @BeforeAll
    static void writeTables()
            throws Exception
    {
        try (Closer closer = Closer.create()) {
            Map<String, ChildJvm> writers = new HashMap<>();
            for (String release : RELEASES) {
                ChildJvm writer = start(release, ReleaseWriter.class, database(release));
                closer.register(writer::close);
                writers.put(release, writer);
            }
            for (String release : RELEASES) {
                writers.get(release).finish(Duration.ofMinutes(10));
                assertThat(writers.get(release).output()).containsPattern("Writing with .*" + jarName(release));
            }
        }
    }

    @TestFactory
    Stream<DynamicTest> testReadsAsPaimonDoes()
    {
        return RELEASES.stream().flatMap(release -> Stream.of(ReleaseTable.values()).filter(table -> table.isWrittenBy(release))
                .map(table -> dynamicTest(release + " " + table, () -> assertReadsAsPaimonDoes(database(release), table.tableName()))));
    }

    /**
     * The current release cannot read them, so a twin with Avro manifests gives the rows.
     */
    @Test
    void testOrcManifests()
    {
        SharedCluster cluster = SharedCluster.get();
        String database = database(ReleaseWriter.RELEASE_WITH_ORC_MANIFESTS);
        assertThat(cluster.query("SELECT value FROM %s.\"orc_manifests$options\" WHERE key = 'manifest.format'".formatted(database))).containsExactly("orc");
        assertThat(cluster.read(database + ".orc_manifests")).isEqualTo(cluster.oracle().table(database, ReleaseTable.DELETION_VECTORS_PARQUET.tableName()).read());
    }

    @Test
    void testTimestampsWithoutALogicalType()
    {
        assertThat(query("TABLE release_0_5_0.timestamps")).containsExactly("2023-11-14T22:13:20.123|2023-11-14T22:13:20.123456");
        assertThat(query("SELECT count(*) FROM release_0_5_0.timestamps WHERE micros = TIMESTAMP '2023-11-14 22:13:20.123456'")).containsExactly("1");
    }

    @Test
    void testCountedRowsAreRefused()
    {
        assertRefused("TABLE release_0_5_0.counted_rows", NOT_SUPPORTED, "'write-mode' = 'change-log'");
        assertRefused("INSERT INTO release_0_5_0.counted_rows VALUES (3, 3)", NOT_SUPPORTED, "'write-mode' = 'change-log'");
        execute("ALTER TABLE release_0_5_0.counted_rows SET PROPERTIES write_mode = DEFAULT");
        assertRefused("SELECT count(*) FROM release_0_5_0.counted_rows", NOT_SUPPORTED, "has keys");
        assertRefused("ALTER TABLE release_0_5_0.counted_rows EXECUTE compact", NOT_SUPPORTED, "has keys");
    }

    @Test
    void testWidenedKey()
    {
        execute("INSERT INTO release_0_5_0.widened_key SELECT k, 2 FROM release_0_5_0.widened_key");
        assertThat(query("TABLE release_0_5_0.widened_key")).containsExactly("-1|2", "-5|2");
    }

    @Test
    void testRecordWhoseValueLacksItsKey()
    {
        assertThat(query("TABLE release_0_8_2.null_key_copy")).containsExactly("1|2|2", "2|null|3", "3|2|2");
        assertThat(query("SELECT g FROM release_0_8_2.null_key_copy WHERE k = 2")).containsExactly("3");
        execute("ALTER TABLE release_0_8_2.null_key_copy EXECUTE compact");
        assertThat(query("TABLE release_0_8_2.null_key_copy")).isEqualTo(oracle().table("release_0_8_2", "null_key_copy").read()).containsExactly("1|2|2", "2|null|3", "3|2|2");
    }

    @Test
    void testOldestReleaseThatReadsWhatTheConnectorWrites()
            throws Exception
    {
        Map<String, String> tables = ImmutableMap.of(
                "append", "bucket = '-1'",
                "fixed", "primary_key = ARRAY['k'], bucket = '2'",
                "dynamic", "primary_key = ARRAY['k'], file_format = 'orc'",
                "vectors", "primary_key = ARRAY['k'], bucket = '1', deletion_vectors_enabled = 'true', file_format = 'orc'");
        execute("CREATE SCHEMA for_old_readers");
        tables.forEach((name, properties) -> {
            execute("CREATE TABLE for_old_readers.%s WITH (%s) AS SELECT * FROM (VALUES (1, 1), (2, 1)) s (k, v)".formatted(name, properties));
            execute("UPDATE for_old_readers.%s SET v = 2 WHERE k = 2".formatted(name));
        });
        try (ChildJvm reader = start(OLDEST_READER, ReleaseReader.class, "for_old_readers")) {
            reader.finish(Duration.ofMinutes(5));
            assertThat(reader.output()).contains(tables.keySet().stream().map(name -> name + " [1|1, 2|2]").toList());
        }
    }

    private static void assertReadsAsPaimonDoes(String database, String table)
    {
        SharedCluster cluster = SharedCluster.get();
        String name = database + "." + table;
        List<List<Object>> rows = cluster.oracle().table(database, table).rows();
        assertThat(rows).as(name).hasSizeGreaterThan(50);
        assertThat(cluster.read(name)).as(name).containsExactlyElementsOf(TextRows.of(rows));

        // Filters go through the release's statistics and file indexes
        Object amount = rows.stream().map(row -> row.get(AMOUNT)).filter(Objects::nonNull).findFirst().orElseThrow();
        assertThat(cluster.query("SELECT * FROM %s WHERE amount = %s".formatted(name, amount)))
                .as("%s with amount %s", name, amount)
                .containsExactlyElementsOf(TextRows.of(rows.stream().filter(row -> amount.equals(row.get(AMOUNT))).toList()));
        assertThat(cluster.query("SELECT count(*) FROM " + name)).as("count of %s", name).containsExactly(String.valueOf(rows.size()));
    }

    private static ChildJvm start(String release, Class<?> main, String database)
            throws IOException
    {
        List<Path> classPath = BuildOutput.parseClassPath(System.getProperty("java.class.path")).stream()
                .map(entry -> entry.endsWith(jarName(CURRENT_RELEASE)) && !release.equals(CURRENT_RELEASE)
                        ? BuildOutput.file("product-tests", "other-releases/" + jarName(release))
                        : entry)
                .toList();
        List<String> command = JvmOptions.quickStart("-Xmx1g", "--add-opens=java.base/java.nio=ALL-UNNAMED", "-Duser.timezone=UTC", main.getName(), SharedCluster.get().oracle().warehouse().toString(), database, release);
        return ChildJvm.start(directory.resolve(main.getSimpleName() + release), classPath, command);
    }

    private static String jarName(String release)
    {
        return "paimon-bundle-%s.jar".formatted(release);
    }

    private static String database(String release)
    {
        return "release_" + release.replace("-incubating", "").replace('.', '_');
    }
}
