package dev.trinopaimon.writer.file;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import io.trino.spi.TrinoException;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestFileFormats
{
    private static final List<String> FORMATS = ImmutableList.of("parquet", "orc", "avro");

    private final PaimonOracle oracle;

    TestFileFormats(@TempDir Path warehouse)
    {
        this.oracle = new PaimonOracle(warehouse);
    }

    @Test
    void testPaimonReadsAndFiltersEveryScalarType()
    {
        for (String format : FORMATS) {
            List<DataType> types = scalarTypes(format);
            types = Stream.concat(types.stream(), types.stream().map(DataType::notNull)).toList();
            OracleTable table = create(format, types, "file.format=" + format, "parquet.page.row.count.limit=50", "target-file-row-num=200");
            RowType rowType = table.paimon().rowType();
            RandomValues values = new RandomValues(new Random(1));
            List<List<Object>> rows = new ArrayList<>();
            // Runs of one row give pages and files narrow bounds, by which Paimon skips them
            for (int run = 0; run < 8; run++) {
                rows.addAll(Collections.nCopies(50, values.nextRow(rowType)));
            }
            IntStream.range(0, 200).forEach(_ -> rows.add(values.nextRow(rowType)));
            WrittenFiles.append(table, rows);
            WrittenFiles.assertRows(table, rows);

            PredicateBuilder filters = new PredicateBuilder(rowType);
            for (int column = 0; column < types.size() / 2; column++) {
                DataType type = types.get(column);
                assertFilters(table, rows, filters.isNull(column));
                int channel = column;
                Object literal = PaimonValues.toPaimon(type, rows.stream().map(row -> row.get(channel)).filter(Objects::nonNull).findFirst().orElseThrow());
                assertFilters(table, rows, filters.equal(column, literal));
                assertFilters(table, rows, column % 2 == 0 ? filters.greaterThan(column, literal) : filters.lessOrEqual(column, literal));
            }
        }
    }

    @Test
    void testPaimonReadsNestedTypes()
    {
        for (String format : FORMATS) {
            List<DataType> scalars = scalarTypes(format);
            List<DataType> types = new ArrayList<>();
            scalars.forEach(type -> types.add(DataTypes.ARRAY(type)));
            types.add(DataTypes.ROW(scalars.toArray(DataType[]::new)));
            types.add(DataTypes.MAP(DataTypes.STRING(), DataTypes.TIME(3)));
            types.add(DataTypes.MAP(DataTypes.TIMESTAMP(3), DataTypes.ARRAY(DataTypes.INT().notNull()).notNull()));
            types.add(DataTypes.MULTISET(DataTypes.STRING()));
            types.add(DataTypes.MULTISET(DataTypes.INT()).notNull());
            types.add(DataTypes.ARRAY(DataTypes.ARRAY(DataTypes.ARRAY(DataTypes.STRING()))));
            types.add(DataTypes.ARRAY(DataTypes.ROW(DataTypes.TIME(3).notNull(), DataTypes.MAP(DataTypes.INT(), DataTypes.ROW(DataTypes.BOOLEAN().notNull())))));
            types.add(DataTypes.ROW(DataTypes.ROW(DataTypes.INT().notNull(), DataTypes.STRING()).notNull()).notNull());
            OracleTable table = create(format, types, "file.format=" + format, "parquet.page.row.count.limit=70");
            RowType rowType = table.paimon().rowType();
            RandomValues values = new RandomValues(new Random(2));
            List<List<Object>> rows = new ArrayList<>(Collections.nCopies(150, values.nextRow(rowType)));
            IntStream.range(0, 300).forEach(_ -> rows.add(values.nextRow(rowType)));
            WrittenFiles.append(table, rows);
            WrittenFiles.assertRows(table, rows);
        }
    }

    @Test
    void testCodecs()
    {
        Map<String, List<String>> codecs = ImmutableMap.of(
                "parquet", ImmutableList.of("none", "ZSTD", "snappy", "gzip", "lz4"),
                "orc", ImmutableList.of("none", "zstd", "zlib", "snappy", "lz4"),
                "avro", ImmutableList.of("null", "zstd", "deflate", "snappy", "bzip2"));
        List<List<Object>> rows = IntStream.range(0, 3000).mapToObj(index -> row(index, index + " again".repeat(30))).toList();
        codecs.forEach((format, names) -> {
            List<Long> sizes = new ArrayList<>();
            for (String codec : names) {
                OracleTable table = oracle.createTable(format + "_" + codec, "k INT, v STRING", "file.format=" + format, "file.compression=" + codec);
                sizes.add(getOnlyElement(WrittenFiles.append(table, rows)).fileSize());
                WrittenFiles.assertRows(table, rows);
            }
            assertThat(sizes.subList(1, sizes.size())).as(format).allMatch(size -> size < sizes.getFirst() / 4);
        });
    }

    @Test
    void testZstdLevel()
    {
        Random random = new Random(3);
        List<List<Object>> rows = IntStream.range(0, 5000).mapToObj(_ -> row(random.ints(8, 0, 300).mapToObj(word -> "word" + word * 7919).collect(joining(" ")))).toList();
        for (String format : ImmutableList.of("parquet", "avro")) {
            List<Long> sizes = Stream.of(1, 15)
                    .map(level -> oracle.createTable(format + level, "v STRING", "file.format=" + format, "file.compression.zstd-level=" + level))
                    .map(table -> getOnlyElement(WrittenFiles.append(table, rows)).fileSize())
                    .toList();
            assertThat(sizes.getLast()).as(format).isLessThan(sizes.getFirst());
        }
    }

    @Test
    void testParquetDictionariesGrowOverflowAndStartWithNulls()
    {
        OracleTable table = oracle.createTable("dictionaries", "k INT, growing BIGINT, overflowing STRING, late INT, gap STRING", "file.block-size=1 gb", "parquet.page.row.count.limit=3000");
        List<List<Object>> rows = IntStream.range(0, 30_000)
                .mapToObj(index -> row(
                        index,
                        (long) (index * 31) % (1 + index / 3),
                        index < 6000 ? "s" + index % 9 : "x".repeat(140) + index,
                        index < 7000 ? null : index % 3,
                        index / 6000 == 1 ? null : "\0".repeat(index % 10)))
                .toList();
        WrittenFiles.append(table, rows);
        WrittenFiles.assertRows(table, rows);
        PredicateBuilder filters = new PredicateBuilder(table.paimon().rowType());
        assertFilters(table, rows, filters.between(0, 8990, 9010));
        assertFilters(table, rows, filters.equal(2, PaimonValues.toPaimon(DataTypes.STRING(), "x".repeat(140) + 29_000)));
        assertFilters(table, rows, PredicateBuilder.and(filters.isNull(4), filters.equal(3, 1)));
    }

    @Test
    void testEarlyDatesAndTimestamps()
    {
        List<List<Object>> rows = Stream.of("0001-01-01T00:00:00", "1582-10-10T12:00:00.5", "1969-12-31T23:59:58.0005", "1969-12-31T23:59:59.000001", "1969-12-31T23:59:58.9995", "9999-12-31T23:59:59.999999")
                .map(LocalDateTime::parse)
                .map(time -> row(time.toLocalDate(), time, time.toInstant(ZoneOffset.UTC)))
                .toList();
        for (String format : FORMATS) {
            OracleTable table = oracle.createTable("early_" + format, "d DATE, t TIMESTAMP(6), z TIMESTAMP(6) WITH LOCAL TIME ZONE", "file.format=" + format);
            WrittenFiles.append(table, rows);
            WrittenFiles.assertRows(table, rows);
        }
    }

    @Test
    void testOrcRefusesTheSecondBeforeTheEpoch()
    {
        OracleTable table = oracle.createTable("epoch", "t TIMESTAMP(3)", "file.format=orc");
        assertThatThrownBy(() -> WrittenFiles.append(table, ImmutableList.of(row(LocalDateTime.parse("1969-12-31T23:59:59.5")))))
                .hasMessageContaining("an ORC file cannot hold 1969-12-31T23:59:59.500Z in column 't'");
    }

    @Test
    void testLongStringsAreFoundByFilters()
    {
        for (String format : FORMATS) {
            OracleTable table = oracle.createTable("long_" + format, "v STRING", "file.format=" + format);
            List<List<Object>> rows = ImmutableList.of(row("a".repeat(5000)), row("m"), row("é".repeat(5000)));
            WrittenFiles.append(table, rows);
            for (List<Object> row : rows) {
                assertFilters(table, rows, new PredicateBuilder(table.paimon().rowType()).equal(0, PaimonValues.toPaimon(DataTypes.STRING(), row.getFirst())));
            }
        }
    }

    @Test
    void testRefusals()
    {
        record Case(String column, Map<String, String> options, String message) {}

        List<Case> cases = ImmutableList.of(
                new Case("v INT", ImmutableMap.of("file.compression", "brotli"), "compression 'brotli' is not supported for Parquet files"),
                new Case("v INT", ImmutableMap.of("file.format", "orc", "file.compression", "lzo"), "compression 'lzo' is not supported for ORC files"),
                new Case("v INT", ImmutableMap.of("file.format.per.level", "3:avro", "file.compression", "lz4"), "compression 'lz4' is not supported for Avro files"),
                new Case("v INT", ImmutableMap.of("changelog-producer", "input", "changelog-file.format", "csv"), "file format 'csv' is not supported"),
                new Case("v TIMESTAMP(9)", ImmutableMap.of("file.format", "avro"), "Avro files cannot hold column 'v': type TIMESTAMP(9) has more than 6 fraction digits"),
                new Case("a-b INT", ImmutableMap.of("file.format", "avro"), "Avro files cannot hold column 'a-b'"),
                new Case("v INT", ImmutableMap.of("fields.v.stats-mode", "some"), "Invalid value 'some' for option 'fields.v.stats-mode'"),
                new Case("v INT", ImmutableMap.of("file-index.bsi.columns", "v"), "file index of type 'bsi'"),
                new Case("v INT", ImmutableMap.of("file-index.bitmap.columns", "w"), "there is no column 'w'"),
                new Case("v BOOLEAN", ImmutableMap.of("file-index.bloom-filter.columns", "v"), "'v' of type BOOLEAN cannot have a bloom-filter index"),
                new Case("v INT", ImmutableMap.of("file-index.bloom-filter.columns", "v", "file-index.bloom-filter.v.fpp", "2"), "expected a number between 0 and 1"));
        for (Case refused : cases) {
            Table table = oracle.createTable("refused" + cases.indexOf(refused), "k INT, " + refused.column(), "primary-key=k", "bucket=1").open();
            TableSchema schema = table.schema();
            Table changed = table.withSchema(new TableSchema(schema.version(), 0, schema.fields(), 1, schema.partitionKeys(), schema.primaryKeys(), refused.options(), Optional.empty(), 0));
            assertThatThrownBy(() -> RollingFileWriter.checkWritable(changed.files()))
                    .isInstanceOf(TrinoException.class)
                    .hasMessageContaining(table.name().toString())
                    .hasMessageContaining(refused.message());
        }
    }

    private static List<DataType> scalarTypes(String format)
    {
        return RandomValues.SCALAR_TYPES.stream().filter(type -> !format.equals("avro") || !type.toString().startsWith("TIMESTAMP(9)")).toList();
    }

    private OracleTable create(String name, List<DataType> types, String... options)
    {
        Schema.Builder schema = Schema.newBuilder();
        for (int column = 0; column < types.size(); column++) {
            schema.column("C" + column, types.get(column));
        }
        return oracle.createTable(name + types.size(), schema, options);
    }

    private static void assertFilters(OracleTable table, List<List<Object>> rows, Predicate filter)
    {
        RowType rowType = table.paimon().rowType();
        assertThat(TextRows.of(OracleTable.rows(table.paimon().newReadBuilder().withFilter(filter))))
                .as("%s: %s", table.name(), filter)
                .isEqualTo(TextRows.of(rows.stream().filter(row -> filter.test(PaimonValues.toPaimonRow(rowType, row))).toList()));
    }
}
