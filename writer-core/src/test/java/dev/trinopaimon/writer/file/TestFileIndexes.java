package dev.trinopaimon.writer.file;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.index.file.FileIndexFilter;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.writer.file.WrittenFiles.BUCKET;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TinyintType.TINYINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestFileIndexes
{
    private final PaimonOracle oracle;

    TestFileIndexes(@TempDir Path warehouse)
    {
        this.oracle = new PaimonOracle(warehouse);
    }

    @Test
    void testBloomFilters()
    {
        assertAgreesWithPaimon("bloom-filter", EnumSet.of(DataTypeRoot.BOOLEAN, DataTypeRoot.DECIMAL), "items=100", "fpp=0.00001");
    }

    @Test
    void testBitmaps()
    {
        Set<DataTypeRoot> unsupported = EnumSet.of(DataTypeRoot.DECIMAL, DataTypeRoot.BINARY, DataTypeRoot.VARBINARY);
        assertAgreesWithPaimon("bitmap", unsupported, "index-block-size=128 b");
        assertAgreesWithPaimon("bitmap", unsupported, "version=1");
    }

    @Test
    void testBitmapServesRangesAndNulls()
    {
        OracleTable table = oracle.createTable("ranges", "a INT, b INT, d DOUBLE", "file-index.bitmap.columns=a,b,d", "file-index.bitmap.a.index-block-size=40 b", "file-index.in-manifest-threshold=1 mb")
                .insertAll(IntStream.range(0, 20).mapToObj(index -> row(index * 10, null, index == 0 ? Double.NaN : -0.0)).toList());
        assertThat(mayMatch(table, 0, Domain.create(ValueSet.ofRanges(Range.range(INTEGER, 50L, false, 60L, false), Range.greaterThan(INTEGER, 190L)), true))).isFalse();
        assertThat(mayMatch(table, 0, Domain.create(ValueSet.ofRanges(Range.range(INTEGER, 51L, true, 60L, true)), false))).isTrue();
        assertThat(mayMatch(table, 0, Domain.notNull(INTEGER))).isTrue();
        assertThat(mayMatch(table, 1, Domain.notNull(INTEGER))).isFalse();
        assertThat(mayMatch(table, 1, Domain.onlyNull(INTEGER))).isTrue();
        assertThat(mayMatch(table, 2, Domain.singleValue(DOUBLE, 0.0))).isTrue();
        assertThat(mayMatch(table, 2, Domain.singleValue(DOUBLE, 1.0))).isFalse();
    }

    @Test
    void testRenamedAndRetypedColumns()
    {
        OracleTable table = oracle.createTable("evolved", "a INT, b INT, c INT", "file-index.bloom-filter.columns=a,b,c", "file-index.bloom-filter.a.items=10")
                .insert(row(1, 2, 257));
        Table original = table.open();
        DataFileMeta file = getOnlyElement(WrittenFiles.liveFiles(table));
        table.alter(SchemaChange.removeOption("file-index.bloom-filter.a.items"), SchemaChange.removeOption("file-index.bloom-filter.columns"))
                .alter(SchemaChange.renameColumn("a", "x"), SchemaChange.renameColumn("b", "a"))
                .alter(SchemaChange.updateColumnType("a", DataTypes.BIGINT()), SchemaChange.updateColumnType("c", DataTypes.TINYINT()), SchemaChange.addColumn("b", DataTypes.INT()));
        assertThat(table.rows()).containsExactly(row(1, 2L, (byte) 1, null));
        assertThat(mayMatch(table, 0, Domain.singleValue(INTEGER, 1L))).isTrue();
        assertThat(mayMatch(table, 0, Domain.singleValue(INTEGER, 2L))).isFalse();
        assertThat(mayMatch(table, 1, Domain.singleValue(BIGINT, 2L))).isTrue();
        assertThat(mayMatch(table, 1, Domain.singleValue(BIGINT, 1L))).isFalse();
        assertThat(mayMatch(table, 2, Domain.singleValue(TINYINT, 1L))).isTrue();
        assertThat(mayMatch(table, 3, Domain.onlyNull(INTEGER))).isTrue();
        assertThat(FileIndexFilter.mayMatchEmbedded(original.files(), BUCKET, file, filter(0, Domain.singleValue(INTEGER, 2L)))).isTrue();
    }

    @Test
    void testRangeBitmaps()
    {
        assertAgreesWithPaimon("range-bitmap", EnumSet.of(DataTypeRoot.DECIMAL, DataTypeRoot.BINARY, DataTypeRoot.VARBINARY, DataTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE, DataTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE), "chunk-size=64 b");
    }

    @Test
    void testRangesFindTheirRows()
    {
        Random random = new Random(15);
        for (String index : ImmutableList.of("range-bitmap", "bsi")) {
            OracleTable table = oracle.createTable(index.replace('-', '_'), "a BIGINT, d DECIMAL(10, 2), t TIMESTAMP(6)", "file-index.%s.columns=a,d,t".formatted(index));
            List<Optional<Long>> numbers = Stream.generate(() -> Optional.of(random.nextLong(-300, 300)).filter(number -> number % 7 != 0)).limit(500).toList();
            List<List<Object>> rows = numbers.stream()
                    .map(value -> value.map(number -> row(number, BigDecimal.valueOf(number, 2), LocalDate.EPOCH.atStartOfDay().plusNanos(number * 1000))).orElseGet(() -> row(null, null, null)))
                    .toList();
            List<DataFileMeta> files = new ArrayList<>(WrittenFiles.liveFiles(table.insertAll(rows)));
            if (index.equals("range-bitmap")) {
                files.addAll(WrittenFiles.append(table, rows));
            }
            Table opened = table.open();
            for (int round = 0; round < 60; round++) {
                Type type = opened.schema().fields().get(round % 3).storageType();
                long low = random.nextLong(-320, 320);
                Domain domain = Domain.create(ValueSet.ofRanges(Range.range(type, low, random.nextBoolean(), low + random.nextLong(1, 100), random.nextBoolean())), random.nextBoolean());
                int[] expected = IntStream.range(0, numbers.size()).filter(position -> domain.includesNullableValue(numbers.get(position).orElse(null))).toArray();
                for (DataFileMeta file : files) {
                    assertThat(FileIndexFilter.candidates(opened.files(), BUCKET, file, filter(round % 3, domain)).orElseThrow().stream().toArray()).as("%s %s", index, domain).isEqualTo(expected);
                }
            }
            Predicate between = new PredicateBuilder(table.paimon().rowType()).between(0, -50L, 70L);
            assertThat(OracleTable.rows(table.paimon().newReadBuilder().withFilter(between)))
                    .hasSize(files.size() * (int) numbers.stream().flatMap(Optional::stream).filter(number -> number >= -50 && number <= 70).count());
        }
    }

    @Test
    void testDisabledReadsPruneNothing()
    {
        OracleTable disabled = oracle.createTable("disabled", "a INT", "file-index.bitmap.columns=a", "file-index.read.enabled=false").insert(row(1));
        assertThat(mayMatch(disabled, 0, Domain.singleValue(INTEGER, 2L))).isTrue();
    }

    @Test
    void testEveryFlippedBitOfOurIndexIsNoticedOrHarmless()
            throws IOException
    {
        OracleTable table = oracle.createTable("flipped", "a INT", "file-index.bitmap.columns=a", "file-index.range-bitmap.columns=a", "file-index.in-manifest-threshold=1 b");
        DataFileMeta file = getOnlyElement(WrittenFiles.append(table, ImmutableList.of(row(1), row(5), row(1))));
        TableFiles files = table.open().files();
        Path index = table.directory().resolve("bucket-0").resolve(getOnlyElement(file.extraFiles()));
        byte[] valid = Files.readAllBytes(index);
        int refused = 0;
        for (int bit = 0; bit < valid.length * Byte.SIZE; bit++) {
            byte[] flipped = valid.clone();
            flipped[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
            Files.write(index, flipped);
            try {
                assertThat(FileIndexFilter.candidates(files, BUCKET, file, filter(0, Domain.singleValue(INTEGER, 5L)))).as("bit %s", bit).matches(rows -> rows.isEmpty() || rows.orElseThrow().get(1));
            }
            catch (TrinoException _) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(valid.length * 6);
    }

    @Test
    void testEmbeddedIndexOfMapKeyEqualsPaimons()
    {
        Schema.Builder schema = Schema.newBuilder().column("m", DataTypes.MAP(DataTypes.STRING(), DataTypes.INT()));
        OracleTable table = oracle.createTable("map_key", schema, "file-index.bitmap.columns=m[x]");
        List<List<Object>> rows = ImmutableList.of(row(ImmutableMap.of("y", 1, "x", 2)), row((Object) null), row(ImmutableMap.of("y", 3)), row(ImmutableMap.of()));
        DataFileMeta theirs = getOnlyElement(WrittenFiles.liveFiles(table.insertAll(rows)));
        DataFileMeta ours = getOnlyElement(WrittenFiles.append(table, rows));
        assertThat(ours.extraFiles()).isEmpty();
        // The headers differ by our checksums. The size of a header stands after its magic number and version.
        byte[] expected = theirs.embeddedIndex().orElseThrow().toArray();
        assertThat(ours.embeddedIndex().orElseThrow().toArray()).endsWith(Arrays.copyOfRange(expected, ByteBuffer.wrap(expected).getInt(Long.BYTES + Integer.BYTES), expected.length));
    }

    @Test
    void testDamagedIndexNamesTheFile()
            throws IOException
    {
        OracleTable table = oracle.createTable("damaged", "a INT", "file-index.bloom-filter.columns=a").insert(row(1));
        Path index = table.directory().resolve("bucket-0").resolve(getOnlyElement(getOnlyElement(WrittenFiles.liveFiles(table)).extraFiles()));
        Files.write(index, Arrays.copyOf(Files.readAllBytes(index), 1000));
        assertThatThrownBy(() -> mayMatch(table, 0, Domain.singleValue(INTEGER, 1L))).hasMessageContaining(index + " is unreadable: it is cut short");
    }

    /**
     * Both sides write the same rows. Each must find every value in the other's index, and rule out absent ones.
     */
    private void assertAgreesWithPaimon(String indexType, Set<DataTypeRoot> unsupported, String... settings)
    {
        List<DataType> types = RandomValues.SCALAR_TYPES.stream().filter(type -> !unsupported.contains(type.getTypeRoot())).toList();
        List<String> names = IntStream.range(0, types.size()).mapToObj(column -> "c" + column).toList();
        // No statistics, so that only the index can skip anything
        List<String> options = Lists.newArrayList("metadata.stats-mode=none", "file-index.%s.columns=%s".formatted(indexType, String.join(",", names)));
        Schema.Builder schema = Schema.newBuilder();
        for (int column = 0; column < types.size(); column++) {
            schema.column(names.get(column), types.get(column));
            for (String setting : settings) {
                options.add("file-index.%s.%s.%s".formatted(indexType, names.get(column), setting));
            }
        }
        options.add("file-index.in-manifest-threshold=1 mb");
        String name = indexType + String.join("", settings).replaceAll("\\W", "");
        OracleTable ours = oracle.createTable(name + "_ours", schema, options.toArray(String[]::new));
        options.add("file-index.in-manifest-threshold=1 b");
        OracleTable theirs = oracle.createTable(name + "_theirs", schema, options.toArray(String[]::new));

        RandomValues values = new RandomValues(new Random(6));
        List<List<Object>> rows = IntStream.range(0, 30).mapToObj(_ -> values.nextRow(ours.paimon().rowType())).toList();
        rows = Stream.concat(rows.stream(), rows.stream().limit(10)).toList();
        DataFileMeta ourFile = getOnlyElement(WrittenFiles.append(ours, rows));
        DataFileMeta theirFile = getOnlyElement(WrittenFiles.liveFiles(theirs.insertAll(rows)));
        Table table = theirs.open();
        org.apache.paimon.types.RowType rowType = ours.paimon().rowType();

        for (int column = 0; column < types.size(); column++) {
            int channel = column;
            DataType paimonType = types.get(column);
            Type type = table.schema().fields().get(column).storageType();
            List<Object> stored = rows.stream().map(row -> row.get(channel)).filter(Objects::nonNull).toList();
            boolean paimonIgnoresIndex = indexType.equals("bitmap") && paimonType.toString().startsWith("TIMESTAMP(9)");
            int ruledOut = 0;
            for (Object value : Stream.concat(stored.stream(), Stream.generate(() -> values.nextNonNull(paimonType)).limit(20)).toList()) {
                boolean present = stored.stream().anyMatch(candidate -> Objects.deepEquals(candidate, value));
                Predicate predicate = new PredicateBuilder(rowType).equal(column, PaimonValues.toPaimon(paimonType, value));
                assertThat(paimonMayMatch(ourFile, rowType, predicate)).as("Paimon on %s %s", paimonType, predicate).isEqualTo(present || paimonIgnoresIndex);
                if (!(value instanceof Number number && (Double.isNaN(number.doubleValue()) || number.doubleValue() == 0))) {
                    TupleDomain<Integer> filter = filter(column, Domain.singleValue(type, BlockValues.toNative(type, value)));
                    boolean expected = present || paimonType.is(DataTypeRoot.CHAR);
                    assertThat(FileIndexFilter.mayMatch(table.files(), BUCKET, theirFile, filter)).as("%s", filter).isEqualTo(expected);
                    assertThat(FileIndexFilter.mayMatchEmbedded(table.files(), BUCKET, ourFile, filter)).as("%s", filter).isEqualTo(expected);
                }
                ruledOut += present ? 0 : 1;
            }
            assertThat(ruledOut > 0 || paimonType.is(DataTypeRoot.BOOLEAN)).isTrue();

            // Paimon takes the rows to read from a bitmap
            Predicate predicate = new PredicateBuilder(rowType).equal(column, PaimonValues.toPaimon(paimonType, stored.getFirst()));
            assertThat(TextRows.of(OracleTable.rows(ours.paimon().newReadBuilder().withFilter(predicate))))
                    .isEqualTo(TextRows.of(OracleTable.rows(theirs.paimon().newReadBuilder().withFilter(predicate))));
        }
    }

    private static boolean paimonMayMatch(DataFileMeta file, org.apache.paimon.types.RowType rowType, Predicate predicate)
    {
        try (org.apache.paimon.fileindex.FileIndexPredicate index = new org.apache.paimon.fileindex.FileIndexPredicate(file.embeddedIndex().orElseThrow().toArray(), rowType)) {
            return index.evaluate(predicate).remain();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean mayMatch(OracleTable table, int fieldId, Domain domain)
    {
        return FileIndexFilter.mayMatch(table.open().files(), BUCKET, getOnlyElement(WrittenFiles.liveFiles(table)), filter(fieldId, domain));
    }

    private static TupleDomain<Integer> filter(int fieldId, Domain domain)
    {
        return TupleDomain.withColumnDomains(ImmutableMap.of(fieldId, domain));
    }
}
