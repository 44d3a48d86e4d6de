package dev.trinopaimon.product.ddl;

import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.OracleTable.Change;
import dev.trinopaimon.product.HiddenColumns;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static dev.trinopaimon.product.ddl.Sql.alter;
import static dev.trinopaimon.product.ddl.Sql.assertAlterRefused;
import static dev.trinopaimon.product.ddl.Sql.assertBothRead;
import static dev.trinopaimon.product.ddl.Sql.create;
import static dev.trinopaimon.product.ddl.Sql.execute;
import static dev.trinopaimon.product.ddl.Sql.oracle;
import static dev.trinopaimon.product.ddl.Sql.query;
import static dev.trinopaimon.product.ddl.Sql.race;
import static io.trino.spi.StandardErrorCode.COLUMN_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestAlterTable
{
    private static final String ACCEPT_LOSS = "SET PROPERTIES extra_properties = MAP(ARRAY['disable-explicit-type-casting'], ARRAY['false'])";

    private static final String KEYED = "primary_key = ARRAY['k'], bucket = '1'";

    @Test
    void testColumns()
    {
        for (String format : List.of("parquet", "orc", "avro")) {
            OracleTable table = create("(k integer, a integer, b varchar NOT NULL) WITH (%s, file_format = '%s')".formatted(KEYED, format)).insert(row(1, 10, "x"));
            alter(table, "RENAME COLUMN a TO c");
            alter(table, "ADD COLUMN a integer AFTER k");
            assertBothRead(table.insert(row(2, 5, 20, "y")), "1|null|10|x", "2|5|20|y");

            alter(table, "RENAME COLUMN k TO id");
            alter(table, "ALTER COLUMN c SET DATA TYPE bigint");
            alter(table, "ALTER COLUMN b DROP NOT NULL");
            assertBothRead(table.insert(row(2, 6, 1L << 40, null)), "1|null|10|x", "2|6|1099511627776|null");

            alter(table, "DROP COLUMN b");
            alter(table, "ADD COLUMN b varchar FIRST");
            assertBothRead(table.insert(row("z", 3, 7, 30L)).compact(), "null|1|null|10", "null|2|6|1099511627776", "z|3|7|30");
        }
    }

    @Test
    void testNestedFields()
    {
        OracleTable table = create("(r row(a integer, b varchar), l array(row(x integer)), m map(integer, row(y integer)))")
                .insert(row(row(1, "b"), List.of(row(2)), Map.of(3, row(4))));
        alter(table, "ADD COLUMN r.c row(d date)");
        alter(table, "ADD COLUMN IF NOT EXISTS r.c integer");
        alter(table, "RENAME COLUMN r.a TO e");
        alter(table, "DROP COLUMN r.b");
        alter(table, "ADD COLUMN r.b varchar");
        alter(table, "ADD COLUMN l.element.z boolean");
        alter(table, "ALTER COLUMN l.element.x SET DATA TYPE bigint");
        alter(table, "ALTER COLUMN m.value.y SET DATA TYPE varchar");
        table.insert(row(row(5, row(LocalDate.EPOCH), "new"), List.of(row(6L, true)), Map.of(7, row("y"))));
        assertBothRead(table, "[1,null,null]|[[2,null]]|{3=[4]}", "[5,[1970-01-01],new]|[[6,true]]|{7=[y]}");

        alter(table, "ALTER COLUMN r SET DATA TYPE row(b varchar, f integer, e double)");
        assertBothRead(table, "[null,null,1.0]|[[2,null]]|{3=[4]}", "[new,null,5.0]|[[6,true]]|{7=[y]}");
        assertAlterRefused(table, "ALTER COLUMN r SET DATA TYPE row(other integer)", NOT_SUPPORTED, "keeps none of the fields");
        assertAlterRefused(table, "ALTER COLUMN m SET DATA TYPE map(bigint, row(y varchar))", NOT_SUPPORTED, "keys of a map");
    }

    @Test
    void testRefusedColumnChanges()
    {
        OracleTable table = create("(k integer, p integer, s bigint, d date, t varchar DEFAULT 'x') WITH (primary_key = ARRAY['k', 'p'], partitioned_by = ARRAY['p'], bucket = '2', sequence_field = 's', file_format = 'avro')");
        assertAlterRefused(table, "DROP COLUMN k", NOT_SUPPORTED, "primary key column 'k'");
        assertAlterRefused(table, "DROP COLUMN p", NOT_SUPPORTED, "partition column 'p'");
        assertAlterRefused(table, "DROP COLUMN s", INVALID_TABLE_PROPERTY, "sequence_field");
        assertAlterRefused(table, "RENAME COLUMN p TO q", NOT_SUPPORTED, "partition column 'p'");
        assertAlterRefused(table, "RENAME COLUMN d TO rowkind", INVALID_TABLE_PROPERTY, "rowkind");
        assertAlterRefused(table, "RENAME COLUMN s TO \"a,b\"", INVALID_TABLE_PROPERTY, "sequence_field");
        assertAlterRefused(table, "ALTER COLUMN k SET DATA TYPE bigint", NOT_SUPPORTED, "primary key column 'k'");
        assertAlterRefused(table, "ALTER COLUMN k DROP NOT NULL", NOT_SUPPORTED, "primary key column 'k'");
        assertAlterRefused(table, "ALTER COLUMN d SET DATA TYPE boolean", NOT_SUPPORTED, "DATE to BOOLEAN");
        assertAlterRefused(table, "ALTER COLUMN t SET DATA TYPE integer", NOT_SUPPORTED, "disable-explicit-type-casting");
        alter(table, ACCEPT_LOSS);
        assertAlterRefused(table, "ALTER COLUMN t SET DATA TYPE integer", NOT_SUPPORTED, "its default");
        assertAlterRefused(table, "ADD COLUMN n integer NOT NULL", NOT_SUPPORTED, "not null");
        assertAlterRefused(table, "ADD COLUMN n timestamp(9)", INVALID_TABLE_PROPERTY, "file_format");

        OracleTable bucketed = create("(k integer, v integer) WITH (bucket = '2', bucket_key = 'k')");
        assertAlterRefused(bucketed, "ALTER COLUMN k SET DATA TYPE bigint", NOT_SUPPORTED, "bucket key column 'k'");
    }

    @Test
    void testFieldsThatDifferOnlyInCase()
    {
        for (String format : List.of("parquet", "orc", "avro")) {
            OracleTable table = create("WITH (file_format = '%s') AS SELECT CAST(ROW(1, 2, 3) AS row(\"ab\" integer, \"Ab\" integer, \"AB\" integer)) r".formatted(format));
            assertBothRead(table.insert(row(row(4, 5, 6))), "[1,2,3]", "[4,5,6]");
            alter(table, "DROP COLUMN r.\"Ab\"");
            assertBothRead(table, "[1,3]", "[4,6]");
        }
    }

    @Test
    void testNumbersMustFitTheirNewType()
    {
        OracleTable table = create("AS SELECT BIGINT '383' a, 99.96 b, nan() c, ARRAY[MAP(ARRAY[1], ARRAY[CAST(ROW(-129) AS row(x integer))])] d, -128.9e0 e");
        for (String change : List.of("a SET DATA TYPE tinyint", "a SET DATA TYPE decimal(3, 1)", "b SET DATA TYPE decimal(3, 1)", "c SET DATA TYPE bigint", "d.element.value.x SET DATA TYPE tinyint")) {
            assertAlterRefused(table, "ALTER COLUMN " + change, NOT_SUPPORTED, "out of range", "data-");
        }
        for (String change : List.of("a SET DATA TYPE smallint", "b SET DATA TYPE decimal(4, 1)", "d.element.value.x SET DATA TYPE smallint", "e SET DATA TYPE tinyint")) {
            alter(table, "ALTER COLUMN " + change);
        }
        assertBothRead(table, "383|100.0|NaN|[{1=[-129]}]|-128");

        alter(table, ACCEPT_LOSS);
        alter(table, "ALTER COLUMN a SET DATA TYPE tinyint");
        assertBothRead(table, "127|100.0|NaN|[{1=[-129]}]|-128");
    }

    @Test
    void testRetypeNeedsCastFromEveryStoredType()
    {
        OracleTable table = create("(v boolean)").insert(row(true));
        alter(table, ACCEPT_LOSS);
        alter(table, "ALTER COLUMN v SET DATA TYPE varchar");
        assertAlterRefused(table, "ALTER COLUMN v SET DATA TYPE date", NOT_SUPPORTED, "files still hold 'v' as BOOLEAN");
        assertBothRead(table, "true");
    }

    @Test
    void testOptionsFollowTheirColumns()
    {
        OracleTable table = oracle().createTable(
                uniqueName("options"),
                "Id INT, G INT, N INT, Other INT",
                "primary-key=Id",
                "bucket=2",
                "bucket-key=Id",
                "merge-engine=partial-update",
                "fields.G.sequence-group=N",
                "fields.N.aggregate-function=sum",
                "fields.Other.stats-mode=none",
                "file-index.bloom-filter.columns=N",
                "file-index.bloom-filter.N.fpp=0.1");
        table.insert(row(1, 1, 10, 0));
        alter(table, "RENAME COLUMN id TO k");
        alter(table, "RENAME COLUMN g TO version");
        alter(table, "RENAME COLUMN n TO total");
        alter(table, "DROP COLUMN other");
        assertThat(table.paimon().options())
                .containsAllEntriesOf(Map.of("bucket-key", "k", "fields.version.sequence-group", "total", "file-index.bloom-filter.columns", "total", "file-index.bloom-filter.total.fpp", "0.1"))
                .doesNotContainKey("fields.Other.stats-mode");
        assertBothRead(table.insert(row(1, 2, 5)), "1|2|15");
    }

    @Test
    void testCommentsAndDefaults()
    {
        OracleTable table = create("(k integer, v varchar)");
        execute("COMMENT ON TABLE %s IS 'täble'".formatted(table.name()));
        execute("COMMENT ON COLUMN %s.v IS 'value'".formatted(table.name()));
        alter(table, "ALTER COLUMN v SET DEFAULT 'none'");
        assertThat(table.paimon().comment()).contains("täble");
        assertThat(table.paimon().rowType().getField("v").description()).isEqualTo("value");
        assertThat(query("SELECT comment FROM system.metadata.table_comments WHERE catalog_name = 'paimon' AND schema_name = 'test' AND table_name = '%s'".formatted(table.name()))).containsExactly("täble");
        table.insert(row(1, null));

        alter(table, "ALTER COLUMN v DROP DEFAULT");
        execute("COMMENT ON TABLE %s IS NULL".formatted(table.name()));
        assertThat(table.paimon().comment()).isEmpty();
        assertBothRead(table.insert(row(2, null)), "1|none", "2|null");
    }

    @Test
    void testSetProperties()
    {
        OracleTable table = create("(k integer, v integer) WITH (%s, extra_properties = MAP(ARRAY['a', 'b'], ARRAY['1', '2']))".formatted(KEYED));
        alter(table, "SET PROPERTIES merge_engine = 'PARTIAL_UPDATE', write_only = 'true'");
        table.insert(row(1, 10));
        alter(table, "SET PROPERTIES file_format = 'ORC', write_only = DEFAULT, merge_engine = 'partial-update', extra_properties = MAP(ARRAY['b', 'c'], ARRAY[NULL, '3'])");
        assertThat(table.paimon().options()).containsAllEntriesOf(Map.of("file.format", "orc", "a", "1", "c", "3")).doesNotContainKeys("b", "write-only");
        alter(table, "SET PROPERTIES extra_properties = DEFAULT");
        assertThat(table.paimon().options()).containsKey("file.format").doesNotContainKeys("a", "c");
        assertBothRead(table.insert(row(1, null)), "1|10");
    }

    @Test
    void testImmutableProperties()
    {
        OracleTable table = create("(k integer, p date, v varchar) WITH (primary_key = ARRAY['k', 'p'], partitioned_by = ARRAY['p'], bucket = '2', ignore_delete = 'true')").insert(row(1, LocalDate.EPOCH, "x"));
        for (String assignment : List.of(
                "merge_engine = 'first-row'",
                "bucket = '-1'",
                "bucket = DEFAULT",
                "bucket_key = 'k'",
                "bucket_function_type = 'mod'",
                "primary_key = ARRAY['k']",
                "partitioned_by = DEFAULT",
                "ignore_delete = 'false'",
                "partition_legacy_name = 'false'",
                "data_file_path_directory = 'data'",
                "snapshot_num_retained_min = '0'")) {
            assertAlterRefused(table, "SET PROPERTIES " + assignment, INVALID_TABLE_PROPERTY, assignment.substring(0, assignment.indexOf(' ')));
        }
        for (String key : org.apache.paimon.CoreOptions.IMMUTABLE_OPTIONS) {
            assertAlterRefused(table, "SET PROPERTIES extra_properties = MAP(ARRAY['%s'], ARRAY['%s'])".formatted(key, key.equals("rowkind.field") ? "v" : "true"), INVALID_TABLE_PROPERTY, key);
        }
        alter(table, "SET PROPERTIES merge_engine = 'deduplicate', bucket = '4'");
        assertBothRead(table, "1|1970-01-01|x");
    }

    @Test
    void testPropertiesDoNotBringDeletedRowsBack()
    {
        for (String assignment : List.of("sequence_field = 'v'", "ignore_delete = 'true'")) {
            OracleTable table = create("(k integer, v integer) WITH (%s)".formatted(KEYED)).insert(row(1, 10), row(2, 20));
            execute("DELETE FROM %s WHERE k = 1".formatted(table.name()));
            assertAlterRefused(table, "SET PROPERTIES " + assignment, INVALID_TABLE_PROPERTY, assignment.substring(0, assignment.indexOf(' ')), "full compaction");
            alter(table.compact(), "SET PROPERTIES " + assignment);
            assertAlterRefused(table, "EXECUTE rollback_to_snapshot(snapshot_id => 2)", NOT_SUPPORTED, "has changed since snapshot 2");
            assertBothRead(table, "2|20");
        }
    }

    @Test
    void testChangesWaitForTheRecordsToBeMerged()
    {
        String function = "extra_properties = MAP(ARRAY['fields.v.aggregate-function'], ARRAY['%s'])";

        record Case(String properties, String change, String row) {}

        for (Case testCase : List.of(
                new Case("sequence_field = 'v'", "ALTER COLUMN v SET DATA TYPE varchar", "1|10"),
                new Case("merge_engine = 'aggregation', " + function.formatted("sum"), "SET PROPERTIES " + function.formatted("max"), "1|19"),
                new Case("merge_engine = 'aggregation', " + function.formatted("sum"), "SET PROPERTIES extra_properties = DEFAULT", "1|19"),
                new Case("deletion_vectors_enabled = 'true', deletion_vectors_merge_on_read = 'true', write_only = 'true'", "SET PROPERTIES deletion_vectors_merge_on_read = 'false'", "1|10"))) {
            OracleTable table = create("(k integer, v integer) WITH (%s, %s)".formatted(KEYED, testCase.properties())).insert(row(1, 9)).insert(row(1, 10));
            assertThatThrownBy(() -> alter(table, testCase.change())).as(testCase.change()).hasMessageContainingAll(table.name(), "compaction");
            alter(table, "EXECUTE compact");
            alter(table, testCase.change());
            assertBothRead(table, testCase.row());
        }
    }

    @Test
    void testNewColumnTakesAFunctionAtOnce()
    {
        OracleTable table = create("(k integer) WITH (%s, merge_engine = 'aggregation')".formatted(KEYED)).insert(row(1));
        alter(table, "ADD COLUMN v integer");
        alter(table, "SET PROPERTIES extra_properties = MAP(ARRAY['fields.v.aggregate-function'], ARRAY['SUM'])");
        assertBothRead(table.insert(row(1, 2)).insert(row(1, 3)), "1|5");
    }

    @Test
    void testZonedTimestampsOfOrcFilesDoNotShift()
    {
        OracleTable table = create("(t array(timestamp(3) with time zone)) WITH (file_format = 'orc')").insert(row(List.of(Instant.EPOCH)));
        assertAlterRefused(table, "SET PROPERTIES orc_timestamp_ltz_legacy_type = 'false'", INVALID_TABLE_PROPERTY, "would shift");
    }

    @Test
    void testRollbackDoesNotWrapNumbers()
    {
        OracleTable table = create("(k integer, v bigint) WITH (%s)".formatted(KEYED)).insert(row(1, 5_000_000_000L)).insert(row(1, 5L)).compact();
        alter(table, "ALTER COLUMN v SET DATA TYPE integer");
        assertAlterRefused(table, "EXECUTE rollback_to_snapshot(snapshot_id => 1)", NOT_SUPPORTED, "column 'v'");
        alter(table, "ALTER COLUMN v SET DATA TYPE bigint");
        alter(table, "EXECUTE rollback_to_snapshot(snapshot_id => 1)");
        assertBothRead(table, "1|5000000000");
    }

    @Test
    void testNarrowingSeesWhatRecordsAddUpTo()
    {
        OracleTable table = create("(k integer, v bigint, d double) WITH (%s, merge_engine = 'aggregation', extra_properties = MAP(ARRAY['fields.v.aggregate-function'], ARRAY['sum']))".formatted(KEYED))
                .insert(row(1, 2_000_000_000L, 1e300))
                .insert(row(1, 2_000_000_000L, 1e300));
        assertAlterRefused(table, "ALTER COLUMN v SET DATA TYPE integer", NOT_SUPPORTED, "compact");
        assertAlterRefused(table.compact(), "ALTER COLUMN v SET DATA TYPE integer", NOT_SUPPORTED, "out of range");
        assertAlterRefused(table, "ALTER COLUMN d SET DATA TYPE real", NOT_SUPPORTED, "out of range");
    }

    @Test
    void testDeletionVectorsAreNotTurnedOnOverUnmergedRows()
    {
        OracleTable table = create("(k integer, v integer) WITH (%s)".formatted(KEYED)).insert(row(1, 10), row(2, 20)).compact().write(Change.insert(1, 11));
        String turnOn = "SET PROPERTIES deletion_vectors_enabled = 'true'";
        assertAlterRefused(table, turnOn, INVALID_TABLE_PROPERTY, "deletion_vectors_enabled", "deletion-vectors.modifiable");
        alter(table, "SET PROPERTIES extra_properties = MAP(ARRAY['deletion-vectors.modifiable'], ARRAY['true'])");
        assertAlterRefused(table, turnOn, INVALID_TABLE_PROPERTY, "full compaction");
        alter(table.compact(), turnOn);
        assertAlterRefused(table, "EXECUTE rollback_to_snapshot(snapshot_id => 3)", NOT_SUPPORTED, "deletion_vectors_enabled");
        assertBothRead(table.insert(row(2, 21)), "1|11", "2|21");
    }

    @Test
    void testSequenceGroupKeepsItsNulls()
    {
        OracleTable table = create("(k integer, g integer, v varchar) WITH (%s, merge_engine = 'partial-update', extra_properties = MAP(ARRAY['fields.g.sequence-group'], ARRAY['v']))".formatted(KEYED))
                .insert(row(1, 1, "a"))
                .insert(row(1, 2, null));
        String setFunction = "SET PROPERTIES extra_properties = MAP(ARRAY['fields.g.sequence-group', 'fields.v.aggregate-function'], ARRAY['v', 'last_non_null_value'])";
        assertAlterRefused(table, setFunction, INVALID_TABLE_PROPERTY, "full compaction");
        alter(table.compact(), setFunction);
        assertBothRead(table, "1|2|null");
    }

    @Test
    void testLookupIsNotTurnedOnOverPartialAggregates()
    {
        OracleTable table = create("(k integer, v integer) WITH (%s, merge_engine = 'aggregation', fields_default_aggregate_function = 'sum')".formatted(KEYED)).insert(row(1, 1)).compact().insert(row(1, 2));
        assertAlterRefused(table, "SET PROPERTIES changelog_producer = 'lookup'", INVALID_TABLE_PROPERTY, "full compaction");
        alter(table.compact(), "SET PROPERTIES changelog_producer = 'lookup'");
        assertBothRead(table.insert(row(1, 4)), "1|7");
    }

    @Test
    void testRacingChangesAllTakeEffect()
    {
        OracleTable table = create("(k integer)");
        List<Runnable> changes = new ArrayList<>();
        for (int index = 0; index < 4; index++) {
            String column = "c" + index;
            changes.add(() -> alter(table, "ADD COLUMN %s row(x integer)".formatted(column)));
            changes.add(() -> alter(table, "ADD COLUMN same integer"));
        }
        assertThat(race(changes, COLUMN_ALREADY_EXISTS)).isEqualTo(5);
        assertThat(table.paimon().rowType().getFieldNames()).containsExactlyInAnyOrder("k", "c0", "c1", "c2", "c3", "same");
        assertThat(table.paimon().schema().highestFieldId()).isEqualTo(9);
    }

    @Test
    void testColumnOfAnotherEngineShowsAtOnce()
    {
        OracleTable table = create("(k integer)").insert(row(1));
        assertBothRead(table, "1");
        table.alter(SchemaChange.addColumn("Added", DataTypes.STRING())).insert(row(2, "x"));
        assertThat(query("SELECT added FROM " + table.name())).containsExactly("null", "x");
    }

    @Test
    void testOpaqueColumnDoesNotBlockOthers()
    {
        OracleTable table = oracle().createTable(uniqueName("opaque"), "k INT").insert(row(1));
        HiddenColumns.add(table, "shape", HiddenColumns.GEOMETRY);
        alter(table, "ADD COLUMN v integer");
        assertAlterRefused(table, "ADD COLUMN shape integer", COLUMN_ALREADY_EXISTS, "shape");
        assertThat(table.paimon().rowType().getFieldTypes()).map(type -> type.getTypeRoot().name()).containsExactly("INTEGER", "GEOMETRY", "INTEGER");
        assertThat(query("SELECT * FROM " + table.name())).containsExactly("1|null");
    }
}
