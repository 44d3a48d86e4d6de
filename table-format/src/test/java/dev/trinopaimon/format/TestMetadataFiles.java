package dev.trinopaimon.format;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.codec.SchemaJson;
import dev.trinopaimon.format.codec.SnapshotJson;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.store.ManifestCache;
import dev.trinopaimon.format.store.ManifestStore;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.type.DataType;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestMetadataFiles
{
    @TempDir
    private Path warehouse;

    @Test
    void testSchemaSurvivesRewriting()
    {
        Schema.Builder schema = Schema.newBuilder()
                .column("Key ü", DataTypes.INT(), "the key")
                .column("nested", DataTypes.ARRAY(DataTypes.ROW(DataTypes.FIELD(0, "m", DataTypes.MAP(DataTypes.STRING().notNull(), DataTypes.MULTISET(DataTypes.DATE()).notNull())))))
                .column("opaque", DataTypes.VARIANT())
                .column("preset", DataTypes.INT(), null, "5")
                .primaryKey("Key ü")
                .comment("a table");
        RandomValues.SCALAR_TYPES.forEach(type -> schema.column(type.toString(), type));
        OracleTable table = new PaimonOracle(warehouse).createTable("t", schema, "bucket=2");

        assertThat(org.apache.paimon.schema.TableSchema.fromJson(SchemaJson.write(table.open().schema()))).isEqualTo(table.paimon().schemaManager().latest().orElseThrow());
    }

    @Test
    void testTypeSpellings()
    {
        ImmutableMap.<String, String>builder()
                .put("integer not null", "INT NOT NULL")
                .put("DOUBLE  PRECISION NULL", "DOUBLE")
                .put("numeric", "DECIMAL(10, 0)")
                .put("DEC(7)", "DECIMAL(7, 0)")
                .put("VARCHAR(2147483647)", "STRING")
                .put("char", "CHAR(1)")
                .put("TIME WITHOUT TIME ZONE", "TIME(0)")
                .put("TIMESTAMP", "TIMESTAMP(6)")
                .put("timestamp_ltz(3)", "TIMESTAMP(3) WITH LOCAL TIME ZONE")
                .put("INT NOT NULL ARRAY", "ARRAY<INT NOT NULL>")
                .buildOrThrow()
                .forEach((text, expected) -> assertThat(DataType.fromJson('"' + text + '"')).hasToString(expected));
    }

    @Test
    void testOldSchemaVersionsImplyOptions()
    {
        String body = "\"id\": 0, \"fields\": [], \"highestFieldId\": 0, \"partitionKeys\": [], \"primaryKeys\": [], \"options\": {}}";
        assertThat(SchemaJson.read("{" + body).options()).isEqualTo(ImmutableMap.of("bucket", "1", "file.format", "orc"));
        assertThat(SchemaJson.read("{\"version\": 2, " + body).options()).isEqualTo(ImmutableMap.of("file.format", "orc"));
        assertThat(SchemaJson.read("{\"version\": 3, " + body).options()).isEmpty();
    }

    @Test
    void testOptionValues()
    {
        assertThat(Stream.of("256 mb", "256MB", " 256m", "268435456").map(OptionValues::parseBytes)).containsOnly(256L << 20);
        assertThat(Stream.of("1 h", "60min", "3600 Seconds", "3600000").map(OptionValues::parseDuration)).containsOnly(Duration.ofHours(1));
        assertThat(Stream.of("aggregation", "AGGREGATE").map(CoreOptions.MERGE_ENGINE.type().parser())).containsOnly(MergeEngineType.AGGREGATION);
        assertThatThrownBy(() -> new TableOptions("a.b", ImmutableMap.of("bucket", "four")).get(CoreOptions.BUCKET))
                .hasMessage("Invalid value 'four' for option 'bucket' of table a.b: expected an integer. A stored value can be corrected with SET PROPERTIES");
    }

    @Test
    void testPaimonReadsRewrittenManifests()
            throws IOException
    {
        OracleTable oracle = new PaimonOracle(warehouse)
                .createTable("t", "p STRING, k INT, v STRING", "primary-key=p,k", "partition=p", "bucket=2", "deletion-vectors.enabled=true", "manifest.target-file-size=1 b")
                .insert(row("a", 1, "x"), row("a", 2, null), row("a", 3, "x"), row("a", 4, "x"), row("b", 1, "y"))
                .insert(row("a", 1, "z"));
        FileStoreTable paimon = oracle.paimon();
        Table table = oracle.open();
        Snapshot snapshot = table.snapshots().latest().orElseThrow();
        ManifestStore store = table.manifests();
        assertThat(org.apache.paimon.Snapshot.fromJson(SnapshotJson.write(snapshot)).toJson().lines())
                .containsAll(paimon.snapshot(snapshot.id()).toJson().lines().filter(line -> line.matches(".*(Manifest|Count|commit|Id|uuid).*,")).toList());

        List<ManifestEntry> entries = store.dataManifests(snapshot).stream().flatMap(manifest -> store.readEntries(manifest).stream()).toList();
        List<ManifestFileMeta> rewritten = store.writeEntries(entries);
        assertThat(rewritten).hasSameSizeAs(entries);
        assertThat(paimon.manifestListReader().read(store.writeList(rewritten).fileName()).stream().flatMap(manifest -> paimon.manifestFileReader().read(manifest.fileName()).stream()))
                .containsExactlyElementsOf(paimon.store().manifestListFactory().create().readDataManifests(paimon.snapshot(snapshot.id())).stream()
                        .flatMap(manifest -> paimon.manifestFileReader().read(manifest.fileName()).stream())
                        .toList());
        assertThat(paimon.indexManifestFileReader().read(store.writeIndexEntries(store.readIndexEntries(snapshot))))
                .isNotEmpty()
                .isEqualTo(paimon.indexManifestFileReader().read(snapshot.indexManifest().orElseThrow()));
    }

    @Test
    void testPartitionStaysCachedWhenItsManifestDoesNotFit()
            throws IOException
    {
        OracleTable oracle = new PaimonOracle(warehouse).createTable("t", "p INT, v INT", "partition=p")
                .insertAll(IntStream.range(0, 60).mapToObj(partition -> row(partition, 0)).toList());
        Table uncached = oracle.open();
        Table table = new Table(new TableEnvironment(uncached.location().storage(), new ManifestCache(40_000), ZoneId.systemDefault()), uncached.name(), uncached.paths(), uncached.schema());
        ManifestFileMeta manifest = getOnlyElement(table.manifests().dataManifests(table.snapshots().latest().orElseThrow()));
        BinaryRow partition = table.semantics().partitionCodec().encode(ImmutableList.of(Optional.of(7L)));
        List<ManifestEntry> expected = uncached.manifests().readEntries(manifest).stream().filter(entry -> entry.bucket().partition().equals(partition)).toList();

        assertThat(table.manifests().readEntries(manifest, partition::equals)).hasSize(1).isEqualTo(expected);
        Files.delete(oracle.directory().resolve("manifest").resolve(manifest.fileName()));
        assertThat(table.manifests().readEntries(manifest, partition::equals)).isEqualTo(expected);
        assertThatThrownBy(() -> table.manifests().readEntries(manifest)).hasMessageContaining("does not exist");
    }

    @Test
    void testUpgradedFileStaysLive()
    {
        Table table = keyTable().insert(row(1, 1)).compact().open();
        Snapshot snapshot = table.snapshots().latest().orElseThrow();
        assertThat(table.manifests().readEntries(table.manifests().readList(snapshot.deltaManifestList()).getFirst()).stream().map(entry -> entry.file().fileName()).distinct()).hasSize(1);
        assertThat(SnapshotFiles.liveEntries(table, snapshot, _ -> true)).extracting(entry -> entry.file().level()).containsExactly(5);
    }

    @Test
    void testBadHintsAndStrayFilesChangeNothing()
            throws IOException
    {
        OracleTable oracle = keyTable().insert(row(1, 1)).insert(row(2, 2)).insert(row(3, 3));
        Path directory = oracle.directory().resolve("snapshot");
        Files.writeString(directory.resolve("snapshot-9.crc"), "");
        for (String hint : ImmutableList.of("", "1", "7", "-1", "junk")) {
            Files.writeString(directory.resolve("LATEST"), hint);
            Files.writeString(directory.resolve("EARLIEST"), hint);
            assertThat(oracle.open().snapshots().latest().orElseThrow().id()).as(hint).isEqualTo(3);
            assertThat(oracle.open().snapshots().earliestId()).as(hint).contains(1L);
        }
    }

    @Test
    void testManifestCutAnywhereIsAnError()
            throws IOException
    {
        OracleTable oracle = keyTable().insert(row(1, 1));
        Table table = oracle.open();
        Snapshot snapshot = table.snapshots().latest().orElseThrow();
        for (String name : ImmutableList.of(table.manifests().dataManifests(snapshot).getFirst().fileName(), snapshot.deltaManifestList().fileName())) {
            Path file = oracle.directory().resolve("manifest").resolve(name);
            byte[] content = Files.readAllBytes(file);
            for (int length = 0; length < content.length; length += 37) {
                Files.write(file, Arrays.copyOf(content, length));
                assertThatThrownBy(() -> SnapshotFiles.liveEntries(table, snapshot, _ -> true)).isInstanceOf(TrinoException.class).hasMessageContainingAll("test.t", name);
            }
            Files.write(file, content);
        }
    }

    @Test
    void testStorageStaysInsideItsRoots()
    {
        Storage storage = keyTable().open().location().storage();
        for (String outside : ImmutableList.of("file://" + warehouse + "/../x", "file://" + warehouse + "2/x", "s3://bucket" + warehouse + "/x")) {
            assertThatThrownBy(() -> storage.readAll(Location.of(outside))).hasMessageContaining("outside the warehouse");
        }
    }

    private OracleTable keyTable()
    {
        return new PaimonOracle(warehouse).createTable("t", "k INT, v INT", "primary-key=k", "bucket=1");
    }
}
