package dev.trinopaimon.product.commit;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.writer.testing.PaimonAudit;
import dev.trinopaimon.writer.testing.PendingWrite;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.ddl.Sql.assertBothRead;
import static dev.trinopaimon.product.ddl.Sql.assertRefused;
import static dev.trinopaimon.product.ddl.Sql.create;
import static dev.trinopaimon.product.ddl.Sql.execute;
import static dev.trinopaimon.product.ddl.Sql.query;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.StandardErrorCode.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

final class TestRetentionProcedures
{
    private static final String DEFINITION = "(d varchar, k integer, v integer) WITH (primary_key = ARRAY['d', 'k'], partitioned_by = ARRAY['d'], bucket = '1'%s)";

    @Test
    void testPaimonGoesOnAfterEachProcedure()
    {
        OracleTable table = create(DEFINITION.formatted("")).insert(row("2001-01-01", 1, 0)).insert(row("2999-01-01", 1, 0));
        PendingWrite.insert(table, row("2999-01-01", 5, 5));
        Map<String, String> metrics = ImmutableMap.<String, String>builder()
                .put("create_tag(name => 'first', snapshot_id => 1, retention => '7d')", "snapshot_id|1")
                .put("expire_partitions(retention_threshold => '30d')", "expired_partitions_count|1")
                .put("compact_manifests", "manifests_after_count|1")
                .put("remove_orphan_files(retention_threshold => '0s', dry_run => true)", "deleted_files_count|0")
                .put("remove_orphan_files(retention_threshold => '0s')", "deleted_files_count|1")
                .put("expire_snapshots(retention_threshold => '0s', retain_last => 1)", "expired_snapshots_count|13")
                .put("drop_tag('first')", "deleted_files_count|4")
                .buildOrThrow();
        int value = 0;
        for (Map.Entry<String, String> procedure : metrics.entrySet()) {
            assertThat(run(table, procedure.getKey())).as(procedure.getKey()).contains(procedure.getValue());
            assertThat(table.read()).endsWith("2999-01-01|1|" + value);
            table.insert(row("2999-01-01", 1, ++value)).compact();
        }
        assertBothRead(table, "2999-01-01|1|7");
        PaimonAudit.assertNoFileMissingOrUnused(table);
    }

    @Test
    void testIdOfARolledBackSnapshotReadsItsNewRows()
    {
        OracleTable table = create(DEFINITION.formatted("")).insert(row("a", 1, 1));
        run(table, "create_tag('start')");
        table.insert(row("a", 1, 2));
        String values = "SELECT v FROM " + table.name();
        assertThat(query(values)).containsExactly("2");

        assertThat(run(table, "rollback_to_snapshot(1)")).contains("removed_snapshots_count|1");
        table.insert(row("a", 1, 3));
        assertThat(table.open().snapshots().ids()).containsExactly(1L, 2L);
        assertThat(query(values)).containsExactly("3");

        run(table, "rollback_to_tag('start')");
        assertBothRead(table.insert(row("a", 2, 4)).compact(), "a|1|1", "a|2|4");
    }

    @Test
    void testStatementsExpireSnapshots()
    {
        OracleTable table = create(DEFINITION.formatted(", snapshot_num_retained_min = '1', snapshot_num_retained_max = '1'")).insert(row("a", 1, 1));
        execute("TRUNCATE TABLE " + table.name());
        execute("INSERT INTO %s VALUES ('a', 2, 2)".formatted(table.name()));
        assertThat(table.open().snapshots().ids()).containsExactly(3L);
        assertThat(table.read()).containsExactly("a|2|2");
        PaimonAudit.assertNoFileMissingOrUnused(table);
    }

    @Test
    void testRefusals()
    {
        String name = create(DEFINITION.formatted("")).name();
        String alter = "ALTER TABLE " + name + " EXECUTE ";
        assertRefused(alter + "expire_snapshots(retain_last => 0)", INVALID_PROCEDURE_ARGUMENT, "retain_last", "at least 1");
        assertRefused(alter + "expire_partitions", INVALID_PROCEDURE_ARGUMENT, "partition.expiration-time");
        assertRefused(alter + "create_tag('t')", NOT_FOUND, "has no snapshot");

        String catalog = SharedCluster.uniqueName("default_retention");
        SharedCluster.get().runner().createCatalog(catalog, "paimon", ImmutableMap.of("warehouse", "file://" + Sql.oracle().warehouse()));
        assertRefused(
                "ALTER TABLE %s.%s.%s EXECUTE remove_orphan_files(retention_threshold => '23h')".formatted(catalog, PaimonOracle.DATABASE, name),
                INVALID_PROCEDURE_ARGUMENT,
                "paimon.remove-orphan-files.min-retention");
    }

    private static List<String> run(OracleTable table, String procedure)
    {
        return query("ALTER TABLE %s EXECUTE %s".formatted(table.name(), procedure));
    }
}
