package dev.trinopaimon.reader.file;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.SystemFields;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.IntegerType;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeChecks;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.reader.file.FileRows.FORMATS;
import static org.assertj.core.api.Assertions.assertThat;

final class TestDataFileTypes
{
    private static final List<DataType> NESTED_TYPES = ImmutableList.of(
            DataTypes.ARRAY(DataTypes.INT()),
            DataTypes.ARRAY(DataTypes.ARRAY(DataTypes.STRING().notNull())).notNull(),
            DataTypes.ARRAY(DataTypes.ROW(DataTypes.TIME(3))),
            DataTypes.MAP(DataTypes.STRING(), DataTypes.TIMESTAMP(6)),
            DataTypes.MAP(DataTypes.INT(), DataTypes.MAP(DataTypes.DATE(), DataTypes.ARRAY(DataTypes.DECIMAL(30, 4)))),
            DataTypes.MAP(DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(3), DataTypes.ROW(DataTypes.CHAR(4), DataTypes.BYTES())),
            DataTypes.MULTISET(DataTypes.STRING()),
            DataTypes.ROW(DataTypes.BIGINT().notNull(), DataTypes.ROW(DataTypes.BOOLEAN(), DataTypes.ARRAY(DataTypes.DOUBLE())), DataTypes.MAP(DataTypes.STRING(), DataTypes.TINYINT())));

    private final PaimonOracle oracle;

    TestDataFileTypes(@TempDir Path warehouse)
    {
        this.oracle = new PaimonOracle(warehouse);
    }

    static boolean canStore(String format, DataType type)
    {
        return !format.equals("avro") || !type.is(DataTypeFamily.TIMESTAMP) || DataTypeChecks.getPrecision(type) <= 6;
    }

    @Test
    void testEveryType()
    {
        RandomValues values = new RandomValues(new Random(1));
        for (String format : FORMATS) {
            Schema.Builder schema = Schema.newBuilder();
            List<DataType> types = Stream.concat(RandomValues.SCALAR_TYPES.stream(), NESTED_TYPES.stream()).filter(type -> canStore(format, type)).toList();
            IntStream.range(0, types.size()).forEach(index -> schema.column("c" + index, types.get(index)));
            OracleTable table = oracle.createTable(format, schema, "file.format=" + format);
            table.insertAll(Stream.generate(() -> types.stream().map(values::next).toList()).limit(400).toList());

            FileRows files = new FileRows(table);
            List<List<Object>> expected = table.rows();
            assertThat(files.text()).as(format).hasSize(400).isEqualTo(TextRows.of(expected));
            for (int index = 0; index < types.size(); index++) {
                int column = index;
                assertThat(files.text(ImmutableList.of(files.field("c" + index))))
                        .as("%s %s alone", format, types.get(index))
                        .isEqualTo(TextRows.of(Lists.transform(expected, row -> row.subList(column, column + 1))));
            }
            assertThat(files.text(ImmutableList.of())).hasSize(400);
        }
    }

    @Test
    void testDictionaryEncodedMaps()
    {
        List<List<Object>> rows = IntStream.range(0, 300).mapToObj(index -> row(index % 7 == 0 ? null : ImmutableMap.of("key" + index % 3, row("value" + index % 2)))).toList();
        for (String format : FORMATS) {
            Schema.Builder schema = Schema.newBuilder().column("m", DataTypes.MAP(DataTypes.STRING(), DataTypes.ROW(DataTypes.CHAR(6))));
            assertThat(new FileRows(oracle.createTable(format, schema, "file.format=" + format).insertAll(rows)).text()).as(format).isEqualTo(TextRows.of(rows));
        }
    }

    @Test
    void testEveryCodec()
    {
        Map<String, List<String>> codecs = ImmutableMap.of(
                "parquet", ImmutableList.of("none", "snappy", "gzip", "lz4", "zstd"),
                "orc", ImmutableList.of("none", "zlib", "snappy", "lzo", "lz4", "zstd"),
                "avro", ImmutableList.of("null", "deflate", "snappy", "bzip2", "xz", "zstd"));
        List<List<Object>> rows = IntStream.range(0, 2000).mapToObj(index -> row(index, "value " + index % 700)).toList();
        codecs.forEach((format, names) -> names.forEach(codec -> {
            OracleTable table = oracle.createTable(format + "_" + codec, "k INT, v STRING", "file.format=" + format, "file.compression=" + codec).insertAll(rows);
            assertThat(new FileRows(table).text()).as(table.name()).isEqualTo(TextRows.of(rows));
        }));
    }

    @Test
    void testAvroBlocksWithoutRecords()
            throws IOException
    {
        OracleTable table = oracle.createTable("gaps", "v INT", "file.format=avro", "file.compression=null").insert(row(1), row(2));
        FileRows files = new FileRows(table);
        DataFileMeta file = getOnlyElement(files.files()).meta();
        Path path = table.directory().resolve("bucket-0").resolve(file.fileName());
        byte[] content = Files.readAllBytes(path);
        byte[] marker = Arrays.copyOfRange(content, content.length - 16, content.length);
        int headerEnd = com.google.common.primitives.Bytes.indexOf(content, marker) + marker.length;
        try (OutputStream output = Files.newOutputStream(path)) {
            output.write(content, 0, headerEnd);
            for (int copy = 0; copy < 2; copy++) {
                output.write(new byte[2]);
                output.write(marker);
                output.write(content, headerEnd, content.length - headerEnd);
            }
        }

        long size = Files.size(path);
        LiveFile padded = LiveFile.of(FileRows.withSizes(file, size, 4));
        List<DataField> fields = ImmutableList.of(SystemFields.ROW_POSITION, files.field("v"));
        for (long cut = headerEnd - 20; cut <= size; cut++) {
            List<List<Object>> rows = files.rows(files.onlyBucket(), padded, new FileRead(fields, TupleDomain.all(), 0, cut));
            rows.addAll(files.rows(files.onlyBucket(), padded, new FileRead(fields, TupleDomain.all(), cut, size - cut)));
            assertThat(TextRows.of(rows)).as("cut at %s", cut).containsExactly("0|1", "1|2", "2|1", "3|2");
        }
    }

    @Test
    void testParquetWriterVersion2()
    {
        RandomValues values = new RandomValues(new Random(2));
        List<DataType> types = RandomValues.SCALAR_TYPES;
        Schema.Builder schema = Schema.newBuilder();
        IntStream.range(0, types.size()).forEach(index -> schema.column("c" + index, types.get(index)));
        List<List<Object>> rows = Stream.generate(() -> types.stream().map(values::next).toList()).limit(200).toList();
        OracleTable table = oracle.createTable("v2", schema, "parquet.writer.version=v2", "parquet.enable.dictionary=false").insertAll(rows);
        assertThat(new FileRows(table).text()).isEqualTo(TextRows.of(rows));
    }

    @Test
    void testNamesKeepTheirCase()
    {
        for (String format : FORMATS) {
            Schema.Builder schema = Schema.newBuilder()
                    .column("aB", DataTypes.INT())
                    .column("ab", DataTypes.STRING())
                    .column("AB", DataTypes.ROW(DataTypes.FIELD(10, "X", DataTypes.INT()), DataTypes.FIELD(11, "x", DataTypes.STRING())))
                    .column(format.equals("avro") ? "É" : "É a.b^", DataTypes.INT());
            FileRows files = new FileRows(oracle.createTable(format, schema, "file.format=" + format, "metadata.stats-mode=none").insert(row(1, "one", row(2, "two"), 3)));
            assertThat(files.text()).as(format).containsExactly("1|one|[2,two]|3");
            assertThat(files.rows(ImmutableList.of(files.field("ab")), TupleDomain.withColumnDomains(ImmutableMap.of(files.field("aB").id(), Domain.singleValue(IntegerType.INTEGER, 1L)))))
                    .containsExactly(row("one"));
        }
    }

    @Test
    void testRecordsOfKeyTable()
    {
        for (String format : FORMATS) {
            for (boolean thin : ImmutableList.of(false, true)) {
                Schema.Builder schema = Schema.newBuilder()
                        .column("r", DataTypes.ROW(DataTypes.INT(), DataTypes.STRING()))
                        .column("p", DataTypes.STRING())
                        .column("k", DataTypes.INT());
                OracleTable table = oracle.createTable(format + thin, schema, "file.format=" + format, "primary-key=p,k", "partition=p", "bucket=1", "data-file.thin-mode=" + thin)
                        .write(OracleTable.Change.insert(row(7, "x"), "", 2), OracleTable.Change.delete(null, "", 1));
                FileRows files = new FileRows(table);
                assertThat(files.text(ImmutableList.of(files.field("k"), files.field("p"), files.field("r"), SystemFields.SEQUENCE_NUMBER, SystemFields.VALUE_KIND, SystemFields.ROW_POSITION)))
                        .as(table.name())
                        .containsExactly("1||null|1|3|0", "2||[7,x]|0|0|1");
            }
        }
    }

    @Test
    void testSnapshotOrderingReplacesSequenceNumbers()
    {
        OracleTable table = oracle.createTable("ordered", "k INT, v INT", "primary-key=k", "bucket=1", "write-only=true", "sequence.snapshot-ordering=true")
                .insert(row(1, 1), row(2, 1), row(3, 1))
                .insert(row(2, 2), row(4, 2));
        List<DataField> fields = ImmutableList.of(new FileRows(table).field("k"), SystemFields.SEQUENCE_NUMBER);
        assertThat(new FileRows(table).text(fields)).containsExactly("1|1", "2|1", "2|2", "3|1", "4|2");
        assertThat(new FileRows(table.compact()).text(fields)).containsExactly("1|1", "2|2", "3|1", "4|2");
    }
}
