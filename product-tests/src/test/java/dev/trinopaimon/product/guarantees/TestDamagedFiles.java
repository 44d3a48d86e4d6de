package dev.trinopaimon.product.guarantees;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.store.ConsumerStore;
import dev.trinopaimon.format.table.SnapshotHistory;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.writer.file.RollingFileWriter;
import dev.trinopaimon.writer.testing.PendingWrite;
import dev.trinopaimon.writer.testing.WatchedStorage;
import io.trino.spi.Page;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_DATA;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static dev.trinopaimon.format.testing.TextRows.row;
import static org.assertj.core.api.Assertions.assertThat;

@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class TestDamagedFiles
{
    @Test
    void testEveryKindOfFile()
            throws IOException
    {
        Random random = new Random(1);
        for (DamageTrial.Writer writer : DamageTrial.Writer.values()) {
            for (String format : ImmutableList.of("parquet", "orc", "avro")) {
                new DamageTrial(writer, format, new Tally()).run(random, 1, 8);
            }
        }
    }

    @Test
    void testParsers()
            throws IOException
    {
        new ParserFuzz(new Random(1), new Tally()).run(2000);
    }

    @Test
    void testFlippedValueInAPageThatPaimonWrote()
            throws IOException
    {
        // The column takes more than one read, so pages straddle the pieces
        OracleTable table = Sql.oracle().createTable(SharedCluster.uniqueName("pages"), "v STRING", "file.compression=none")
                .insertAll(IntStream.range(0, 6000).mapToObj(index -> row(index + "x".repeat(1000))).toList());
        String query = "SELECT count(*) FROM %s WHERE v LIKE '%%xxx'".formatted(table.name());
        assertThat(Sql.query(query)).containsExactly("6000");

        Path file = table.directory().resolve("bucket-0").resolve(Forgery.onlyEntry(table).file().fileName());
        byte[] content = Files.readAllBytes(file);
        for (int offset : new int[] {1000, (4 << 20) - 100, (4 << 20) + 100, 5 << 20}) {
            content[offset] ^= 1;
            Files.write(file, content);
            Sql.assertRefused(query, PAIMON_BAD_DATA, table.name(), file.getFileName().toString(), "the checksum of a page does not match");
            content[offset] ^= 1;
        }
    }

    @Test
    void testDamagedKeyDoesNotReviveDeletedRows()
            throws IOException
    {
        OracleTable table = Sql.create("(k integer) WITH (deletion_vectors_enabled = 'true')").insert(row(1), row(2));
        Sql.execute("DELETE FROM %s WHERE k = 1".formatted(table.name()));
        Path snapshot = table.directory().resolve("snapshot/snapshot-2");
        Files.writeString(snapshot, Files.readString(snapshot).replace("indexManifest", "indexManifesu"));
        Sql.assertRefused("TABLE " + table.name(), PAIMON_BAD_METADATA, table.name(), "snapshot-2", "'indexManifesu' in place of 'indexManifest'");
    }

    @Test
    void testRunThatIsOutOfOrderFailsItsMerge()
            throws IOException
    {
        OracleTable table = Sql.create("(k integer, v integer) WITH (primary_key = ARRAY['k'], bucket = '1', write_only = 'true')").insert(row(1, 1), row(2, 1), row(3, 1));
        ManifestEntry sorted = Forgery.onlyEntry(table);
        RollingFileWriter writer = RollingFileWriter.keyFiles(table.open().files(), sorted.bucket(), 0, FileSource.APPEND);
        Page rows = PendingWrite.page(table.open().schema().fields(), ImmutableList.of(row(1, 2), row(3, 2), row(2, 2)));
        writer.write(Pages.withKind(rows.appendColumn(Blocks.ofLongs(new long[] {3, 4, 5})), RowKind.INSERT));
        DataFileMeta unsorted = getOnlyElement(writer.finish());
        Forgery.replaceFiles(table, ImmutableList.of(sorted, sorted.withFile(unsorted)), ImmutableList.of());

        Sql.assertRefused("TABLE " + table.name(), PAIMON_BAD_DATA, table.name(), unsorted.fileName(), "out of order");
        Sql.assertRefused("ALTER TABLE %s EXECUTE compact".formatted(table.name()), PAIMON_BAD_DATA, unsorted.fileName(), "out of order");
    }

    @Test
    void testConsumerThatIsBeingRewrittenIsReadAgain()
    {
        OracleTable table = Sql.create("(k integer)");
        table.paimon().consumerManager().resetConsumer("reader", new org.apache.paimon.consumer.Consumer(5));
        AtomicBoolean rewritten = new AtomicBoolean();
        Table watched = WatchedStorage.open(table, (name, operation) -> name.endsWith("consumer-reader") && !rewritten.getAndSet(true) ? new byte[0] : operation.run());
        assertThat(new ConsumerStore(watched.location()).nextSnapshots()).isEqualTo(ImmutableMap.of("reader", 5L));
    }

    @Test
    void testTimeWithinAGapOfTheHistoryHasNoSnapshot()
            throws IOException
    {
        OracleTable table = Sql.create("(k integer)").insert(row(1)).insert(row(2)).insert(row(3));
        long time = table.paimon().snapshot(3).timeMillis() - 1;
        assertThat(new SnapshotHistory(table.open()).findByTime(time).map(Snapshot::id)).contains(2L);
        Files.delete(table.directory().resolve("snapshot/snapshot-2"));
        assertThat(new SnapshotHistory(table.open()).findByTime(time)).isEmpty();
    }

    @Test
    void testLostSnapshotIsNotPassedOver()
            throws IOException
    {
        OracleTable table = Sql.create("(k integer)").insert(row(1)).insert(row(2));
        Files.delete(table.directory().resolve("snapshot/snapshot-2"));
        Sql.assertRefused("TABLE " + table.name(), PAIMON_BAD_METADATA, table.name(), "snapshot-2 does not exist");
        Sql.assertRefused("INSERT INTO %s VALUES 3".formatted(table.name()), PAIMON_BAD_METADATA, "snapshot-2 does not exist");

        Files.delete(table.directory().resolve("snapshot/LATEST"));
        Sql.assertBothRead(table, "1");
    }

    @Test
    void testBadHintsAndStrayFilesChangeNothing()
            throws IOException
    {
        OracleTable table = Sql.create("(p integer, k integer) WITH (primary_key = ARRAY['p', 'k'], partitioned_by = ARRAY['p'], bucket = '1')").insert(row(1, 0)).insert(row(1, 1));
        table.paimon().createTag("first", 1);
        for (String directory : ImmutableList.of("", "schema", "snapshot", "manifest", "index", "tag", "branch", "consumer", "changelog", "p=1", "p=1/bucket-0")) {
            for (String name : ImmutableList.of("_SUCCESS", ".snapshot-9.crc", "snapshot-9.tmp", ".schema-9.1f3a.tmp", "schema-9.crc", ".tag-first.crc", "tag-first.crc", "consumer-a.tmp", "data-0.parquet")) {
                // A tag or a consumer may have any name, so there only hidden files are strays
                if (!name.startsWith(directory + "-") || !ImmutableSet.of("tag", "consumer").contains(directory)) {
                    Files.writeString(Files.createDirectories(table.directory().resolve(directory)).resolve(name), "junk");
                }
            }
        }
        List<String> rows = new ArrayList<>(ImmutableList.of("1|0", "1|1"));
        for (String hint : ImmutableList.of("", "1", "999", "junk")) {
            Files.writeString(table.directory().resolve("snapshot/LATEST"), hint);
            Files.writeString(table.directory().resolve("snapshot/EARLIEST"), hint);
            assertThat(SharedCluster.get().read(table.name())).as(hint).isEqualTo(rows);
            Sql.execute("INSERT INTO %s VALUES (1, %s)".formatted(table.name(), rows.size()));
            rows.add("1|" + rows.size());
        }
        Sql.alter(table, "EXECUTE compact");
        Sql.alter(table, "EXECUTE expire_snapshots(retention_threshold => '0s', retain_last => 1)");
        Sql.alter(table, "EXECUTE remove_orphan_files(retention_threshold => '0s')");
        assertThat(SharedCluster.get().read(table.name())).isEqualTo(rows);
        assertThat(SharedCluster.get().read(table.name() + " FOR VERSION AS OF 'first'")).containsExactly("1|0");
    }

    @Test
    void testNoByteOfOurParquetAndOrcFilesChangesRows()
            throws IOException
    {
        new DamageTrial(DamageTrial.Writer.TRINO, "parquet", new Tally()).flipEveryByteOfADataFile(3);
        new DamageTrial(DamageTrial.Writer.TRINO, "orc", new Tally()).flipEveryByteOfADataFile(0);
    }
}
