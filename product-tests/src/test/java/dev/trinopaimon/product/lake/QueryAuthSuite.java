package dev.trinopaimon.product.lake;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.catalogs.testing.ReferenceServer;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.writer.testing.DirectoryImage;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.predicate.CastTransform;
import org.apache.paimon.predicate.ConcatTransform;
import org.apache.paimon.predicate.ConcatWsTransform;
import org.apache.paimon.predicate.FieldRef;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.predicate.Transform;
import org.apache.paimon.predicate.UpperTransform;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.Test;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Paimon's reference server hands out the rules, and Paimon's client says what they let through.
 */
abstract class QueryAuthSuite
{
    private static final RowType COLUMNS = RowType.builder().field("id", DataTypes.INT()).field("city", DataTypes.STRING()).field("visits", DataTypes.BIGINT()).build();
    private static final PredicateBuilder WHERE = new PredicateBuilder(COLUMNS);
    private static final FieldRef CITY = new FieldRef(1, "city", DataTypes.STRING());
    private static final String ENABLED = ", extra_properties = MAP(ARRAY['query-auth.enabled'], ARRAY['true'])";

    private final Lake lake;
    private final ReferenceServer server;

    QueryAuthSuite(LakeServers servers)
    {
        this.lake = servers.lake("rest_ruled");
        this.server = servers.ruling();
    }

    @Test
    void testRulesMeanWhatTheyDoInPaimon()
            throws Exception
    {
        Identifier table = create("compared");
        BinaryString text = BinaryString.fromString("o");
        for (Predicate filter : ImmutableList.of(
                WHERE.equal(1, BinaryString.fromString("it's")),
                WHERE.notEqual(2, 10L),
                PredicateBuilder.or(WHERE.isNull(1), WHERE.between(0, 1, 2)),
                PredicateBuilder.and(WHERE.notIn(0, ImmutableList.of(1, 2)), WHERE.isNotNull(2)),
                WHERE.endsWith(1, text),
                WHERE.like(1, BinaryString.fromString("_i%")),
                WHERE.equal(new UpperTransform(ImmutableList.of(CITY)), BinaryString.fromString("LIMA")))) {
            server.server().setRowFilterAuth(table, ImmutableList.of(filter));
            assertThat(lake.execute("TABLE compared")).as("%s", filter).isEqualTo(readByPaimon(table)).hasSizeBetween(1, 3);
        }
        server.server().setRowFilterAuth(table, ImmutableList.of(WHERE.notEqual(1, BinaryString.fromString("Oslo"))));
        for (Transform mask : ImmutableList.of(new UpperTransform(ImmutableList.of(CITY)), new ConcatTransform(ImmutableList.of(BinaryString.fromString("') --"))), new ConcatWsTransform(ImmutableList.of(text, CITY, CITY)))) {
            server.server().setColumnMaskingAuth(table, ImmutableMap.of("city", mask));
            assertThat(lake.execute("TABLE compared")).as("%s", mask).isEqualTo(readByPaimon(table)).hasSize(2);
        }
    }

    @Test
    void testEveryWayOfReadingIsRuled()
    {
        Identifier table = create("ruled");
        lake.execute("CREATE BRANCH early IN TABLE ruled");
        lake.execute("ANALYZE ruled");
        // The merge cache learns the rows before there are rules
        assertThat(lake.execute("TABLE ruled")).hasSize(4);
        server.server().setRowFilterAuth(table, ImmutableList.of(WHERE.equal(0, 2)));
        server.server().setColumnMaskingAuth(table, ImmutableMap.of("city", new ConcatTransform(ImmutableList.of(BinaryString.fromString("***")))));

        for (String source : ImmutableList.of("ruled", "ruled FOR VERSION AS OF 1", "ruled FOR VERSION AS OF 'early'", "\"ruled$branch_early\"", "\"ruled$audit_log\"")) {
            assertThat(lake.execute("SELECT id, city FROM " + source)).as(source).containsExactly("2|***");
            assertThat(lake.execute("SELECT count(*), min(id), max(id) FROM " + source)).as(source).containsExactly("1|2|2");
        }
        assertThat(lake.execute("SELECT id FROM ruled WHERE city = 'Lima'")).isEmpty();
        assertThat(lake.execute("SELECT id FROM ruled ORDER BY id LIMIT 1")).containsExactly("2");
        assertThat(lake.execute("SHOW STATS FOR (SELECT id, visits FROM ruled)")).allMatch(row -> row.matches("\\w+(\\|null)+"));
        assertThat(lake.execute("SELECT record_count FROM sys.tables WHERE table_name = 'ruled'")).isEmpty();

        Set<Path> files = DirectoryImage.of(server.directory()).files().keySet();
        for (String sql : ImmutableList.of(
                "TABLE \"ruled$files\"",
                "TABLE \"ruled$branch_early$files\"",
                "TABLE \"ruled$statistics\"",
                "SELECT * FROM TABLE(system.table_changes('rest_ruled', 'ruled', 'delta', '0,1'))",
                "UPDATE ruled SET visits = 0",
                "DELETE FROM ruled",
                "TRUNCATE TABLE ruled",
                "INSERT INTO ruled VALUES (1, 'over', 0)",
                "INSERT INTO ruled@early VALUES (1, 'over', 0)",
                "ANALYZE ruled",
                "CREATE OR REPLACE TABLE ruled AS TABLE ruled",
                "ALTER TABLE ruled RENAME COLUMN city TO bare",
                "ALTER TABLE ruled EXECUTE compact")) {
            assertThatThrownBy(() -> lake.execute(sql), sql).as(sql).hasMessageFindingMatch("query-auth|row filter|column mask");
        }
        assertThat(DirectoryImage.of(server.directory()).files().keySet()).isEqualTo(files);
    }

    @Test
    void testForbiddenColumn()
    {
        server.server().addTableColumnAuth(create("narrow"), ImmutableList.of("id"));
        assertThat(lake.execute("SELECT sum(id) FROM narrow")).containsExactly("10");
        lake.assertFails("SELECT id FROM narrow WHERE city = 'Oslo'", "narrow", "403");
        lake.assertFails("TABLE \"narrow$audit_log\"", "narrow");
    }

    @Test
    void testRuleWithoutATranslationRefusesTheQuery()
    {
        server.server().setColumnMaskingAuth(create("odd"), ImmutableMap.of("city", new CastTransform(new FieldRef(2, "visits", DataTypes.BIGINT()), DataTypes.STRING())));
        lake.assertFails("SELECT count(*) FROM odd", "odd", "no translation", "CAST");
    }

    private Identifier create(String table)
    {
        lake.createKeyTable(table, ENABLED);
        lake.execute("INSERT INTO %s VALUES (1, 'old', 0), (2, 'Lima', 20), (3, 'it''s', NULL), (4, NULL, 40)".formatted(table));
        lake.execute("INSERT INTO %s VALUES (1, 'Oslo', 10)".formatted(table));
        return Identifier.create(lake.schema(), table);
    }

    private List<String> readByPaimon(Identifier table)
            throws Exception
    {
        return TextRows.of(OracleTable.rows(server.paimon().getTable(table).newReadBuilder()));
    }
}
