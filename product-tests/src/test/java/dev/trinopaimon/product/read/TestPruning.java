package dev.trinopaimon.product.read;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import io.trino.spi.QueryId;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.testing.OracleTable.Change.delete;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Proves each kind of pruning by the files that a query opens.
 */
final class TestPruning
{
    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testPartitionsAndManifests()
    {
        OracleTable table = create("d INT, k INT", "primary-key=d,k", "partition=d", "bucket=1").insert(row(1, 1)).insert(row(2, 2)).insert(row(3, 3));

        FileAccesses byValue = select(table, "k", "d = 2");
        assertThat(byValue.rows()).containsExactly("2");
        assertThat(byValue.dataFiles()).singleElement().asString().contains("/d=2/");
        assertThat(byValue.manifests()).hasSize(1);

        FileAccesses byFunction = select(table, "k", "d % 2 = 0");
        assertThat(byFunction.rows()).containsExactly("2");
        assertThat(byFunction.dataFiles()).hasSize(1);
    }

    @Test
    void testLookupReadsOneBucketAndKeyRange()
    {
        OracleTable table = create("k INT, v INT", "primary-key=k", "bucket=4").insertAll(rows(0, 100, 0)).insertAll(rows(100, 200, 0));
        assertThat(select(table, "v", "true").dataFiles()).hasSize(8);

        FileAccesses lookup = select(table, "k", "k = 50");
        assertThat(lookup.rows()).containsExactly("50");
        assertThat(lookup.dataFiles()).hasSize(1);
        assertThat(select(table, "v", "k > 150").dataFiles()).hasSize(4);
    }

    @Test
    void testValueStatistics()
    {
        OracleTable table = create("k INT, v INT").insert(row(1, 10)).insert(row(2, 20)).insert(row(3, null));
        assertOpens(select(table, "k", "v > 15"), 1, "2");
        assertOpens(select(table, "k", "v IS NULL"), 1, "3");
        assertOpens(select(table, "k", "v IS NOT NULL"), 2, "1", "2");
    }

    @Test
    void testStatisticsFollowSchemaChanges()
    {
        OracleTable table = create("k INT, a INT").insert(row(1, 1)).insert(row(2, 300))
                .alter(SchemaChange.renameColumn("a", "b"), SchemaChange.addColumn("a", DataTypes.INT()))
                .alter(SchemaChange.updateColumnType("b", DataTypes.BIGINT()));
        assertOpens(select(table, "b, a", "b = 1"), 1, "1|null");
        assertOpens(select(table, "k", "a = 1"), 0);

        table.alter(SchemaChange.updateColumnType("b", DataTypes.TINYINT()));
        assertThat(select(table, "k", "b = 44").rows()).containsExactly("2");
    }

    @Test
    void testAbsentNullCountIsUnknown()
    {
        OracleTable table = create("k INT, v INT", "fields.v.stats-mode=none").insert(row(1, null));
        assertOpens(select(table, "k", "v IS NULL"), 1, "1");
    }

    @Test
    void testValueFilterNeverRevivesOldRow()
    {
        OracleTable table = create("k INT, v INT", "primary-key=k", "bucket=1").insert(row(1, 10)).insert(row(1, 20));
        assertThat(cluster.read(table.name())).containsExactly("1|20");
        assertOpens(select(table, "k", "v = 10"), 2);
        // The oldest file hides nothing, so it may go
        assertOpens(select(table, "k", "v = 20"), 1, "1");
        assertOpens(select(table, "k", "v = 30"), 0);
    }

    @Test
    void testValueFilterKeepsFilesThatAreCombined()
    {
        OracleTable table = create("k INT, v INT", "primary-key=k", "bucket=1", "merge-engine=aggregation", "fields.v.aggregate-function=sum").insert(row(1, 10)).insert(row(1, 20));
        assertOpens(select(table, "k", "v = 30"), 2, "1");
    }

    @Test
    void testFileIndexes()
    {
        for (String index : ImmutableList.of("bloom-filter", "bitmap")) {
            for (String threshold : ImmutableList.of("1 b", "1 mb")) {
                OracleTable table = create("k INT, v STRING", "file-index.%s.columns=v".formatted(index), index.equals("bitmap") ? "file-index.bitmap.v.version=2" : "file-index.bloom-filter.v.items=100", "file-index.in-manifest-threshold=" + threshold)
                        .insert(row(1, "a"), row(2, "m"), row(3, "z"))
                        .insert(row(4, "a"), row(5, "n"), row(6, "z"));
                FileAccesses accesses = select(table, "k", "v = 'n'");
                assertOpens(accesses, 1, "5");
                assertThat(accesses.matching(".*\\.index")).hasSize(threshold.equals("1 b") ? 2 : 0);
            }
        }
    }

    @Test
    void testStarJoinOpensOnePartition()
    {
        OracleTable fact = create("d INT, amount INT", "partition=d").insert(row(1, 10), row(2, 20), row(3, 30));
        OracleTable dimension = create("d INT, name STRING").insert(row(1, "a"), row(2, "b"), row(3, "c"));

        FileAccesses join = FileAccesses.of("SELECT amount FROM %s JOIN %s USING (d) WHERE name = 'b'".formatted(fact.name(), dimension.name()));
        assertThat(join.rows()).containsExactly("20");
        assertThat(join.dataFiles()).filteredOn(file -> file.contains("/" + fact.name() + "/")).singleElement().asString().contains("/d=2/");
    }

    @Test
    void testJoinSkipsFilesAndRowGroups()
    {
        OracleTable fact = create("k INT, v INT", "parquet.block.size=1024").insertAll(rows(0, 20_000, 0)).insertAll(rows(20_000, 20_010, 0));
        OracleTable dimension = create("k INT").insert(row(7));
        String join = "SELECT k + v FROM %s JOIN %s USING (k)".formatted(fact.name(), dimension.name());

        assertOpens(FileAccesses.of(join), 2, "7");
        assertThat(counter(join, "rowsSkipped")).isGreaterThan(15_000);
    }

    @Test
    void testCountComesFromManifestsWhereExact()
    {
        OracleTable append = create("d INT, k INT", "partition=d").insert(row(1, 1), row(1, 2), row(2, 3));
        assertOpens(select(append, "count(*)", "d = 1"), 0, "2");

        OracleTable vectors = create("k INT, v INT", "primary-key=k", "bucket=1", "deletion-vectors.enabled=true").insertAll(rows(0, 1000, 0)).write(delete(1, 0));
        assertOpens(select(vectors, "count(*)", "true"), 0, "999");

        OracleTable overlapping = create("k INT, v INT", "primary-key=k", "bucket=1").insertAll(rows(0, 10, 0)).write(delete(1, 0));
        assertOpens(select(overlapping, "count(*)", "true"), 2, "9");
        assertOpens(select(overlapping.compact(), "count(*)", "true"), 0, "9");
    }

    @Test
    void testLimitPlansOnlyEnoughFiles()
    {
        OracleTable append = create("k INT, v INT").insertAll(rows(0, 5, 0)).insertAll(rows(5, 10, 0)).insertAll(rows(10, 15, 0));
        assertThat(counter("SELECT k FROM %s LIMIT 5".formatted(append.name()), "filesOpened")).isEqualTo(1);
        assertThat(cluster.query("SELECT k FROM %s LIMIT 6".formatted(append.name()))).hasSize(6);

        OracleTable vectors = create("k INT, v INT", "primary-key=k", "bucket=1", "deletion-vectors.enabled=true").insertAll(rows(0, 1000, 0)).insert(row(2000, 0)).write(delete(1, 0));
        assertThat(cluster.query("SELECT k FROM %s LIMIT 1000".formatted(vectors.name()))).hasSize(1000).doesNotContain("1");

        OracleTable merged = create("k INT, v INT", "primary-key=k", "bucket=2").insertAll(rows(0, 10, 0)).insertAll(rows(0, 10, 1));
        assertThat(cluster.query("SELECT v FROM %s LIMIT 9".formatted(merged.name()))).hasSize(9).containsOnly("1");
    }

    @Test
    void testOnlySelectedColumnsAndFieldsAreRead()
    {
        Schema.Builder schema = Schema.newBuilder()
                .column("k", DataTypes.INT())
                .column("r", DataTypes.ROW(DataTypes.FIELD(0, "small", DataTypes.INT()), DataTypes.FIELD(1, "large", DataTypes.BYTES())));
        byte[] noise = new byte[8 << 20];
        new Random(1).nextBytes(noise);
        OracleTable table = cluster.oracle().createTable(uniqueName("nested"), schema, "primary-key=k", "bucket=1").insert(row(1, row(5, noise)), row(2, null)).insert(row(2, null), row(3, row(7, null)));

        assertThat(cluster.query("SELECT k, r.small FROM " + table.name())).containsExactly("1|5", "2|null", "3|7");
        assertThat(bytesRead("SELECT r.small FROM " + table.name())).isLessThan(noise.length / 10);
        assertThat(bytesRead("SELECT length(r.large) FROM " + table.name())).isGreaterThan(noise.length);
    }

    @Test
    void testExplain()
    {
        OracleTable table = create("d DATE, k INT, v STRING", "primary-key=d,k", "partition=d", "bucket=1")
                .insert(row(LocalDate.of(2024, 1, 1), 1, "a"))
                .insert(row(LocalDate.of(2024, 1, 2), 1, "a"), row(LocalDate.of(2024, 1, 2), 2, "a"))
                .insert(row(LocalDate.of(2024, 1, 2), 1, "b"));
        String query = "SELECT v FROM %s WHERE d = DATE '2024-01-02' AND k < 5".formatted(table.name());

        assertThat((String) cluster.execute("EXPLAIN " + query).getOnlyValue())
                .contains("test.%s snapshot=3 partitions={d = 2024-01-02} filter={k < 5}".formatted(table.name()));
        ImmutableMap.of("manifestsSkipped", 1L, "manifestsRead", 2L, "filesSkipped", 1L, "filesPlanned", 2L, "rowsMerged", 3L, "rowsSuperseded", 1L)
                .forEach((name, expected) -> assertThat(counter(query, name)).as(name).isEqualTo(expected));
    }

    private long counter(String query, String name)
    {
        String plan = (String) cluster.execute("EXPLAIN ANALYZE VERBOSE " + query).getOnlyValue();
        assertThat(plan).contains(name);
        return Pattern.compile(name + "\\D*(\\d+)").matcher(plan).results().mapToLong(match -> Long.parseLong(match.group(1))).sum();
    }

    private long bytesRead(String query)
    {
        QueryId id = cluster.runner().executeWithPlan(cluster.session(), query).queryId();
        return cluster.runner().getCoordinator().getQueryManager().getFullQueryInfo(id).getQueryStats().getPhysicalInputDataSize().toBytes();
    }

    private OracleTable create(String columns, String... options)
    {
        return cluster.oracle().createTable(uniqueName("pruning"), columns, options);
    }

    /**
     * The merge cache is off, because what it knows would spare more files than pruning does.
     */
    private static FileAccesses select(OracleTable table, String columns, String condition)
    {
        return FileAccesses.of("WITH SESSION paimon.merge_cache_enabled = false SELECT %s FROM %s WHERE %s".formatted(columns, table.name(), condition));
    }

    private static void assertOpens(FileAccesses accesses, int dataFiles, String... rows)
    {
        assertThat(accesses.rows()).containsExactly(rows);
        assertThat(accesses.dataFiles()).hasSize(dataFiles);
    }

    private static List<List<Object>> rows(int from, int to, int value)
    {
        return IntStream.range(from, to).mapToObj(key -> row(key, value)).toList();
    }
}
