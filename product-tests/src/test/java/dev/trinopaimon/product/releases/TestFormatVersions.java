package dev.trinopaimon.product.releases;

import com.google.common.collect.ImmutableList;
import com.google.common.io.Resources;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import io.trino.Session;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Tables that earlier releases of the connector wrote. Each folder of {@code format-versions} has the warehouse of one format
 * version, the statements that wrote it, and the answers that its release gave.
 */
final class TestFormatVersions
{
    private static final String SCHEMA = "format_v1";

    @Test
    void testVersion1()
            throws IOException
    {
        SharedCluster cluster = SharedCluster.get();
        try (ZipInputStream zip = new ZipInputStream(Resources.getResource("format-versions/1/warehouse.zip").openStream())) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = cluster.oracle().warehouse().resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
        Session session = Session.builder(cluster.session()).setSchema(SCHEMA).build();
        for (String answer : Resources.toString(Resources.getResource("format-versions/1/answers.txt"), UTF_8).strip().split("\n\n")) {
            List<String> lines = answer.lines().toList();
            assertThat(cluster.execute(session, lines.getFirst()).getMaterializedRows().stream().map(row -> row.getFields().toString()).sorted())
                    .as(lines.getFirst())
                    .containsExactlyElementsOf(lines.subList(1, lines.size()));
        }

        for (String name : ImmutableList.of("fixed", "dynamic", "moving", "vectors", "summed", "indexed", "replaced")) {
            OracleTable table = cluster.oracle().table(SCHEMA, name);
            List<String> before = table.read();
            cluster.execute(session, "INSERT INTO %s (k, p, v) VALUES (99, 9, 9)".formatted(name));
            cluster.execute(session, "DELETE FROM %s WHERE k = 99".formatted(name));
            for (String procedure : ImmutableList.of("compact", "expire_snapshots(retention_threshold => '0s', retain_last => 1)", "remove_orphan_files(retention_threshold => '0s')")) {
                cluster.execute(session, "ALTER TABLE %s EXECUTE %s".formatted(name, procedure));
            }
            assertThat(cluster.read(SCHEMA + "." + name)).as(name).isNotEmpty().isEqualTo(table.read()).isEqualTo(before);
        }
        assertThat(cluster.read(SCHEMA + ".\"fixed$branch_dev\"")).hasSize(4);
    }
}
