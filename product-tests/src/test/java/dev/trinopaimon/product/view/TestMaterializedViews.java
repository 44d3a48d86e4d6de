package dev.trinopaimon.product.view;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.product.read.FileAccesses;
import dev.trinopaimon.product.read.ScanCounters;
import dev.trinopaimon.writer.testing.PaimonAudit;
import org.junit.jupiter.api.Test;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.StandardErrorCode.TABLE_NOT_FOUND;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;

final class TestMaterializedViews
{
    @Test
    void testFreshnessFollowsPaimonsCommits()
    {
        OracleTable source = Sql.oracle().createTable(uniqueName("source"), "k INT, v INT", "primary-key=k", "bucket=1");
        OracleTable view = create("GRACE PERIOD INTERVAL '0' SECOND WITH (partitioned_by = ARRAY['v']) AS SELECT v, count(*) n FROM %s GROUP BY v".formatted(source.name()));
        OracleTable outer = create("AS SELECT sum(n) total FROM " + view.name());
        assertThat(freshness(view)).isEqualTo("STALE");
        refresh(view);
        assertThat(freshness(view)).as("without rows").isEqualTo("FRESH");

        source.insert(row(1, 1), row(2, 2));
        assertThat(freshness(view)).isEqualTo("STALE");
        assertThat(Sql.query("TABLE " + view.name())).as("computed anew").containsExactly("1|1", "2|1");
        refresh(view);
        refresh(outer);
        assertThat(freshness(outer)).isEqualTo("FRESH");
        source.insert(row(2, 1));
        assertThat(freshness(outer)).isEqualTo("STALE");
        refresh(view);
        Sql.assertBothRead(view, "1|2");
        assertThat(FileAccesses.of("TABLE " + view.name()).dataFiles()).isNotEmpty().allMatch(file -> file.contains(view.name()));

        // Another snapshot takes the id of the one that was read
        Sql.alter(source, "EXECUTE rollback_to_snapshot(1)");
        source.insert(row(3, 3));
        assertThat(freshness(view)).isEqualTo("STALE");
        refresh(view);
        view.insert(row(9, 9L));
        assertThat(freshness(view)).as("after another engine wrote to the view").isEqualTo("STALE");
    }

    @Test
    void testRefreshReadsOnlyNewFiles()
    {
        OracleTable source = Sql.oracle().createTable(uniqueName("source"), "k INT").insert(row(1), row(-1)).insert(row(2));
        OracleTable view = create("AS SELECT k * 10 n FROM %s WHERE k > 0".formatted(source.name()));
        refresh(view);
        Sql.alter(source, "EXECUTE compact");
        assertThat(freshness(view)).isEqualTo("FRESH");
        source.insert(row(3), row(-3));
        Sql.alter(source, "EXECUTE compact");
        assertThat(ScanCounters.of("REFRESH MATERIALIZED VIEW " + view.name(), "filesOpened", "1")).isEqualTo(1);
        assertThat(refresh(view)).isZero();
        Sql.assertBothRead(view, "10", "20", "30");

        Sql.execute("DELETE FROM %s WHERE k = 2".formatted(source.name()));
        assertThat(refresh(view)).isEqualTo(2);
        Sql.assertBothRead(view, "10", "30");

        source.insert(row(4));
        Runnable refresh = () -> refresh(view);
        assertThat(Sql.race(ImmutableList.of(refresh, refresh, refresh), TRANSACTION_CONFLICT)).isPositive();
        Sql.assertBothRead(view, "10", "30", "40");
        assertThat(freshness(view)).isEqualTo("FRESH");
        PaimonAudit.assertNoFileMissingOrUnused(view);
    }

    @Test
    void testOtherInputsAreNeverTakenForFresh()
    {
        OracleTable source = Sql.oracle().createTable(uniqueName("source"), "k INT").insert(row(1));
        for (String query : ImmutableList.of("SELECT k FROM %s WHERE current_date > DATE '2001-01-01'", "SELECT k FROM %s WHERE rand() < 2", "SELECT k FROM %s JOIN tpch.tiny.region ON k = regionkey")) {
            OracleTable view = create("AS " + query.formatted(source.name()));
            refresh(view);
            assertThat(freshness(view)).as(query).isEqualTo("UNKNOWN");
            assertThat(refresh(view)).isEqualTo(1);
        }
    }

    @Test
    void testItsTableIsOutOfReach()
    {
        OracleTable view = create("AS SELECT 1 AS n");
        refresh(view);
        String storage = "\"%s$materialized_view_storage\"".formatted(view.name());
        Sql.assertRefused("DROP TABLE " + storage, TABLE_NOT_FOUND, "does not exist");
        Sql.assertRefused("SELECT * FROM %s, %s".formatted(view.name(), storage), PERMISSION_DENIED, "use materialized view");
        Sql.assertRefused("CREATE OR REPLACE TABLE %s AS SELECT 2 AS n".formatted(view.name()), ALREADY_EXISTS, "Materialized view already exists");
        Sql.assertRefused("CREATE TABLE forged (n int) WITH (extra_properties = MAP(ARRAY['trino.materialized-view'], ARRAY['{}']))", INVALID_TABLE_PROPERTY, "only CREATE MATERIALIZED VIEW");
        Sql.assertBothRead(view, "1");
    }

    private static OracleTable create(String definition)
    {
        String name = uniqueName("materialized");
        Sql.execute("CREATE MATERIALIZED VIEW %s %s".formatted(name, definition));
        return Sql.oracle().table(name);
    }

    private static long refresh(OracleTable view)
    {
        return SharedCluster.get().update("REFRESH MATERIALIZED VIEW " + view.name());
    }

    private static String freshness(OracleTable view)
    {
        return getOnlyElement(Sql.query("SELECT freshness FROM system.metadata.materialized_views WHERE catalog_name = 'paimon' AND schema_name = 'test' AND name = '%s'".formatted(view.name())));
    }
}
