package dev.trinopaimon.reader.file;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.RowDataType;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.VarcharType;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.reader.file.FileRows.FORMATS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestSchemaEvolution
{
    private final PaimonOracle oracle;

    TestSchemaEvolution(@TempDir Path warehouse)
    {
        this.oracle = new PaimonOracle(warehouse);
    }

    @Test
    void testColumnsMatchByIdAcrossFormats()
    {
        OracleTable table = oracle.createTable("t", "a INT, b STRING, c DOUBLE", "file.format=orc")
                .insert(row(1, "x", 1.5))
                .alter(SchemaChange.renameColumn("a", "z"), SchemaChange.addColumn("a", DataTypes.INT()), SchemaChange.setOption("file.format", "avro"))
                .insert(row(2, "y", 2.5, 20))
                .alter(SchemaChange.dropColumn("b"))
                .alter(SchemaChange.addColumn("b", DataTypes.STRING(), null, SchemaChange.Move.first("b")), SchemaChange.updateColumnType("c", DataTypes.INT()), SchemaChange.setOption("file.format", "parquet"))
                .insert(row("new", 3, 3, 30));
        FileRows files = new FileRows(table);
        assertThat(files.text()).isEqualTo(table.read()).containsExactly("new|3|3|30", "null|1|1|null", "null|2|2|20");
        assertThat(matching(files, "z", Domain.singleValue(IntegerType.INTEGER, 1L))).contains("1");
        assertThat(matching(files, "b", Domain.notNull(VarcharType.VARCHAR))).containsExactly("new");
        assertThat(matching(files, "b", Domain.onlyNull(VarcharType.VARCHAR))).containsExactly("null", "null");
    }

    @Test
    void testNestedChanges()
    {
        for (String format : FORMATS) {
            Schema.Builder schema = Schema.newBuilder()
                    .column("r", DataTypes.ROW(DataTypes.INT(), DataTypes.STRING(), DataTypes.ROW(DataTypes.FLOAT(), DataTypes.DATE())))
                    .column("a", DataTypes.ARRAY(DataTypes.ROW(DataTypes.INT(), DataTypes.INT())))
                    .column("m", DataTypes.MAP(DataTypes.STRING(), DataTypes.ROW(DataTypes.TIMESTAMP(6))));
            OracleTable table = oracle.createTable(format, schema, "file.format=" + format);
            RandomValues values = new RandomValues(new Random(6));
            Runnable insert = () -> {
                org.apache.paimon.types.RowType type = table.paimon().rowType();
                table.insertAll(Stream.generate(() -> values.nextRow(type)).limit(50).toList());
            };
            insert.run();
            table.alter(
                    SchemaChange.renameColumn(path("r.f0"), "renamed"),
                    SchemaChange.dropColumn(path("r.f1")),
                    SchemaChange.updateColumnType(path("r.f2.f1"), DataTypes.STRING(), false),
                    SchemaChange.updateColumnType(path("a.element.f1"), DataTypes.DECIMAL(8, 1), false),
                    SchemaChange.updateColumnType(path("m.value.f0"), DataTypes.TIMESTAMP(3), false));
            table.alter(
                    SchemaChange.addColumn(path("r.f1"), DataTypes.STRING(), null, null),
                    SchemaChange.addColumn(path("m.value.added"), DataTypes.ARRAY(DataTypes.INT()), null, null));
            insert.run();
            assertThat(new FileRows(table).text()).as(format).hasSize(100).isEqualTo(table.read());
        }
    }

    @Test
    void testNestedProjection()
    {
        for (String format : FORMATS) {
            OracleTable table = oracle.createTable(format, Schema.newBuilder().column("r", DataTypes.ROW(DataTypes.INT(), DataTypes.STRING(), DataTypes.INT())), "file.format=" + format)
                    .insert(row(row(1, "x", 2)), row((Object) null))
                    .alter(SchemaChange.addColumn(path("r.added"), DataTypes.INT(), null, null));
            FileRows files = new FileRows(table);
            DataField column = files.field("r");
            assertThat(files.text(ImmutableList.of(project(column, 2), project(column, 2, 0), project(column, 1)))).as(format).containsExactly("[2]|[2,1]|[x]", "null|null|null");
            assertThat(files.text(ImmutableList.of(project(column, 3)))).as(format).containsExactly("[null]", "null");
        }
    }

    @Test
    void testNestedProjectionReadsLess()
    {
        for (String format : ImmutableList.of("parquet", "orc")) {
            Random random = new Random(7);
            OracleTable table = oracle.createTable(format, Schema.newBuilder().column("r", DataTypes.ROW(DataTypes.INT(), DataTypes.BYTES())), "file.format=" + format)
                    .insertAll(IntStream.range(0, 1000).mapToObj(index -> {
                        byte[] noise = new byte[1500];
                        random.nextBytes(noise);
                        return row(row(index, noise));
                    }).toList());
            FileRows files = new FileRows(table);
            assertThat(files.text(ImmutableList.of(project(files.field("r"), 0)))).hasSize(1000).contains("[999]");
            assertThat(files.context().metrics().get(ReadCounter.BYTES_READ)).as(format).isBetween(1L, 200_000L);
        }
    }

    @Test
    void testFiltersAfterTypeChanges()
    {
        for (String format : ImmutableList.of("parquet", "orc")) {
            OracleTable table = oracle.createTable(format, "wider INT, narrower INT, number STRING, amount DECIMAL(4, 1), moment TIMESTAMP(3)", "file.format=" + format)
                    .insert(row(5, 383, "007", new BigDecimal("999.9"), LocalDateTime.parse("1969-01-01T00:00:00.123")))
                    .alter(
                            SchemaChange.updateColumnType("wider", DataTypes.BIGINT()),
                            SchemaChange.updateColumnType("narrower", DataTypes.TINYINT()),
                            SchemaChange.updateColumnType("number", DataTypes.INT()),
                            SchemaChange.updateColumnType("amount", DataTypes.DECIMAL(30, 1)),
                            SchemaChange.updateColumnType("moment", DataTypes.TIMESTAMP(9)));
            FileRows files = new FileRows(table);
            List<Object> values = getOnlyElement(table.rows());
            for (DataField field : files.table().schema().fields()) {
                Object value = values.get(field.id());
                assertThat(matching(files, field.name(), Domain.singleValue(field.storageType(), BlockValues.toNative(field.storageType(), value))))
                        .as("%s %s", format, field.name())
                        .containsExactly(TextRows.formatValue(value));
            }
            assertThat(matching(files, "wider", Domain.create(ValueSet.ofRanges(Range.lessThan(BigintType.BIGINT, 1L << 40)), false))).containsExactly("5");
            assertThat(matching(files, "wider", Domain.singleValue(BigintType.BIGINT, (1L << 32) + 5))).isEmpty();
            assertThat(matching(files, "amount", Domain.singleValue(files.field("amount").storageType(), Int128.valueOf(-1L << 62)))).isEmpty();
        }
    }

    @Test
    void testValueThatCannotBeCastFailsOnlyWhileLive()
    {
        OracleTable table = oracle.createTable("t", "k INT, v STRING", "primary-key=k", "bucket=1", "deletion-vectors.enabled=true", "compaction.size-ratio=0")
                .insertAll(IntStream.range(0, 2000).mapToObj(key -> row(key, key == 7 ? "seven" : String.valueOf(key))).toList())
                .insert(row(7, "7"))
                .alter(SchemaChange.updateColumnType("v", DataTypes.INT()));
        FileRows files = new FileRows(table);
        assertThat(files.text()).isEqualTo(table.read());

        DataFileMeta first = getOnlyElement(files.files().stream().filter(file -> file.deletions().isPresent()).toList()).meta();
        assertThatThrownBy(() -> files.rows(files.onlyBucket(), LiveFile.of(first), FileRead.wholeFile(first, files.table().schema().fields(), TupleDomain.all())))
                .isInstanceOf(TrinoException.class)
                .hasMessageContainingAll("test.t", "column 'v'", first.fileName(), "cannot cast 'seven' to INT");
    }

    private static List<String> matching(FileRows files, String column, Domain domain)
    {
        DataField field = files.field(column);
        return TextRows.of(files.rows(ImmutableList.of(field), TupleDomain.withColumnDomains(ImmutableMap.of(field.id(), domain))));
    }

    private static DataField project(DataField column, int... indexes)
    {
        return column.withType(new RowDataType(Arrays.stream(indexes).mapToObj(((RowDataType) column.type()).fields()::get).toList(), true));
    }

    private static String[] path(String dotted)
    {
        return dotted.split("\\.");
    }
}
