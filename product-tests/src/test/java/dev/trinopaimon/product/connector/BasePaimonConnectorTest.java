package dev.trinopaimon.product.connector;

import io.trino.Session;
import io.trino.testing.BaseConnectorTest;
import io.trino.testing.TestingConnectorBehavior;
import io.trino.testing.sql.TestTable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

import java.util.Optional;
import java.util.OptionalInt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Trino's connector test, with the places where Paimon differs on every kind of table.
 */
abstract class BasePaimonConnectorTest
        extends BaseConnectorTest
{
    private static final String NOT_NULL_VIOLATION = "NULL value not allowed for NOT NULL column: ";

    @Override
    protected boolean hasBehavior(TestingConnectorBehavior behavior)
    {
        return PaimonQueryRunner.hasBehavior(behavior, super::hasBehavior);
    }

    @Override
    protected TestTable createTableWithDefaultColumns()
    {
        return newTrinoTable(
                "test_defaults",
                "(col_required bigint NOT NULL, col_nullable bigint, col_default integer DEFAULT 43, col_nonnull_default bigint DEFAULT 42 NOT NULL, col_required2 bigint NOT NULL)");
    }

    @Override
    protected Optional<DataMappingTestSetup> filterDataMappingSmokeTestData(DataMappingTestSetup setup)
    {
        // Paimon stores a time of any precision in milliseconds
        if (setup.getTrinoTypeName().equals("time(6)")) {
            return Optional.of(new DataMappingTestSetup("time(6)", setup.getSampleValueLiteral(), "TIME '23:59:59.999000'"));
        }
        return Optional.of(setup);
    }

    @Override
    protected Optional<SetColumnTypeSetup> filterSetColumnTypesDataProvider(SetColumnTypeSetup setup)
    {
        return Optional.of(switch (setup.sourceValueLiteral() + " as " + setup.newColumnType()) {
            // Paimon has no cast from one precision of time to another
            case "TIME '15:03:00.123' as time(6)", "TIME '15:03:00.123000' as time(3)" -> setup.asUnsupported();
            // The same, with a value that can be stored
            case "TIME '15:03:00.123999' as time(3)" -> new SetColumnTypeSetup("time(6)", "TIME '15:03:00.999000'", "time(3)").asUnsupported();
            // Paimon's cast truncates, and every engine must read the same value
            case "TIMESTAMP '2020-02-12 15:03:00.123999' as timestamp(3)" -> setup.withNewValueLiteral("TIMESTAMP '2020-02-12 15:03:00.123'");
            // Paimon stores only the instant
            case "TIMESTAMP '2020-02-12 15:03:00.123 +01:00' as timestamp(6) with time zone" -> setup.withNewValueLiteral("TIMESTAMP '2020-02-12 14:03:00.123000 UTC'");
            // A Parquet file tells whether a row is null only through the fields that are read
            case "row(1) as row(\"y\" integer)" -> setup.asUnsupported();
            // Paimon cannot read a map whose keys have changed their type
            case "map(array[1], array['a']) as map(bigint, varchar)" -> setup.asUnsupported();
            default -> setup;
        });
    }

    @Override
    protected Optional<SetColumnTypeSetup> filterSetFieldTypesDataProvider(SetColumnTypeSetup setup)
    {
        return filterSetColumnTypesDataProvider(setup);
    }

    /**
     * Paimon cannot read a map whose keys have changed their type. The behavior for this also covers the values, which can change.
     */
    @Test
    @Override
    public void testSetFieldMapKeyType()
    {
        assertThatThrownBy(super::testSetFieldMapKeyType).hasMessageMatching("Cannot alter table .*: the keys of MAP.* cannot change");
    }

    /**
     * See {@link #testSetFieldMapKeyType}.
     */
    @Test
    @Override
    public void testSetNestedFieldMapKeyType()
    {
        assertThatThrownBy(super::testSetNestedFieldMapKeyType).hasMessageMatching("Cannot alter table .*: the keys of MAP.* cannot change");
    }

    /**
     * The fields of a Paimon row have unique names.
     */
    @Test
    @Override
    public void testDropRowFieldWhenDuplicates()
    {
        assertThatThrownBy(super::testDropRowFieldWhenDuplicates).hasMessageEndingWith("column 'a' has the name of another field beside it");
    }

    /**
     * The original expects field names without the quotes that this version of Trino prints.
     */
    @Test
    @Override
    public void testDropAmbiguousRowFieldCaseSensitivity()
    {
        try (TestTable table = newTrinoTable("test_drop_twin_", "AS SELECT CAST(row(1, 2, 3) AS row(\"Twin\" integer, \"twin\" integer, \"TWIN\" integer)) AS col")) {
            assertUpdate("ALTER TABLE %s DROP COLUMN col.twin".formatted(table.getName()));
            assertThat(getColumnType(table.getName(), "col")).isEqualTo("row(\"Twin\" integer, \"TWIN\" integer)");
            assertUpdate("ALTER TABLE %s DROP COLUMN col.\"Twin\"".formatted(table.getName()));
            assertThat(query("TABLE " + table.getName())).matches("SELECT CAST(row(3) AS row(\"TWIN\" integer))");
        }
    }

    @Override
    protected void verifySetColumnTypeFailurePermissible(Throwable failure)
    {
        assertThat(failure).hasMessageMatching("Cannot alter table .*: cannot change the type of .*(out of range|would make it unreadable|keeps none of the fields|keys of a map|Paimon does not change).*");
    }

    @Override
    protected void verifySetFieldTypeFailurePermissible(Throwable failure)
    {
        verifySetColumnTypeFailurePermissible(failure);
    }

    @Override
    protected void verifyVersionedQueryFailurePermissible(Exception failure)
    {
        assertThat(failure).hasMessageMatching(".*tpch.nation.*(has no|a version is a snapshot id or the name of a tag or branch).*");
    }

    @Override
    protected void verifyConcurrentUpdateFailurePermissible(Exception failure)
    {
        assertThat(failure).hasMessageEndingWith("Nothing was committed; run the statement again");
    }

    @Override
    protected String errorMessageForInsertIntoNotNullColumn(String columnName)
    {
        return NOT_NULL_VIOLATION + columnName;
    }

    @Override
    protected OptionalInt maxSchemaNameLength()
    {
        return OptionalInt.of(255 - ".db".length());
    }

    @Override
    protected void verifySchemaNameLengthFailurePermissible(Throwable failure)
    {
        assertThat(failure).hasMessageEndingWith("is longer than 252 bytes");
    }

    @Override
    protected OptionalInt maxTableNameLength()
    {
        return OptionalInt.of(255);
    }

    @Override
    protected void verifyTableNameLengthFailurePermissible(Throwable failure)
    {
        assertThat(failure).hasMessageEndingWith("is longer than 255 bytes");
    }

    @Override
    protected Session withoutSmallFileThreshold(Session session)
    {
        return Session.builder(session).setCatalogSessionProperty("paimon", "small_file_threshold", "0B").build();
    }

    @Test
    @Tag("long")
    @Override
    public void testLargeIn()
    {
        super.testLargeIn();
    }

    @Test
    @Tag("long")
    @Override
    public void testTableSampleBernoulli()
    {
        super.testTableSampleBernoulli();
    }
}
