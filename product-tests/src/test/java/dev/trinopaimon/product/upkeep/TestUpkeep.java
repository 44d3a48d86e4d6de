package dev.trinopaimon.product.upkeep;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.server.BuildOutput;
import dev.trinopaimon.writer.testing.DirectoryImage;
import dev.trinopaimon.writer.testing.PaimonAudit;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.manifest.ManifestCommittable;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.sink.StreamTableCommit;
import org.apache.paimon.table.sink.StreamTableWrite;
import org.apache.paimon.table.sink.StreamWriteBuilder;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * What a write does by the table's options, and what {@code maintain} makes up for.
 */
final class TestUpkeep
{
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    @Test
    void testTagsAreThoseThatPaimonMakes()
            throws Exception
    {
        for (String variant : ImmutableList.of("tag.num-retained-max=2", "tag.automatic-completion=true", "tag.creation-period=two-hours", "tag.creation-delay=10 h")) {
            String[] options = {"tag.automatic-creation=watermark", variant};
            OracleTable theirs = create("k INT", options);
            OracleTable ours = create("k INT", options).alter(SchemaChange.setOption("write-only", "true"));
            for (long watermark : new long[] {DAY_MILLIS * 10, DAY_MILLIS * 21 / 2, DAY_MILLIS * 11 + 1, DAY_MILLIS * 29 / 2, DAY_MILLIS * 15}) {
                commitWatermark(theirs, watermark);
                commitWatermark(ours, watermark);
            }
            assertThat(tags(ours)).isEmpty();
            assertThat(Metrics.of(ours, "maintain(dry_run => true)")).containsKey("created_tags_count");
            assertThat(tags(ours)).isEmpty();
            Metrics.of(ours, "maintain");
            assertThat(tags(ours)).as(variant).hasSizeGreaterThan(1).isEqualTo(tags(theirs));
        }
    }

    @Test
    void testWriteTagsBeforeItExpires()
    {
        OracleTable table = create("k INT", "tag.automatic-creation=process-time", "snapshot.num-retained.min=1", "snapshot.num-retained.max=1", "tag.create-success-file=true");
        insert(table, "1");
        insert(table, "2");
        String name = tags(table).keySet().stream().sorted().findFirst().orElseThrow();
        assertThat(Sql.query("SELECT k FROM %s FOR VERSION AS OF '%s'".formatted(table.name(), name))).containsExactly("1");
        assertThat(table.directory().resolve("tag/tag-success-file/%s_SUCCESS".formatted(name))).exists();
        assertThat(table.open().snapshots().ids()).containsExactly(2L);
    }

    @Test
    void testBatchTagMovesAndSparesBranches()
    {
        OracleTable table = create("k INT", "tag.automatic-creation=batch", "tag.batch.customized-name=latest", "tag.num-retained-max=1");
        insert(table, "1");
        Sql.alter(table, "EXECUTE create_tag(name => 'manual')");
        Sql.execute("CREATE BRANCH dev IN TABLE " + table.name());
        insert(table, "2");
        assertThat(tags(table)).isEqualTo(ImmutableMap.of("branch-dev", 1L, "latest", 2L));
    }

    @Test
    void testPartitionsExpireAtTheirInterval()
    {
        OracleTable table = create("day STRING, k INT", "partition=day", "partition.expiration-time=30 d");
        insert(table, "('2001-01-01', 1), ('2999-01-01', 2)");
        Sql.assertBothRead(table, "2999-01-01|2");
        insert(table, "('2001-01-01', 3)");
        assertThat(table.read()).as("within the hour").hasSize(2);
        Sql.alter(table, "SET PROPERTIES end_input_check_partition_expire = 'true'");
        insert(table, "('2999-01-01', 4)");
        Sql.assertBothRead(table, "2999-01-01|2", "2999-01-01|4");
    }

    @Test
    void testFinishedPartitionsAreMarked()
            throws Exception
    {
        OracleTable written = create("day STRING, k INT", "partition=day", "partition.end-input-to-done=true").insert(row("other", 0));
        insert(written, "('a/b', 1)");
        org.apache.paimon.fs.Path file = new org.apache.paimon.fs.Path(written.directory().resolve("day=a%2Fb/_SUCCESS").toString());
        long created = org.apache.paimon.partition.file.SuccessFile.fromPath(written.paimon().fileIO(), file).creationTime();
        insert(written, "('a/b', 2)");
        assertThat(org.apache.paimon.partition.file.SuccessFile.fromPath(written.paimon().fileIO(), file)).matches(marked -> marked.creationTime() == created && marked.modificationTime() > created);
        String done = "SELECT partition_name FROM sys.partitions WHERE database_name = 'test' AND table_name = '%s' AND done";
        assertThat(Sql.query(done.formatted(written.name()))).containsExactly("day=a/b");
        assertThat(Metrics.of(written, "mark_partition_done WHERE day LIKE 'o%'")).containsEntry("marked_partitions_count", 1L);
        assertThat(Sql.query(done.formatted(written.name()))).hasSize(2);

        OracleTable idle = create("day STRING, k INT", "partition=day", "partition.idle-time-to-done=0 s", "partition.time-interval=1 d").insert(row("2001-01-01", 1), row("2999-01-01", 1));
        assertThat(Metrics.of(idle, "maintain")).isEqualTo(ImmutableMap.of("marked_partitions_count", 1L));
        assertThat(Sql.query(done.formatted(idle.name()))).containsExactly("day=2001-01-01");
        assertThat(Metrics.of(idle, "maintain")).isEmpty();
    }

    @Test
    void testRecordsExpireAsInPaimon()
    {
        Instant now = Instant.now();
        Map<String, Function<Instant, Object>> clocks = ImmutableMap.of("INT", time -> (int) time.getEpochSecond(), "BIGINT", Instant::toEpochMilli, "TIMESTAMP(3)", time -> LocalDateTime.ofInstant(time.truncatedTo(ChronoUnit.SECONDS), ZoneOffset.UTC));
        clocks.forEach((type, clock) -> {
            List<OracleTable> twins = Stream.generate(() -> create("k INT, t " + type, "primary-key=k", "bucket=1", "write-only=true", "record-level.expire-time=1 d", "record-level.time-field=t")).limit(2).toList();
            Object old = clock.apply(now.minus(Duration.ofDays(2)));
            twins.forEach(table -> table.insert(row(1, old), row(2, old), row(3, null)).insert(row(2, clock.apply(now)), row(4, old)));
            OracleTable ours = twins.getFirst();
            assertThat(Sql.query("SELECT verdict FROM \"%s$health\"".formatted(ours.name()))).containsExactly("EXPIRED_RECORDS");
            Metrics.of(ours, "maintain");
            assertThat(ours.read()).as(type).hasSize(2).isEqualTo(twins.getLast().compact().read());
            assertThat(Metrics.of(ours, "maintain")).isEmpty();
        });
    }

    @Test
    void testExpiredRecordUncoversNoOlderOne()
    {
        OracleTable table = create("k INT, t INT", "primary-key=k", "bucket=1", "compaction.force-up-level-0=true", "record-level.expire-time=1 d", "record-level.time-field=t")
                .insertAll(IntStream.range(0, 5000).mapToObj(key -> row(key, Integer.MAX_VALUE - key)).toList())
                .compact();
        insert(table, "(1, 5)");
        assertThat(Sql.query("SELECT t FROM %s WHERE k = 1".formatted(table.name()))).containsExactly("5");
        Metrics.of(table, "compact");
        assertThat(Sql.query("SELECT t FROM %s WHERE k = 1".formatted(table.name()))).isEmpty();
    }

    @Test
    void testMaintainMakesUpForAWriteOnlyTable()
            throws IOException
    {
        OracleTable table = create("day STRING, k INT", "primary-key=day,k", "partition=day", "bucket=1", "write-only=true", "partition.expiration-time=30 d", "consumer.expiration-time=1 d", "snapshot.num-retained.min=2", "snapshot.num-retained.max=2");
        IntStream.range(0, 9).forEach(key -> table.insert(row("2999-01-01", key)));
        table.paimon().consumerManager().resetConsumer("dead", new org.apache.paimon.consumer.Consumer(1));
        Files.setLastModifiedTime(table.directory().resolve("consumer/consumer-dead"), FileTime.fromMillis(0));
        insert(table, "('2001-01-01', 1)");
        DirectoryImage before = DirectoryImage.of(table.directory());
        assertThat(Metrics.of(table, "maintain(dry_run => true)"))
                .isEqualTo(ImmutableMap.of("jobs_count", 1L, "expired_partitions_count", 1L, "merged_manifests_count", 10L, "expired_consumers_count", 1L, "expired_snapshots_count", 8L));
        assertThat(DirectoryImage.of(table.directory())).isEqualTo(before);

        assertThat(Metrics.of(table, "maintain")).containsAllEntriesOf(ImmutableMap.of("rewritten_data_files_count", 9L, "expired_partitions_count", 1L, "expired_consumers_count", 1L, "expired_snapshots_count", 11L));
        assertThat(table.read()).hasSize(9);
        PaimonAudit.assertNoFileMissingOrUnused(table);
        DirectoryImage after = DirectoryImage.of(table.directory());
        assertThat(Metrics.of(table, "maintain")).isEmpty();
        assertThat(DirectoryImage.of(table.directory())).isEqualTo(after);
        Sql.assertRefused("ALTER TABLE %s EXECUTE maintain WHERE day = 'x'".formatted(table.name()), NOT_SUPPORTED, "takes no WHERE");
    }

    @Test
    void testMaintainLeavesARunningJobItsFiles()
            throws Exception
    {
        for (boolean writeOnly : ImmutableList.of(false, true)) {
            OracleTable table = create("k INT", "primary-key=k", "bucket=1", "num-sorted-run.compaction-trigger=2", "write-only=" + writeOnly);
            StreamWriteBuilder job = table.paimon().copy(ImmutableMap.of("num-sorted-run.compaction-trigger", "5")).newStreamWriteBuilder();
            try (StreamTableWrite writer = job.newWrite(); StreamTableCommit commit = job.newCommit()) {
                for (int checkpoint = 0; checkpoint < 8; checkpoint++) {
                    writer.write(GenericRow.of(checkpoint));
                    commit.commit(checkpoint, writer.prepareCommit(true, checkpoint));
                    if (checkpoint == 3) {
                        assertThat(Metrics.of(table, "maintain").containsKey("compacted_buckets_count")).isEqualTo(writeOnly);
                    }
                }
            }
            assertThat(SharedCluster.get().read(table.name())).hasSize(8).isEqualTo(table.read());
        }
    }

    @Test
    void testScriptGoesOnPastABrokenTable(@TempDir Path directory)
            throws Exception
    {
        String schema = uniqueName("cron");
        Sql.execute("CREATE SCHEMA " + schema);
        for (String name : ImmutableList.of("a_broken", "b \"; drop", "c_tidy")) {
            Sql.oracle().createTable(schema, name, Schema.newBuilder().column("k", DataTypes.INT()).build()).insert(row(1));
        }
        Files.writeString(Sql.oracle().table(schema, "a_broken").directory().resolve("snapshot/snapshot-1"), "junk");
        OracleTable untidy = Sql.oracle().table(schema, "b \"; drop");
        IntStream.range(0, 5).forEach(key -> untidy.insert(row(key)));

        Path log = directory.resolve("output");
        ProcessBuilder script = new ProcessBuilder(BuildOutput.projectRoot().resolve("bin/maintain").toString(), "--server", SharedCluster.get().runner().getCoordinator().getBaseUrl().toString(), "--schema", schema);
        script.environment().putAll(ImmutableMap.of("JAVA_HOME", System.getProperty("java.home"), "TRINO_CLI", BuildOutput.file("testing/local-server", "trino-cli.jar").toString()));
        assertThat(script.redirectErrorStream(true).redirectOutput(log.toFile()).start().waitFor()).isEqualTo(1);
        assertThat(Files.readAllLines(log)).satisfiesExactly(
                line -> assertThat(line).startsWith("[1/3] ").contains("a_broken", "FAILED", "snapshot-1"),
                line -> assertThat(line).startsWith("[2/3] ").contains("rewritten_data_files_count=6"),
                line -> assertThat(line).startsWith("[3/3] ").endsWith("nothing to do"),
                line -> assertThat(line).isEqualTo("1 of 3 tables failed"));
    }

    private static OracleTable create(String columns, String... options)
    {
        return Sql.oracle().createTable(uniqueName("upkeep"), columns, options);
    }

    private static void insert(OracleTable table, String values)
    {
        Sql.execute("INSERT INTO %s VALUES %s".formatted(table.name(), values));
    }

    private static Map<String, Long> tags(OracleTable table)
    {
        return table.paimon().tagManager().tagObjects().stream().collect(toImmutableMap(tag -> tag.getRight(), tag -> tag.getLeft().id()));
    }

    private static void commitWatermark(OracleTable table, long watermark)
            throws Exception
    {
        try (TableCommitImpl commit = table.paimon().newCommit("job").ignoreEmptyCommit(false)) {
            commit.commit(new ManifestCommittable(watermark, watermark));
        }
    }
}
