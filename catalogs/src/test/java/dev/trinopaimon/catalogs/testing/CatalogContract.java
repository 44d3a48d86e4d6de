package dev.trinopaimon.catalogs.testing;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.catalog.NewRows;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.table.Table;
import io.trino.spi.TrinoException;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.schema.SchemaChange;
import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

import static dev.trinopaimon.catalogs.testing.CatalogValues.assertFails;
import static dev.trinopaimon.catalogs.testing.CatalogValues.idSchema;
import static dev.trinopaimon.catalogs.testing.CatalogValues.idView;
import static dev.trinopaimon.catalogs.testing.CatalogValues.identifier;
import static dev.trinopaimon.catalogs.testing.CatalogValues.paimonIdSchema;
import static dev.trinopaimon.catalogs.testing.CatalogValues.paimonInsert;
import static dev.trinopaimon.catalogs.testing.CatalogValues.paimonRows;
import static io.trino.spi.StandardErrorCode.AMBIGUOUS_NAME;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * What every catalog does, checked with Paimon's own catalog of the same kind.
 */
public abstract class CatalogContract
{
    private static final TableSchema SCHEMA = idSchema(ImmutableMap.of());

    protected abstract Catalog catalog();

    protected abstract org.apache.paimon.catalog.Catalog paimon();

    @Test
    void testBothSeeTheSameDatabases()
            throws Exception
    {
        catalog().createDatabase("ours");
        paimon().createDatabase("theirs", false);
        assertThat(catalog().listDatabases()).contains("ours", "theirs").containsExactlyInAnyOrderElementsOf(paimon().listDatabases());
        catalog().dropDatabase("theirs");
        paimon().dropDatabase("ours", false, false);
        assertThat(catalog().listDatabases()).doesNotContain("ours", "theirs").containsExactlyInAnyOrderElementsOf(paimon().listDatabases());
    }

    @Test
    void testBothSeeTheSameTables()
            throws Exception
    {
        TableName ours = inNewDatabase("shared", "ours");
        TableName theirs = new TableName("shared", "theirs");
        assertThat(catalog().createTable(ours, SCHEMA)).isTrue();
        paimon().createTable(identifier(theirs), paimonIdSchema(), false);
        assertThat(catalog().listTables("shared", _ -> true)).containsExactlyInAnyOrder("ours", "theirs");

        for (TableName name : ImmutableList.of(ours, theirs)) {
            paimonInsert(paimon(), name, 1);
            assertThat(load(name).snapshots().latest()).isPresent();
            assertThat(catalog().createTable(name, SCHEMA)).isFalse();
            assertThat(paimonRows(paimon(), name)).containsExactly("1");
            catalog().dropTable(name);
            assertThat(catalog().loadTable(name)).isEmpty();
        }
        assertThat(paimon().listTables("shared")).isEmpty();
    }

    @Test
    void testSchemaChangeBuildsOnTheLatestSchema()
            throws Exception
    {
        TableName name = inNewDatabase("altered", "t");
        catalog().createTable(name, SCHEMA);
        Table stale = load(name);
        paimon().alterTable(identifier(name), SchemaChange.setOption("theirs", "1"), false);
        assertThat(alter(stale, "lost")).isFalse();
        assertThat(alter(load(name), "ours")).isTrue();
        assertThat(paimon().getTable(identifier(name)).options()).containsKeys("ours", "theirs").doesNotContainKey("lost");
    }

    @Test
    void testRenameTakesOnlyAFreeName()
            throws Exception
    {
        TableName source = inNewDatabase("renamed", "source");
        TableName taken = new TableName("renamed", "taken");
        catalog().createTable(source, SCHEMA);
        catalog().createTable(taken, SCHEMA);
        paimonInsert(paimon(), taken, 2);
        assertFails(() -> catalog().renameTable(source, taken), TABLE_ALREADY_EXISTS, "renamed.taken");
        catalog().renameTable(source, new TableName("renamed", "free"));
        assertThat(paimon().listTables("renamed")).containsExactlyInAnyOrder("free", "taken");
        assertThat(paimonRows(paimon(), taken)).containsExactly("2");
    }

    @Test
    void testStagedTableComesWithItsRowsOrNotAtAll()
            throws Exception
    {
        TableName name = inNewDatabase("staged", "t");
        catalog().discardTable(catalog().stageTable(name, SCHEMA, false));
        assertThat(paimon().listTables("staged")).isEmpty();

        NewRows failing = rows(_ -> { throw new TrinoException(TRANSACTION_CONFLICT, "The commit fails"); });
        assertFails(() -> catalog().publishTable(catalog().stageTable(name, SCHEMA, false), failing, false), TRANSACTION_CONFLICT, "The commit fails");
        assertThat(paimon().listTables("staged")).isEmpty();

        List<TableName> committed = new ArrayList<>();
        assertThat(catalog().publishTable(catalog().stageTable(name, SCHEMA, false), rows(table -> committed.add(table.name())), false)).isTrue();
        assertThat(committed).containsExactly(name);
        assertThat(paimon().getTable(identifier(name)).rowType().getFieldNames()).containsExactly("id");
    }

    @Test
    void testNamesAreFoundInAnyCase()
            throws Exception
    {
        paimon().createDatabase("Spelled", false);
        for (String table : ImmutableList.of("Orders", "Twin", "tWin")) {
            paimon().createTable(Identifier.create("Spelled", table), paimonIdSchema(), false);
        }
        assertThat(catalog().findTable("spelled", "orders")).contains(new TableName("Spelled", "Orders"));
        assertThat(catalog().findTable("spelled", "order")).isEmpty();
        assertFails(() -> catalog().findTable("spelled", "twin"), AMBIGUOUS_NAME, "'Twin'", "'tWin'");
    }

    @Test
    void testViewsAreNoTables()
            throws Exception
    {
        TableName name = inNewDatabase("viewed", "first");
        TableName renamed = new TableName("viewed", "second");
        assertThat(catalog().views().create(name, idView("SELECT 1"))).isTrue();
        assertThat(catalog().views().create(name, idView("SELECT 2"))).isFalse();
        catalog().views().replace(name, idView("SELECT 3"));
        assertThat(catalog().views().rename(name, renamed)).isTrue();
        assertThat(catalog().views().list("viewed")).containsExactly("second");
        assertThat(catalog().views().load(renamed)).contains(idView("SELECT 3"));
        assertThat(paimon().listTables("viewed")).isEmpty();
        catalog().views().drop(renamed);
        assertThat(catalog().findView("viewed", "second")).isEmpty();
    }

    protected final TableName inNewDatabase(String database, String table)
    {
        catalog().createDatabase(database);
        return new TableName(database, table);
    }

    protected final Table load(TableName name)
    {
        return catalog().loadTable(name).orElseThrow();
    }

    private boolean alter(Table table, String newOption)
    {
        TableSchema old = table.schema();
        Map<String, String> options = ImmutableMap.<String, String>builder().putAll(old.options()).put(newOption, "1").buildOrThrow();
        return catalog().alterTable(table, new TableSchema(old.version(), old.id() + 1, old.fields(), old.highestFieldId(), old.partitionKeys(), old.primaryKeys(), options, old.comment(), 0));
    }

    private static NewRows rows(Consumer<Table> commit)
    {
        return new NewRows()
        {
            @Override
            public void commit(Table table)
            {
                commit.accept(table);
            }

            @Override
            public void discard(Table table) {}
        };
    }
}
