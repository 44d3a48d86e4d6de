package dev.trinopaimon.writer.file;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.Extremes;
import dev.trinopaimon.files.blocks.TruncatedBounds;
import dev.trinopaimon.files.blocks.ValueOrder;
import dev.trinopaimon.files.blocks.ValuePositions;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.model.SimpleStats;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.StorageTypes;
import io.airlift.slice.Slice;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.Type;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.writer.file.WrittenFiles.BUCKET;
import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestRollingFileWriter
{
    private final PaimonOracle oracle;

    TestRollingFileWriter(@TempDir Path warehouse)
    {
        this.oracle = new PaimonOracle(warehouse);
    }

    @Test
    void testPaimonMergesAndCompactsKeyFiles()
    {
        for (String format : ImmutableList.of("parquet", "orc", "avro")) {
            for (boolean thin : ImmutableList.of(false, true)) {
                OracleTable table = oracle.createTable(format + thin, "v STRING, b STRING, a INT", "primary-key=a,b", "bucket=1", "file.format=" + format, "data-file.thin-mode=" + thin)
                        .insert(row("old", "x", 1), row("old", "y", 1), row("old", "x", 2));
                DataFileMeta file = getOnlyElement(WrittenFiles.writeRecords(table, 0, ImmutableList.of(
                        row("new", "x", 1, 12L, RowKind.UPDATE_AFTER),
                        row(null, "y", 1, 10L, RowKind.DELETE),
                        row("new", "a", 3, 11L, RowKind.INSERT))));
                assertThat(table.open().semantics().keyCodec().values(file.minKey())).containsExactly(Optional.of(1L), Optional.of(utf8Slice("x")));
                assertThat(table.open().semantics().keyCodec().values(file.maxKey())).containsExactly(Optional.of(3L), Optional.of(utf8Slice("a")));
                assertThat(ImmutableList.of(file.rowCount(), file.deleteRowCount().orElseThrow(), file.minSequenceNumber(), file.maxSequenceNumber())).containsExactly(3L, 1L, 10L, 12L);

                List<String> expected = TextRows.of(ImmutableList.of(row("new", "x", 1), row("old", "x", 2), row("new", "a", 3)));
                assertThat(table.read()).as(table.name()).isEqualTo(expected);
                assertThat(table.compact().read()).as(table.name()).isEqualTo(expected);
            }
        }
    }

    @Test
    void testStoredColumnsEqualPaimons()
            throws IOException
    {
        for (boolean thin : ImmutableList.of(false, true)) {
            Schema.Builder schema = Schema.newBuilder().column("nested", DataTypes.MAP(DataTypes.STRING(), DataTypes.ARRAY(DataTypes.ROW(DataTypes.INT())))).column("Id", DataTypes.BIGINT());
            IntStream.range(0, RandomValues.SCALAR_TYPES.size()).forEach(index -> schema.column("c" + index, RandomValues.SCALAR_TYPES.get(index)));
            OracleTable table = oracle.createTable("columns_" + thin, schema, "primary-key=Id", "bucket=1", "data-file.thin-mode=" + thin);
            List<Object> row = new RandomValues(new Random(1)).nextRow(table.paimon().rowType());
            DataFileMeta theirs = getOnlyElement(WrittenFiles.liveFiles(table.insert(row)));
            DataFileMeta ours = getOnlyElement(WrittenFiles.writeRecords(table, 0, ImmutableList.of(Stream.concat(row.stream(), Stream.of(5L, RowKind.INSERT)).toList())));
            assertThat(parquetColumns(table, ours)).isEqualTo(parquetColumns(table, theirs));
        }
    }

    @Test
    void testStatisticsEqualPaimons()
    {
        List<List<Object>> rows = ImmutableList.of(
                row("key of more than sixteen characters", 7, "北京😀 is more than sixteen code points long", new byte[] {-1, -1, 3}, null),
                row("l", null, "a string of more than sixteen characters", new byte[] {1, -1, -1, 0}, null),
                row("m", -3, null, new byte[] {1}, null));
        List<List<String>> cases = ImmutableList.of(
                ImmutableList.of(),
                ImmutableList.of("metadata.stats-mode=none"),
                ImmutableList.of("metadata.stats-mode=none", "metadata.stats-dense-store=false"),
                ImmutableList.of("metadata.stats-mode=COUNTS"),
                ImmutableList.of("metadata.stats-mode=full", "fields.n.stats-mode=none"),
                ImmutableList.of("metadata.stats-mode=truncate(3)"),
                ImmutableList.of("fields.b.stats-mode=truncate(2)"),
                ImmutableList.of("metadata.stats-mode.per.level=0:none,1:full", "fields.s.stats-mode=counts"),
                ImmutableList.of("metadata.stats-keep-first-n-columns=2"));
        for (List<String> options : cases) {
            String[] allOptions = Stream.concat(options.stream(), Stream.of("primary-key=k", "bucket=1")).toArray(String[]::new);
            OracleTable table = oracle.createTable("stats" + cases.indexOf(options), "k STRING, n INT, s STRING, b BYTES, absent DECIMAL(30, 2)", allOptions);
            DataFileMeta theirs = getOnlyElement(WrittenFiles.liveFiles(table.insertAll(rows)));
            DataFileMeta ours = getOnlyElement(WrittenFiles.writeRecords(table, 0, rows.stream().map(row -> Stream.concat(row.stream(), Stream.of(9L, RowKind.INSERT)).toList()).toList()));
            assertThat(ours.valueStatsColumns()).as("%s", options).isEqualTo(theirs.valueStatsColumns());
            TableSchema schema = table.open().schema();
            List<DataField> covered = ours.valueStatsColumns().map(schema::fieldsNamed).orElse(schema.fields());
            assertThat(decode(covered, ours.valueStats())).as("%s", options).isEqualTo(decode(covered, theirs.valueStats()));
            assertThat(decode(schema.keyFields(), ours.keyStats())).as("%s", options).isEqualTo(decode(schema.keyFields(), theirs.keyStats()));
        }
    }

    @Test
    void testBoundsAreExactForEveryType()
    {
        Random random = new Random(4);
        for (org.apache.paimon.types.DataType paimonType : RandomValues.SCALAR_TYPES) {
            Type type = StorageTypes.of(DataType.fromJson("\"" + paimonType + "\""));
            ValueOrder order = ValueOrder.of(type);
            for (int round = 0; round < 50; round++) {
                RandomValues values = new RandomValues(random);
                List<List<Object>> rows = IntStream.range(0, 1 + random.nextInt(12)).mapToObj(_ -> row(values.nextNonNull(paimonType))).toList();
                ValueBlock block = (ValueBlock) BlockValues.toPage(ImmutableList.of(type), rows).getBlock(0);
                Extremes extremes = Extremes.find(type, block, ValuePositions.nonNull(block), rows.size());
                assertThat(IntStream.range(0, rows.size()))
                        .as("%s", TextRows.of(rows))
                        .allMatch(position -> order.compare(block, extremes.minPosition(), block, position) <= 0 && order.compare(block, extremes.maxPosition(), block, position) >= 0);
            }
        }
    }

    @Test
    void testFloatingPointBounds()
    {
        OracleTable table = oracle.createTable("floats", "nan DOUBLE, zero DOUBLE, negative_zero FLOAT");
        DataFileMeta file = getOnlyElement(WrittenFiles.append(table, ImmutableList.of(row(1.0, 0.0, -0.0f), row(Double.NaN, 0.0, -0.0f))));
        RowCodec codec = new RowCodec(table.open().schema().fields());
        assertThat(codec.values(file.valueStats().minValues())).containsExactly(Optional.of(1.0), Optional.of(-0.0), Optional.of((long) Float.floatToIntBits(-0.0f)));
        assertThat(codec.values(file.valueStats().maxValues())).containsExactly(Optional.of(Double.NaN), Optional.of(0.0), Optional.of(0L));
    }

    @Test
    void testUpperBoundSkipsCodePointsThatCannotRise()
    {
        String greatest = Character.toString(Character.MAX_CODE_POINT);
        assertThat(TruncatedBounds.upper(utf8Slice("a" + greatest + "z"), 2, true)).contains(utf8Slice("b"));
        assertThat(TruncatedBounds.upper(utf8Slice(greatest + "z"), 1, true)).isEmpty();
        assertThat(TruncatedBounds.upper(utf8Slice(Character.toString(0xD7FF) + "z"), 1, true)).contains(utf8Slice(Character.toString(0xE000)));
    }

    @Test
    void testRollsAtTargetSize()
            throws IOException
    {
        Random random = new Random(5);
        List<List<Object>> rows = IntStream.range(0, 40_000).mapToObj(_ -> row(random.nextLong(), random.nextLong())).toList();
        for (String format : ImmutableList.of("parquet", "orc", "avro")) {
            OracleTable table = oracle.createTable("rolled_" + format, "a BIGINT, b BIGINT", "file.format=" + format, "target-file-size=150 kb", "file.block-size=40 kb");
            List<DataFileMeta> files = WrittenFiles.append(table, rows);
            assertThat(files.subList(0, files.size() - 1)).as(format).hasSizeGreaterThan(2).allSatisfy(file -> assertThat(file.fileSize()).isBetween(140_000L, 230_000L));
            long next = 0;
            for (DataFileMeta file : files) {
                assertThat(Files.size(table.directory().resolve("bucket-0").resolve(file.fileName()))).isEqualTo(file.fileSize());
                assertThat(file.minSequenceNumber()).isEqualTo(next);
                next += file.rowCount();
                assertThat(file.maxSequenceNumber()).isEqualTo(next - 1);
            }
            assertThat(table.read()).isEqualTo(TextRows.of(rows));
        }
    }

    @Test
    void testNamesAndFormatsByLevel()
    {
        OracleTable oracleTable = oracle.createTable(
                "names",
                "k INT",
                "primary-key=k",
                "bucket=1",
                "file.format.per.level=0:avro,2:orc",
                "file.compression.per.level=2:lz4",
                "data-file.prefix=rows-",
                "file.suffix.include.compression=true",
                "changelog-file.prefix=log-",
                "changelog-file.format=parquet",
                "changelog-file.compression=gzip");
        assertThat(IntStream.range(0, 3).mapToObj(level -> getOnlyElement(WrittenFiles.writeRecords(oracleTable, level, ImmutableList.of(row(level, 0L, RowKind.INSERT)))).fileName()))
                .map(name -> name.replaceAll("[-0-9a-f]{37}0", "*"))
                .containsExactly("rows-*.zst.avro", "rows-*.zst.parquet", "rows-*.lz4.orc");
        assertThat(oracleTable.rows()).containsExactlyInAnyOrder(row(0), row(1), row(2));

        Table table = oracleTable.open();
        RollingFileWriter changelog = RollingFileWriter.changelogFiles(table.files(), BUCKET, 0);
        WrittenFiles.recordPages(table, ImmutableList.of(row(1, 0L, RowKind.UPDATE_BEFORE), row(1, 1L, RowKind.UPDATE_AFTER))).forEach(changelog::write);
        assertThat(getOnlyElement(changelog.finish()).fileName()).startsWith("log-").endsWith(".gz.parquet");
    }

    @Test
    void testAbortDeletesEverything()
            throws IOException
    {
        OracleTable oracleTable = oracle.createTable("aborted", "v INT", "target-file-row-num=10", "file-index.bloom-filter.columns=v");
        Table table = oracleTable.open();
        RollingFileWriter writer = RollingFileWriter.appendFiles(table.files(), BUCKET, 0, FileSource.APPEND);
        WrittenFiles.pages(table.schema().fields(), Collections.nCopies(25, row(1))).forEach(writer::write);
        assertThat(WrittenFiles.namesOnDisk(oracleTable)).hasSize(5);
        assertThat(writer.retainedBytes()).isGreaterThan(500_000);
        writer.abort();
        assertThat(WrittenFiles.namesOnDisk(oracleTable)).isEmpty();
        assertThat(writer.retainedBytes()).isZero();
    }

    @Test
    void testNestedNotNullIsEnforced()
    {
        OracleTable table = oracle.createTable("required", Schema.newBuilder().column("r", DataTypes.ARRAY(DataTypes.ROW(DataTypes.INT().notNull()))));
        WrittenFiles.append(table, ImmutableList.of(row(row((Object) null))));
        assertThatThrownBy(() -> WrittenFiles.append(table, ImmutableList.of(row(row(row((Object) null))))))
                .hasMessageContaining("NULL value not allowed in column 'r'");
    }

    private static List<Object> decode(List<DataField> fields, SimpleStats stats)
    {
        RowCodec codec = new RowCodec(fields);
        return ImmutableList.of(codec.values(stats.minValues()), codec.values(stats.maxValues()), stats.nullCounts());
    }

    private static List<String> parquetColumns(OracleTable table, DataFileMeta file)
            throws IOException
    {
        Slice content = wrappedBuffer(Files.readAllBytes(table.directory().resolve("bucket-0").resolve(file.fileName())));
        int footerSize = content.getInt(content.length() - Long.BYTES);
        return org.apache.parquet.format.Util.readFileMetaData(content.slice(content.length() - Long.BYTES - footerSize, footerSize).getInput()).getSchema().stream()
                // Paimon adds an obsolete annotation to the entries of maps
                .map(element -> element.getName().equals("key_value") ? element.getName() : element.toString())
                .toList();
    }
}
