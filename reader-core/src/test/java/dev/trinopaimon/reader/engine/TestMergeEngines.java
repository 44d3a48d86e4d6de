package dev.trinopaimon.reader.engine;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.reader.engine.function.RecordGroups;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.Type;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

import static dev.trinopaimon.format.testing.OracleTable.Change.delete;
import static dev.trinopaimon.format.testing.OracleTable.Change.insert;
import static dev.trinopaimon.format.testing.TextRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestMergeEngines
{
    private static final String AGGREGATION = "merge-engine=aggregation";
    private static final String PARTIAL_UPDATE = "merge-engine=partial-update";

    @TempDir
    private Path warehouse;

    @Test
    void testInvalidDefinitionsAreRefused()
    {
        record Case(String options, String message) {}

        List<Case> cases = ImmutableList.of(
                new Case(AGGREGATION + " fields.n.aggregate-function=median", "Aggregate function 'median' of column 'n' of table test.t is not supported"),
                new Case(AGGREGATION + " fields.k.aggregate-function=SUM", "Aggregate function 'SUM' of column 'k'"),
                new Case(AGGREGATION + " fields.default-aggregate-function=sum", "function 'sum' for column 'text' of table test.t: it takes a number, not VARCHAR(5)"),
                new Case(AGGREGATION + " fields.text.aggregate-function=listagg", "it takes a string without a length limit"),
                new Case(AGGREGATION + " fields.items.aggregate-function=max", "it takes a scalar type"),
                new Case(AGGREGATION + " fields.n.aggregate-function=rbm32", "it takes VARBINARY, not INT"),
                new Case(AGGREGATION + " fields.items.aggregate-function=nested_partial_update", "it needs 'fields.items.nested-key'"),
                new Case(AGGREGATION + " fields.items.aggregate-function=nested_update fields.items.nested-key=x", "the nested rows have no field 'x'"),
                new Case(AGGREGATION + " fields.items.aggregate-function=nested_update fields.items.nested-sequence-field=f0", "'fields.items.nested-sequence-field' needs 'fields.items.nested-key'"),
                new Case(AGGREGATION + " fields.n.ignore-retract=maybe", "Invalid value 'maybe' for option 'fields.n.ignore-retract' of table test.t"),
                new Case(AGGREGATION + " fields.n.ignore-retract=true aggregation.remove-record-on-delete=true", "conflicts with 'aggregation.remove-record-on-delete'"),
                new Case(AGGREGATION + " sequence.field=s fields.s.aggregate-function=max", "the column is in 'sequence.field'"),
                new Case(PARTIAL_UPDATE + " fields.n.aggregate-function=sum", "column 'n' of table test.t: in a partial-update table it needs a sequence group"),
                new Case(PARTIAL_UPDATE + " fields.s.sequence-group=n,x", "there is no column 'x'"),
                new Case(PARTIAL_UPDATE + " fields.s.sequence-group=k", "column 'k' is part of the primary key"),
                new Case(PARTIAL_UPDATE + " fields.s.sequence-group=n fields.text.sequence-group=n", "column 'n' is in both 'fields.s.sequence-group' and 'fields.text.sequence-group'"),
                new Case(PARTIAL_UPDATE + " fields.items.sequence-group=n", "orders by column 'items'"),
                new Case(PARTIAL_UPDATE + " fields.s.sequence-group=n partial-update.remove-record-on-sequence-group=n", "column 'n' orders no sequence group"),
                new Case(PARTIAL_UPDATE + " fields.s.sequence-group=n partial-update.remove-record-on-sequence-group=s ignore-delete=true", "conflicts with 'ignore-delete'"),
                new Case(PARTIAL_UPDATE + " fields.s.sequence-group=n partial-update.remove-record-on-delete=true", "conflicts with sequence groups"),
                new Case(PARTIAL_UPDATE + " partial-update.remove-record-on-delete=true partial-update.ignore-delete=true", "conflicts with 'ignore-delete'"));

        Table table = create(columns()).table();
        for (Case testCase : cases) {
            Table changed = withOptions(table, testCase.options());
            assertThatThrownBy(() -> MergeEngines.validate(changed.semantics()), "%s", testCase.options())
                    .isInstanceOf(TrinoException.class)
                    .hasMessageContaining(testCase.message());
        }
    }

    @Test
    void testUnknownFunctionBlocksOnlyItsColumn()
    {
        Table table = withOptions(create(columns()).table(), AGGREGATION + " fields.n.aggregate-function=median");
        assertThat(MergeEngines.create(table.semantics(), table.schema().fieldsNamed(ImmutableList.of("k", "s")))).isInstanceOf(AggregationEngine.class);
        assertThatThrownBy(() -> MergeEngines.create(table.semantics(), table.schema().fieldsNamed(ImmutableList.of("k", "n")))).hasMessageContaining("'median'");
    }

    @Test
    void testFailuresNameTableColumnAndCause()
    {
        EngineFixture fixture = create(
                columns().column("bits", DataTypes.BYTES()),
                AGGREGATION,
                "fields.n.aggregate-function=sum",
                "fields.n.sum.fail-on-overflow=true",
                "fields.s.aggregate-function=max",
                "fields.bits.aggregate-function=rbm32");
        List<List<OracleTable.Change>> keys = ImmutableList.of(ImmutableList.of(
                insert(1, Integer.MAX_VALUE, 1, "a", null, new byte[] {1}),
                insert(1, 1, 1, "b", null, new byte[] {2}),
                delete(1, 1, 1, null, null, null)));
        Function<String, List<DataField>> column = name -> fixture.table().schema().fieldsNamed(ImmutableList.of(name));

        assertThatThrownBy(() -> fixture.merge(keys, column.apply("n")))
                .hasMessage("Cannot merge column 'n' of table test.t with function 'sum': integer overflow: 2147483648");
        assertThatThrownBy(() -> fixture.merge(keys, column.apply("s")))
                .hasMessage("Cannot merge column 's' of table test.t with function 'max': it cannot undo a delete or update-before record; set 'fields.s.ignore-retract' to skip them");
        assertThatThrownBy(() -> fixture.merge(keys, column.apply("bits")))
                .hasMessageStartingWith("Cannot merge column 'bits' of table test.t with function 'rbm32': a value is not in the function's serialized form");
        assertThat(fixture.merge(keys, column.apply("text"))).containsExactly(Optional.of(insert("b")));
    }

    @Test
    void testOnlyRequestedColumnsAreLoaded()
    {
        Table table = create(columns(), PARTIAL_UPDATE, "fields.s.sequence-group=n").table();
        List<DataField> channels = table.schema().fields();
        Page page = BlockValues.toPage(StorageTypes.of(channels), ImmutableList.of(row(1, 10, 2, "a", null), row(1, 20, 1, "b", null)));
        List<String> loaded = new ArrayList<>();
        FoldedRecords folded = MergeEngines.create(table.semantics(), channels).fold(new RecordGroups(1, new int[] {0, 2}, new byte[2], channel -> {
            loaded.add(channels.get(channel).name());
            return (ValueBlock) page.getBlock(channel);
        }));

        assertThat(loaded).isEmpty();
        assertThat(IntegerType.INTEGER.getInt(folded.columns().apply(1), 0)).isEqualTo(10);
        assertThat(IntegerType.INTEGER.getInt(folded.columns().apply(2), 0)).isEqualTo(2);
        assertThat(loaded).containsExactlyInAnyOrder("n", "s");
    }

    @Test
    void testPrunedRowIsPickedWhole()
    {
        Schema.Builder schema = Schema.newBuilder().column("k", DataTypes.INT()).column("pair", DataTypes.ROW(DataTypes.INT(), DataTypes.INT()));
        Table table = create(schema, AGGREGATION).table();
        DataField pair = table.schema().fields().getLast();
        DataField pruned = pair.withType(new RowDataType(((RowDataType) pair.type()).fields().subList(1, 2), true));
        List<Type> types = ImmutableList.of(pruned.storageType());
        Page page = BlockValues.toPage(types, ImmutableList.of(row(row(5)), row(row((Object) null)), row((Object) null)));

        FoldedRecords folded = MergeEngines.create(table.semantics(), ImmutableList.of(pruned)).fold(new RecordGroups(1, new int[] {0, 3}, new byte[3], _ -> (ValueBlock) page.getBlock(0)));
        assertThat(TextRows.of(BlockValues.toRows(types, new Page(folded.columns().apply(0))))).containsExactly("[null]");
    }

    @Test
    void testDecimalSumsOverflowAsInPaimon()
    {
        EngineFixture fixture = create(
                Schema.newBuilder().column("k", DataTypes.INT()).column("narrow", DataTypes.DECIMAL(18, 0)).column("wide", DataTypes.DECIMAL(38, 0)),
                AGGREGATION,
                "fields.default-aggregate-function=sum");
        Object[] greatest = {1, new BigDecimal("9".repeat(18)), new BigDecimal("9".repeat(38))};
        for (OracleTable.Change change : ImmutableList.of(insert(greatest), delete(greatest))) {
            for (int count = 2; count <= 12; count++) {
                List<OracleTable.Change> records = Collections.nCopies(count, change);
                assertThat(fixture.merge(ImmutableList.of(records))).as("%s times %s", count, change).containsExactly(fixture.mergeInPaimon(records));
            }
        }
    }

    private static Schema.Builder columns()
    {
        return Schema.newBuilder()
                .column("k", DataTypes.INT())
                .column("n", DataTypes.INT())
                .column("s", DataTypes.INT())
                .column("text", DataTypes.VARCHAR(5))
                .column("items", DataTypes.ARRAY(DataTypes.ROW(DataTypes.INT(), DataTypes.INT())));
    }

    private EngineFixture create(Schema.Builder schema, String... options)
    {
        return new EngineFixture(new PaimonOracle(warehouse).createTable("t", schema.primaryKey("k"), options));
    }

    private static Table withOptions(Table table, String options)
    {
        TableSchema schema = table.schema();
        return table.withSchema(new TableSchema(
                schema.version(),
                schema.id(),
                schema.fields(),
                schema.highestFieldId(),
                schema.partitionKeys(),
                schema.primaryKeys(),
                Splitter.on(' ').withKeyValueSeparator('=').split(options),
                schema.comment(),
                schema.timeMillis()));
    }
}
