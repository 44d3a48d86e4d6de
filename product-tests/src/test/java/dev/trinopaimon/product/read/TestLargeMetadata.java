package dev.trinopaimon.product.read;

import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.catalog.FileSystemCatalog;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.plugin.ddl.CatalogListing;
import dev.trinopaimon.plugin.view.ViewDefinitions;
import dev.trinopaimon.plugin.view.ViewStatements;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.writer.testing.WatchedStorage;
import io.trino.filesystem.Location;
import io.trino.spi.catalog.CatalogName;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.source.DataSplit;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static io.trino.type.InternalTypeManager.TESTING_TYPE_MANAGER;
import static java.util.UUID.randomUUID;
import static org.assertj.core.api.Assertions.assertThat;

final class TestLargeMetadata
{
    private static final int TABLES = 1000;
    private static final int FILES = 30_000;

    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testColumnsOfManyTablesNeedOnlyTheirSchemas()
            throws IOException
    {
        OracleTable model = cluster.oracle().createTable(uniqueName("model"), "a INT, b STRING").insert(row(1, "x"));
        String schema = copies(model, TABLES);
        try {
            for (String listing : List.of("information_schema.columns WHERE table_schema = '%s'", "system.jdbc.columns WHERE table_cat = 'paimon' AND table_schem = '%s'")) {
                FileAccesses accesses = FileAccesses.of("SELECT count(DISTINCT table_name), count(*) FROM " + listing.formatted(schema));
                assertThat(accesses.rows()).containsExactly(TABLES + "|" + 2 * TABLES);
                assertThat(accesses.files()).hasSize(TABLES).allMatch(file -> file.endsWith("/schema/schema-0"));
            }
            assertThat(cluster.read(schema + ".t999")).containsExactly("1|x");
        }
        finally {
            MoreFiles.deleteRecursively(directory(schema), RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    @Test
    void testTablesAreLookedAtInParallel()
            throws IOException
    {
        OracleTable model = cluster.oracle().createTable(uniqueName("model"), "a INT");
        String schema = copies(model, 8);
        // Neither finding the tables nor reading their schemas gets on until four are under way
        Map<String, CountDownLatch> underWay = new ConcurrentHashMap<>();
        Table watched = WatchedStorage.open(model, (name, operation) -> {
            if (name.matches(".*/t\\d/schema.*")) {
                CountDownLatch latch = underWay.computeIfAbsent(name.substring(0, name.indexOf(' ')), _ -> new CountDownLatch(4));
                latch.countDown();
                assertThat(latch.await(1, TimeUnit.MINUTES)).as(name).isTrue();
            }
            return operation.run();
        });
        Catalog catalog = new FileSystemCatalog(watched.environment(), Location.of("file://" + cluster.oracle().warehouse()));
        ViewDefinitions definitions = new ViewDefinitions(TESTING_TYPE_MANAGER, new CatalogName("paimon"));
        try (ExecutorService executor = Executors.newCachedThreadPool()) {
            CatalogListing listing = new CatalogListing(catalog, definitions, new ViewStatements(catalog, definitions), executor);
            assertThat(ImmutableList.copyOf(listing.columns(Optional.of(schema), UnaryOperator.identity()))).hasSize(8);
        }
        assertThat(underWay).containsKeys("listFileNames", "readAll");
    }

    @Test
    void testFilesAreStreamed()
            throws Exception
    {
        OracleTable table = cluster.oracle().createTable(uniqueName("many_files"), "a INT", "write-only=true", "manifest.target-file-size=8kb", "manifest.merge-min-count=1000").insert(row(1));
        DataSplit split = (DataSplit) getOnlyElement(table.paimon().newReadBuilder().newScan().plan().splits());
        // Only the entries exist, which is all that the system table reads
        List<DataFileMeta> files = IntStream.range(1, FILES).mapToObj(_ -> split.dataFiles().getFirst().rename("data-%s.parquet".formatted(randomUUID()))).toList();
        try (BatchTableCommit commit = table.paimon().newBatchWriteBuilder().newCommit()) {
            commit.commit(List.of(new CommitMessageImpl(split.partition(), 0, -1, new DataIncrement(files, List.of(), List.of()), CompactIncrement.emptyIncrement())));
        }
        int manifests = cluster.query("SELECT file_name FROM \"%s$manifests\"".formatted(table.name())).size();
        assertThat(manifests).isGreaterThan(10);

        FileAccesses first = FileAccesses.of("SELECT file_path FROM \"%s$files\" LIMIT 10".formatted(table.name()));
        assertThat(first.rows()).hasSize(10);
        assertThat(first.manifests()).isNotEmpty().hasSizeLessThan(manifests / 2);
        assertThat(cluster.query("SELECT count(DISTINCT file_path) FROM \"%s$files\"".formatted(table.name()))).containsExactly(String.valueOf(FILES));
    }

    private String copies(OracleTable model, int count)
            throws IOException
    {
        String schema = uniqueName("many");
        List<Path> files;
        try (Stream<Path> paths = Files.walk(model.directory())) {
            files = paths.filter(Files::isRegularFile).toList();
        }
        for (int index = 0; index < count; index++) {
            for (Path file : files) {
                Path link = directory(schema).resolve("t" + index).resolve(model.directory().relativize(file));
                Files.createDirectories(link.getParent());
                Files.createLink(link, file);
            }
        }
        return schema;
    }

    private Path directory(String schema)
    {
        return cluster.oracle().warehouse().resolve(schema + ".db");
    }
}
