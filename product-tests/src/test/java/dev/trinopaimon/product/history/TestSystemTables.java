package dev.trinopaimon.product.history;

import com.google.common.collect.Lists;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import io.trino.testing.MaterializedResult;
import org.apache.paimon.consumer.Consumer;
import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

final class TestSystemTables
{
    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testKeyTable()
    {
        LocalDate day = LocalDate.of(2024, 1, 31);
        OracleTable table = cluster.oracle().createTable(uniqueName("described"), "p DATE, k INT, v STRING", "primary-key=p,k", "partition=p", "bucket=2")
                .insert(row(day, 1, "a"), row(day, 2, null), row(day.plusDays(1), 3, "c"))
                .compact()
                .write(OracleTable.Change.delete(day, 1, "a"), OracleTable.Change.insert(day, 4, "d"));
        table.paimon().createTag("kept", 1, Duration.ofDays(2));
        table.paimon().createBranch("dev", "kept");
        table.paimon().consumerManager().resetConsumer("job", new Consumer(2));
        assertSameAsPaimon(table, "snapshots", "schemas", "options", "manifests", "files", "partitions", "buckets", "tags", "consumers", "audit_log", "ro");
        assertThat(cluster.query("SELECT branch_name, create_time IS NOT NULL FROM \"%s$branches\"".formatted(table.name()))).containsExactly("dev|true");
    }

    @Test
    void testDeletionVectors()
    {
        OracleTable table = cluster.oracle().createTable(uniqueName("vectors"), "k INT, v DOUBLE", "primary-key=k", "bucket=1", "deletion-vectors.enabled=true")
                .insertAll(IntStream.range(0, 1000).mapToObj(key -> row(key, key * 1.5)).toList())
                .compact();
        cluster.execute("DELETE FROM %s WHERE k = 1".formatted(table.name()));
        assertSameAsPaimon(table, "table_indexes", "partitions", "files");
    }

    @Test
    void testAggregationTable()
    {
        OracleTable table = cluster.oracle().createTable(uniqueName("summed"), "k INT, v INT, w STRING", "primary-key=k", "bucket=1", "merge-engine=aggregation", "fields.v.aggregate-function=sum")
                .insert(row(1, 1, "a"), row(2, 2, null))
                .insert(row(1, 5, "b"));
        cluster.execute("ANALYZE " + table.name());
        assertSameAsPaimon(table, "aggregation_fields", "binlog");
        String figures = "SELECT snapshot_id, schema_id, mergedRecordCount, json_extract_scalar(colstat, '$.w.nullCount') FROM \"%s$statistics\"";
        assertThat(cluster.query(figures.formatted(table.name()))).containsExactly("2|0|2|1");
        assertThat(PaimonReads.read(table, "$statistics", Map.of())).singleElement().asString().startsWith("2|0|2|");
    }

    @Test
    void testTimeTravelWithinABranch()
    {
        OracleTable table = cluster.oracle().createTable(uniqueName("branched"), "v INT").insert(row(1));
        table.paimon().createTag("start", 1);
        table.paimon().createBranch("dev", "start");
        OracleTable branch = cluster.oracle().table(table.name() + "$branch_dev").insert(row(2)).insert(row(3));
        branch.paimon().createTag("middle", 2);
        table.insert(row(9));
        String query = "SELECT v FROM " + table.name() + " FOR VERSION AS OF '%s'";
        assertThat(cluster.query(query.formatted("dev/2"))).containsExactly("1", "2").isEqualTo(PaimonReads.read(branch, "", Map.of("scan.snapshot-id", "2")));
        assertThat(cluster.query(query.formatted("dev/middle"))).containsExactly("1", "2");
        assertThat(cluster.query(query.formatted("dev/2999-01-01 00:00:00"))).containsExactly("1", "2", "3");
        assertThatThrownBy(() -> cluster.query(query.formatted("dev/4"))).hasMessageContainingAll(table.name(), "4");
    }

    @Test
    void testFilesOfTheSessionsSnapshot()
    {
        OracleTable table = cluster.oracle().createTable(uniqueName("past"), "v INT").insert(row(1)).insert(row(2));
        String bounds = "SELECT min_value_stats FROM \"%s$files\"".formatted(table.name());
        assertThat(cluster.execute(cluster.sessionWith("scan_snapshot_id", "1"), bounds).getOnlyValue()).isEqualTo("{v=1}");
        assertThat(cluster.query(bounds)).hasSize(2);
    }

    @Test
    void testSecretOptionsAreMasked()
    {
        OracleTable table = cluster.oracle().createTable(uniqueName("guarded"), "token INT", "s3.secret-key=s3cr3t", "fs.oss.accessKeySecret=s3cr3t", "fs.azure.sas.lake.account=s3cr3t", "fields.token.stats-mode=none");
        assertThat(cluster.read("\"%s$options\"".formatted(table.name()))).contains("s3.secret-key|***", "fs.oss.accessKeySecret|***", "fields.token.stats-mode|none");
        assertThat(cluster.read("\"%s$schemas\"".formatted(table.name()))).singleElement().asString().contains("s3.secret-key").doesNotContain("s3cr3t");
    }

    @Test
    void testPath()
    {
        OracleTable plain = cluster.oracle().createTable(uniqueName("located"), "v INT").insert(row(1)).insert(row(2));
        assertThat(cluster.query("SELECT v, min_value_stats FROM %1$s JOIN \"%1$s$files\" ON \"$path\" = file_path".formatted(plain.name()))).containsExactly("1|{v=1}", "2|{v=2}");

        OracleTable keyed = cluster.oracle().createTable(uniqueName("located"), "p STRING, k INT", "primary-key=p,k", "partition=p", "bucket=1")
                .insert(row("merged", 1), row("secret", 2))
                .insert(row("merged", 1));
        List<String> paths = cluster.query("SELECT k, \"$path\" FROM " + keyed.name());
        assertThat(paths.getFirst()).isEqualTo("1|null");
        assertThat(paths.getLast()).contains(keyed.name() + "/*/bucket-0/data-").doesNotContain("secret");
    }

    private void assertSameAsPaimon(OracleTable table, String... names)
    {
        assertSoftly(softly -> {
            for (String name : names) {
                // Without the columns that only we have
                MaterializedResult all = cluster.execute("SELECT * FROM \"%s$%s\"".formatted(table.name(), name));
                List<String> shared = all.getColumnNames().stream().filter(column -> !column.matches("partition_values|query_id|query_user")).map("\"%s\""::formatted).toList();
                MaterializedResult ours = cluster.execute("SELECT %s FROM \"%s$%s\"".formatted(String.join(", ", shared), table.name(), name));
                softly.assertThat(ours.getColumnNames()).as(name).isEqualTo(Lists.transform(PaimonReads.open(table, "$" + name).rowType().getFieldNames(), CatalogNames::lowerCase));
                softly.assertThat(normalized(TextRows.of(SharedCluster.rows(ours)))).as(name).isNotEmpty().isEqualTo(normalized(PaimonReads.read(table, "$" + name, Map.of())));
            }
        });
    }

    /**
     * Paimon spells local paths differently, and hands out nanoseconds in a column that it declares as timestamp(3).
     */
    private static List<String> normalized(List<String> rows)
    {
        return rows.stream().map(text -> text.replaceAll("file:/+", "/").replaceAll("(:\\d\\d\\.\\d{3})\\d+", "$1").replace(".000|", "|")).toList();
    }
}
