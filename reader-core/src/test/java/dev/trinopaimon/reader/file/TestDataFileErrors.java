package dev.trinopaimon.reader.file;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.TupleDomain;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_DATA;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_MISSING_FILE;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.reader.file.FileRows.FORMATS;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestDataFileErrors
{
    private final PaimonOracle oracle;

    TestDataFileErrors(@TempDir Path warehouse)
    {
        this.oracle = new PaimonOracle(warehouse);
    }

    @Test
    void testDamagedFiles()
            throws IOException
    {
        for (String format : FORMATS) {
            OracleTable table = oracle.createTable(format, "v STRING", "file.format=" + format).insertAll(IntStream.range(0, 3000).mapToObj(index -> row("value " + index * 7919)).toList());
            FileRows files = new FileRows(table);
            Path path = onlyPath(table);
            String name = path.getFileName().toString();
            byte[] content = Files.readAllBytes(path);

            byte[] damaged = content.clone();
            Arrays.fill(damaged, 4, content.length / 2, (byte) 0xAB);
            Files.write(path, damaged);
            assertFails(files::text, PAIMON_BAD_DATA, "test." + format, name);

            Files.write(path, new byte[content.length]);
            assertFails(files::text, PAIMON_BAD_DATA, "test." + format, name);

            Files.write(path, Arrays.copyOf(content, content.length - 20));
            assertFails(files::text, PAIMON_BAD_DATA, "test." + format, name, "shorter than");

            Files.delete(path);
            assertFails(files::text, PAIMON_MISSING_FILE, "test." + format, name);
            assertThat(files.context().memory().getBytes()).isZero();
        }
    }

    @Test
    void testRowCountDiffersFromManifest()
    {
        for (String format : FORMATS) {
            FileRows files = new FileRows(oracle.createTable(format, "v INT", "file.format=" + format).insert(row(1), row(2)));
            DataFileMeta file = getOnlyElement(files.files()).meta();
            DataFileMeta wrong = FileRows.withSizes(file, file.fileSize(), 3);
            assertFails(
                    () -> files.rows(files.onlyBucket(), LiveFile.of(wrong), FileRead.wholeFile(wrong, files.table().schema().fields(), TupleDomain.all())),
                    PAIMON_BAD_DATA,
                    file.fileName(),
                    "it has 2 rows, but the manifest says 3");
        }
    }

    @Test
    void testFileThatDoesNotFitItsSchema()
            throws IOException
    {
        for (String format : FORMATS) {
            Path foreign = onlyPath(oracle.createTable(format + "_foreign", "a INT, d STRING", "file.format=" + format).insert(row(1, "x")));
            OracleTable table = oracle.createTable(format, "a INT, b INT, c INT NOT NULL, d DOUBLE", "file.format=" + format).insert(row(5, 6, 7, 8.0));
            Files.write(onlyPath(table), Files.readAllBytes(foreign));
            FileRows files = new FileRows(table);
            DataFileMeta file = FileRows.withSizes(getOnlyElement(files.files()).meta(), Files.size(foreign), 1);
            Function<List<String>, List<List<Object>>> read = names -> files.rows(files.onlyBucket(), LiveFile.of(file), FileRead.wholeFile(file, Lists.transform(names, files::field), TupleDomain.all()));

            assertThat(read.apply(ImmutableList.of("b", "a"))).as(format).containsExactly(row(null, 1));
            assertFails(() -> read.apply(ImmutableList.of("c")), PAIMON_BAD_DATA, file.fileName(), "lacks column 'c'");
            assertThatThrownBy(() -> read.apply(ImmutableList.of("d"))).isInstanceOf(TrinoException.class).hasMessageContainingAll("test." + format, file.fileName());
        }
    }

    @Test
    void testUnsupportedFormatAndCodec()
    {
        assertFails(new FileRows(oracle.createTable("text", "v INT", "file.format=csv", "file.compression=none").insert(row(1)))::text, NOT_SUPPORTED, "test.text", "file format 'csv'");
    }

    @Test
    void testNullMapKey()
    {
        for (String format : ImmutableList.of("orc", "avro")) {
            Schema.Builder schema = Schema.newBuilder().column("k", DataTypes.INT()).column("m", DataTypes.ARRAY(DataTypes.MAP(DataTypes.INT(), DataTypes.INT())));
            FileRows files = new FileRows(oracle.createTable(format, schema, "file.format=" + format).insert(row(1, row(Collections.singletonMap(null, 5)))));
            assertFails(files::text, NOT_SUPPORTED, "test." + format, "null key");
            assertThat(files.text(ImmutableList.of(files.field("k")))).containsExactly("1");
        }
    }

    @Test
    void testShreddedMapBlocksNoOtherColumn()
    {
        for (String format : ImmutableList.of("parquet", "orc")) {
            Schema.Builder schema = Schema.newBuilder().column("m", DataTypes.MAP(DataTypes.STRING().notNull(), DataTypes.INT())).column("k", DataTypes.INT());
            FileRows files = new FileRows(oracle.createTable(format, schema, "file.format=" + format, "fields.m.map.storage-layout=shared-shredding").insert(row(ImmutableMap.of("a", 1), 2)));
            assertThat(files.text(ImmutableList.of(files.field("k")))).containsExactly("2");
            assertFails(files::text, NOT_SUPPORTED, "test." + format, "fields.m.map.storage-layout");
        }
    }

    private static Path onlyPath(OracleTable table)
    {
        return table.directory().resolve("bucket-0").resolve(getOnlyElement(new FileRows(table).files()).meta().fileName());
    }

    private static void assertFails(ThrowingCallable read, ErrorCodeSupplier code, String... messageParts)
    {
        assertThatThrownBy(read)
                .hasMessageContainingAll(messageParts)
                .isInstanceOfSatisfying(TrinoException.class, failure -> assertThat(failure.getErrorCode()).as(failure.getMessage()).isEqualTo(code.toErrorCode()));
    }
}
