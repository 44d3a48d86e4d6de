package dev.trinopaimon.product.releases;

import com.google.common.collect.ImmutableList;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

/**
 * Tables written by each Paimon release, in a JVM of its own, read as the current release reads them.
 */
final class TestPaimonReleases
{
    private static final String CURRENT_RELEASE = "2.1.0";
    private static final List<String> RELEASES = ImmutableList.of("0.8.2", "1.0.1", "1.3.1", CURRENT_RELEASE);
    private static final String RELEASE_WITH_ORC_MANIFESTS = "1.0.1";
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
                ChildJvm writer = startWriter(release);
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
        return RELEASES.stream().flatMap(release -> Stream.of(ReleaseTable.values())
                .map(table -> dynamicTest(release + " " + table, () -> assertReadsAsPaimonDoes(database(release), table.tableName()))));
    }

    /**
     * The current release cannot read them, so a twin with Avro manifests gives the rows.
     */
    @Test
    void testOrcManifests()
    {
        SharedCluster cluster = SharedCluster.get();
        String database = database(RELEASE_WITH_ORC_MANIFESTS);
        assertThat(cluster.query("SELECT value FROM %s.\"orc_manifests$options\" WHERE key = 'manifest.format'".formatted(database))).containsExactly("orc");
        assertThat(cluster.read(database + ".orc_manifests")).isEqualTo(cluster.oracle().table(database, ReleaseTable.DELETION_VECTORS_PARQUET.tableName()).read());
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

    private static ChildJvm startWriter(String release)
            throws IOException
    {
        List<Path> classPath = BuildOutput.parseClassPath(System.getProperty("java.class.path")).stream()
                .map(entry -> entry.endsWith(jarName(CURRENT_RELEASE)) && !release.equals(CURRENT_RELEASE)
                        ? BuildOutput.file("product-tests", "other-releases/" + jarName(release))
                        : entry)
                .toList();
        List<String> command = new ArrayList<>(JvmOptions.quickStart(
                "-Xmx1g",
                "-Duser.timezone=UTC",
                ReleaseWriter.class.getName(),
                SharedCluster.get().oracle().warehouse().toString(),
                database(release)));
        if (release.equals(RELEASE_WITH_ORC_MANIFESTS)) {
            command.add("orc_manifests");
        }
        return ChildJvm.start(directory.resolve(release), classPath, command);
    }

    private static String jarName(String release)
    {
        return "paimon-bundle-%s.jar".formatted(release);
    }

    private static String database(String release)
    {
        return "release_" + release.replace('.', '_');
    }
}
