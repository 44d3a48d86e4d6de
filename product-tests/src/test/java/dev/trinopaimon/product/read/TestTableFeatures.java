package dev.trinopaimon.product.read;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.store.SchemaStore;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.HiddenColumns;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.reader.scan.ScanPlanner;
import io.trino.Session;
import io.trino.spi.predicate.TupleDomain;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.OracleTable.Change.delete;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * The options that change what a read means are either honoured or refused by name.
 */
final class TestTableFeatures
{
    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testRefusedOptions()
    {
        OracleTable table = create("k INT, v INT", "primary-key=k", "bucket=1").insert(row(1, 1));
        TableSchema original = table.open().schema();
        for (String option : ImmutableList.of(
                "type=lance-table",
                "query-auth.enabled=true",
                "chain-table.enabled=true",
                "pk-clustering-override=true",
                "manifest.format=parquet",
                "merge-engine=newest",
                "branch=other",
                "scan.snapshot-id=1",
                "scan.tag-name=t",
                "scan.timestamp-millis=1",
                "scan.bucket=0",
                "scan.mode=compacted-full",
                "incremental-between=1,2")) {
            String key = option.substring(0, option.indexOf('='));
            storeOption(table, original, key, option.substring(key.length() + 1));
            assertThatThrownBy(() -> cluster.read(table.name())).as(option).hasMessageContainingAll("test." + table.name(), "'" + key + "'");
        }
        assertThat(cluster.query("SHOW TABLES")).contains(table.name());
        cluster.execute("DROP TABLE " + table.name());
    }

    @Test
    void testLegacyDefaultValueDoesNotReplaceNull()
    {
        assertReads(create("k INT, v INT", "primary-key=k", "bucket=1", "fields.v.default-value=7").insert(row(1, null)), "1|null");
    }

    @Test
    void testSnapshotOrdering()
    {
        OracleTable table = create("k INT, v INT", "primary-key=k", "bucket=1", "sequence.snapshot-ordering=true", "write-only=true")
                .insert(row(3, 1), row(2, 1), row(1, 1))
                .insert(row(1, 2));
        assertReads(table, "1|2", "2|1", "3|1");
        assertReads(table.compact().insert(row(1, 3)), "1|3", "2|1", "3|1");
    }

    @Test
    void testNullableKeys()
    {
        OracleTable table = create("a INT, b STRING, v INT", "primary-key=a,b", "bucket=1", "primary-key.nullable=true")
                .insert(row(null, "x", 1), row(Integer.MIN_VALUE, "a", 1), row(1, null, 1))
                .insert(row(null, "x", 2), row(1, null, 2), row(1, "", 2));
        assertReads(table, "-2147483648|a|1", "1|null|2", "1||2", "null|x|2");
        assertThat(cluster.query("SELECT v FROM %s WHERE a IS NULL".formatted(table.name()))).containsExactly("2");
    }

    @Test
    void testLevelZeroOfDeletionVectorTable()
    {
        OracleTable table = create("k INT, v INT", "primary-key=k", "bucket=1", "deletion-vectors.enabled=true")
                .insert(row(1, 1), row(2, 1))
                .alter(SchemaChange.setOption("write-only", "true"))
                .insert(row(1, 2))
                .write(delete(2, 1));
        assertReads(table, "1|1", "2|1");
        assertReads(table.alter(SchemaChange.setOption("deletion-vectors.merge-on-read", "true")), "1|2");
    }

    @Test
    void testFallbackAndPrimaryBranch()
    {
        OracleTable table = create("p INT, v STRING", "partition=p");
        table.paimon().createBranch("other");
        cluster.oracle().table(table.name() + "$branch_other").insert(row(2, "other"), row(3, "other"));
        table.insert(row(1, "main"), row(2, "main"));

        assertReads(table.alter(SchemaChange.setOption("scan.fallback-branch", "other")), "1|main", "2|main", "3|other");
        // The main partition hides the other one even when none of its rows match
        assertThat(cluster.query("SELECT p FROM %s WHERE v = 'other'".formatted(table.name()))).containsExactly("3");
        assertReads(table.alter(SchemaChange.removeOption("scan.fallback-branch"), SchemaChange.setOption("scan.primary-branch", "other")), "1|main", "2|other", "3|other");
    }

    @Test
    void testPartitionWithOnlyHiddenFilesFallsBack()
    {
        OracleTable table = create("p INT, k INT, v STRING", "primary-key=p,k", "partition=p", "bucket=1", "deletion-vectors.enabled=true");
        table.paimon().createBranch("other");
        cluster.oracle().table(table.name() + "$branch_other").insert(row(1, 1, "other"));
        table.alter(SchemaChange.setOption("write-only", "true")).insert(row(1, 1, "hidden"));

        assertReads(table.alter(SchemaChange.setOption("scan.fallback-branch", "other")), "1|1|other");
    }

    @Test
    void testJoinOnThePartitionsOfAFallbackBranchWithOtherNullability()
    {
        OracleTable table = create("p INT NOT NULL, v STRING", "partition=p");
        table.paimon().createBranch("other");
        cluster.oracle().table(table.name() + "$branch_other").alter(SchemaChange.updateColumnNullability("p", true)).insert(row(3, "other"));
        table.insert(row(1, "main")).alter(SchemaChange.setOption("scan.fallback-branch", "other"));
        OracleTable wanted = create("p INT").insert(row(3));
        assertThat(cluster.query("SELECT v FROM %s JOIN %s USING (p)".formatted(table.name(), wanted.name()))).containsExactly("other");
    }

    @Test
    void testRandomConditionRulesOutNoPartition()
    {
        OracleTable table = create("p INT, v INT", "partition=p").insertAll(IntStream.range(0, 2000).mapToObj(number -> row(number % 20, number)).toList());
        assertThat(cluster.query("SELECT count(DISTINCT p) FROM %s WHERE rand() < 0.5 OR p = -1".formatted(table.name()))).containsExactly("20");
    }

    @Test
    void testTextLongerThanItsType()
    {
        OracleTable table = create("p VARCHAR(2), v VARCHAR(2), c CHAR(2)", "partition=p").insert(row("long", "abcd", "wxyz"), row("ok", "ab", "w"));
        assertThat(cluster.query("SELECT p, v FROM " + table.name())).containsExactly("long|abcd", "ok|ab");
        assertThat(cluster.query("SELECT p FROM %s WHERE v LIKE 'Ger%%'".formatted(table.name()))).isEmpty();
        assertThat(cluster.query("SELECT partition FROM \"%s$health\"".formatted(table.name()))).containsExactly("p=long", "p=ok");
        assertThatThrownBy(() -> cluster.read(table.name())).hasMessageContainingAll(table.name(), "column c", "longer than char(2)");

        cluster.execute("ALTER TABLE %s ALTER COLUMN v SET DATA TYPE varchar".formatted(table.name()));
        cluster.execute("ALTER TABLE %s ALTER COLUMN c SET DATA TYPE varchar".formatted(table.name()));
        assertThat(cluster.query("SELECT * FROM %s WHERE v = 'abcd'".formatted(table.name()))).containsExactly("long|abcd|wxyz");
    }

    @Test
    void testExternalPaths()
    {
        OracleTable table = create(
                "k INT, v INT",
                "primary-key=k",
                "bucket=1",
                "data-file.external-paths=file://" + cluster.externalDirectory(),
                "data-file.external-paths.strategy=round-robin",
                "deletion-vectors.enabled=true",
                "index-file-in-data-file-dir=true");
        table.insertAll(IntStream.range(0, 500).mapToObj(key -> row(key, 0)).toList()).write(delete(1, 0));
        FileAccesses accesses = FileAccesses.of("SELECT * FROM " + table.name());
        assertThat(accesses.rows()).hasSize(499).isEqualTo(table.read());
        assertThat(accesses.dataFiles()).isNotEmpty().allMatch(file -> file.contains(cluster.externalDirectory().toString()));
    }

    @Test
    void testExternalPathMustBeAllowed(@TempDir Path elsewhere)
    {
        OracleTable table = create("k INT", "data-file.external-paths=file://" + elsewhere, "data-file.external-paths.strategy=round-robin").insert(row(1));
        assertThatThrownBy(() -> cluster.read(table.name())).hasMessageContainingAll(elsewhere.toString(), "paimon.external-locations");
    }

    @Test
    void testDataDirectoryAndIndexFilesBesideData()
    {
        OracleTable table = create("p STRING, k INT", "primary-key=p,k", "partition=p", "bucket=1", "data-file.path-directory=data", "deletion-vectors.enabled=true", "index-file-in-data-file-dir=true")
                .insertAll(IntStream.range(0, 500).mapToObj(key -> row("北京 a:b", key)).toList())
                .write(delete("北京 a:b", 1));
        FileAccesses accesses = FileAccesses.of("SELECT * FROM " + table.name());
        assertThat(accesses.rows()).hasSize(499).isEqualTo(table.read());
        assertThat(accesses.matching(".*/data/p=北京 a%3Ab/bucket-0/index-.*")).hasSize(1);
    }

    @Test
    void testPartitionValuesComeFromManifests()
    {
        OracleTable table = create("p STRING, d DATE, t TIMESTAMP(3), k INT", "partition=p,d,t")
                .insert(
                        row(null, LocalDate.of(1970, 1, 3), LocalDateTime.parse("2024-01-02T08:00"), 1),
                        row("", LocalDate.of(1970, 1, 3), LocalDateTime.parse("2024-01-02T08:00"), 2),
                        row("a", LocalDate.of(1969, 1, 3), LocalDateTime.parse("2024-01-02T08:00:00.100"), 3));
        assertThat(cluster.read(table.name())).hasSize(3).isEqualTo(table.read());
        assertThat(cluster.query("SELECT k FROM %s WHERE p IS NULL".formatted(table.name()))).containsExactly("1");
        assertThat(cluster.query("SELECT k FROM %s WHERE p = ''".formatted(table.name()))).containsExactly("2");
    }

    @Test
    void testKeysOrderAsInPaimon()
    {
        OracleTable binary = create("v BYTES").insert(row(new byte[] {1})).insert(row(new byte[] {(byte) 0x80}));
        assertThat(cluster.query("SELECT v FROM %s WHERE v > x'7f'".formatted(binary.name()))).containsExactly("80");

        OracleTable doubles = create("k DOUBLE, v INT", "primary-key=k", "bucket=4")
                .insert(row(Double.NaN, 1), row(1.0, 1), row(-0.0, 1), row(0.0, 1))
                .insert(row(Double.NaN, 2), row(1.0, 2), row(-0.0, 2));
        assertReads(doubles, "-0.0|2", "0.0|1", "1.0|2", "NaN|2");
        assertThat(cluster.query("SELECT v FROM %s WHERE k = 0".formatted(doubles.name()))).containsExactly("1", "2");
        assertThat(cluster.query("SELECT k FROM %s WHERE k <> 0".formatted(doubles.name()))).containsExactly("1.0", "NaN");
    }

    @Test
    void testValuesBeyondTheirDeclaredType()
    {
        OracleTable table = create("c CHAR(3), t TIMESTAMP(0), v INT", "primary-key=c,t", "bucket=8")
                .insert(row("a", LocalDateTime.parse("2024-01-02T08:00:00"), 1), row("a ", LocalDateTime.parse("2024-01-02T08:00:00.700"), 2));
        assertThat(cluster.query("SELECT t, v FROM %s WHERE c = 'a' AND t = TIMESTAMP '2024-01-02 08:00:00'".formatted(table.name())))
                .containsExactly("2024-01-02T08:00|1", "2024-01-02T08:00|2");
    }

    @Test
    void testColumnsOfOtherTypesDoNotBlockTheRest()
    {
        OracleTable table = create("k INT, aB INT", "primary-key=k", "bucket=1").insert(row(1, 1)).insert(row(1, 2));
        for (String type : ImmutableList.of(HiddenColumns.GEOMETRY, "{\"type\": \"ARRAY\", \"element\": \"BLOB\"}")) {
            HiddenColumns.add(table, uniqueName("hidden"), type);
            assertThat(cluster.read(table.name())).as(type).containsExactly("1|2");
        }
    }

    @Test
    void testFilterOnAZonedKeyInAnotherZone()
    {
        Instant start = Instant.parse("2024-01-01T00:00:00Z");
        for (int precision : ImmutableList.of(0, 3, 6, 9)) {
            OracleTable table = create("k TIMESTAMP_LTZ(%s), v INT".formatted(precision), "primary-key=k", "bucket=1")
                    .insert(row(start, 1), row(start.plusSeconds(1), 1))
                    .insert(row(start, 2));
            String query = "SELECT v FROM " + table.name() + " WHERE k %s TIMESTAMP '2024-01-01 08:00:00 Asia/Shanghai'";
            assertThat(cluster.query(query.formatted("="))).containsExactly("2");
            assertThat(cluster.query(query.formatted(">="))).containsExactly("1", "2");
        }
    }

    @Test
    void testLargeBucketIsCutByKeyRange()
    {
        for (String keyType : ImmutableList.of("BIGINT", "STRING")) {
            Random random = new Random(1);
            IntFunction<Object> key = number -> keyType.equals("STRING") ? "user-%06d".formatted(number) : (Object) (number - 9000L);
            OracleTable table = create("k %s, v INT".formatted(keyType), "primary-key=k", "bucket=1", "source.split.target-size=20 kb", "parquet.page.size=1024", "parquet.block.size=16384")
                    .insertAll(IntStream.range(0, 30_000).mapToObj(number -> row(key.apply(number), number)).toList())
                    .compact()
                    .insertAll(random.ints(3000, 0, 31_000).mapToObj(number -> row(key.apply(number), -number)).toList())
                    .write(random.ints(3000, 0, 31_000).mapToObj(number -> delete(key.apply(number), 0)).toList());

            assertThat(cluster.read(table.name())).isEqualTo(table.read());
            assertThat(cluster.query("SELECT * FROM %s WHERE v BETWEEN 5000 AND 5500".formatted(table.name())))
                    .isEqualTo(TextRows.of(table.rows().stream().filter(row -> (int) row.getLast() >= 5000 && (int) row.getLast() <= 5500).toList()));
            Table opened = table.open();
            assertThat(new ScanPlanner(opened.files(), TupleDomain.all(), new ReadMetrics()).plan(getOnlyElement(SnapshotFiles.buckets(opened, opened.snapshots().latest().orElseThrow(), _ -> true))))
                    .as(keyType)
                    .hasSizeGreaterThan(3);
        }
    }

    @Test
    void testPaddedKeysOfOrcFilesSurviveSplitting()
    {
        IntFunction<List<Object>> padded = number -> row("k%06d     ".formatted(number), number);
        OracleTable table = create("k CHAR(12), v INT", "primary-key=k", "bucket=1", "file.format=orc", "write-only=true", "source.split.target-size=2 kb", "source.split.open-file-cost=1 b");
        for (int file = 0; file < 4; file++) {
            table.insertAll(IntStream.range(file * 1000, file * 1000 + 1000).mapToObj(padded).toList());
        }
        table.insert(padded.apply(1), padded.apply(3998));
        assertThat(cluster.query("SELECT count(v) FROM " + table.name())).containsExactly(String.valueOf(table.read().size()));
        assertThatThrownBy(() -> cluster.execute("DELETE FROM %s WHERE v = 0".formatted(table.name()))).hasMessageContainingAll("padded", "key column 'k'");
    }

    @Test
    void testCharColumnOfOnlyNulls()
    {
        OracleTable table = create("k INT, c CHAR(3)").insert(row(1, null), row(2, null)).alter(SchemaChange.addColumn("added", DataTypes.CHAR(2)));
        assertThat(cluster.read(table.name())).containsExactly("1|null|null", "2|null|null");
    }

    @Test
    void testRowWithoutAnyStoredFieldIsNull()
    {
        RowType inner = DataTypes.ROW(DataTypes.FIELD(0, "old", DataTypes.INT()));
        Schema.Builder columns = Schema.newBuilder().column("r", inner).column("a", DataTypes.ARRAY(inner)).column("o", DataTypes.ROW(DataTypes.FIELD(0, "k", DataTypes.INT()), DataTypes.FIELD(1, "r", inner)));
        OracleTable table = cluster.oracle().createTable(uniqueName("emptied"), columns).insert(row(row(1), row(row(1)), row(7, row(1))));
        for (String path : List.of("r", "a.element", "o.r")) {
            table.alter(SchemaChange.addColumn((path + ".new").split("\\."), DataTypes.INT(), null, null), SchemaChange.dropColumn((path + ".old").split("\\.")));
        }
        assertThat(cluster.read(table.name())).isEqualTo(table.read()).containsExactly("null|null|[7,null]");
    }

    @Test
    void testReadsAccountForMemory()
    {
        OracleTable table = create("k INT, v BYTES", "primary-key=k", "bucket=1");
        Random random = new Random(1);
        for (int run = 0; run < 2; run++) {
            table.insertAll(IntStream.range(0, 4).mapToObj(key -> {
                byte[] value = new byte[1 << 20];
                random.nextBytes(value);
                return row(key, value);
            }).toList());
        }
        Session limited = Session.builder(cluster.session()).setSystemProperty("query_max_memory_per_node", "2MB").build();
        assertThatThrownBy(() -> cluster.execute(limited, "SELECT sum(length(v)) FROM " + table.name())).hasMessageContaining("memory limit");
    }

    private OracleTable create(String columns, String... options)
    {
        return cluster.oracle().createTable(uniqueName("feature"), columns, options);
    }

    private void assertReads(OracleTable table, String... rows)
    {
        assertThat(cluster.read(table.name())).containsExactly(rows).isEqualTo(table.read());
    }

    /**
     * Paimon would validate the option, and many of these need a setup of their own.
     */
    private static void storeOption(OracleTable table, TableSchema schema, String key, String value)
    {
        SchemaStore schemas = table.open().schemas();
        Map<String, String> options = ImmutableMap.<String, String>builder().putAll(schema.options()).put(key, value).buildKeepingLast();
        schemas.publish(new TableSchema(schema.version(), schemas.ids().getLast() + 1, schema.fields(), schema.highestFieldId(), schema.partitionKeys(), schema.primaryKeys(), options, schema.comment(), 0));
    }
}
