package dev.trinopaimon.reader.file;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.SystemFields;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.reader.file.FileRows.FORMATS;
import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * The tables have small row groups, stripes and pages, columns that ascend with the key, and a deletion vector.
 */
final class TestDataFileSkipping
{
    private static final int ROWS = 6000;
    private static final String[] SMALL_UNITS = {
            "file.block-size=200 kb",
            "parquet.page.row.count.limit=150",
            "parquet.page.size=2048",
            "parquet.bloom.filter.enabled#c3=true",
            "parquet.bloom.filter.expected.ndv#c3=2000",
            "parquet.bloom.filter.enabled#c14=true",
            "parquet.bloom.filter.expected.ndv#c14=2000",
            "orc.row.index.stride=1000",
            "orc.stripe.row.count=2500",
            "orc.rows.between.memory.checks=500",
            "orc.bloom.filter.columns=c3,c6,c12",
    };
    private static final Map<String, FileRows> TABLES = new HashMap<>();
    private static final Map<String, List<String>> PAIMON_ROWS = new HashMap<>();

    @BeforeAll
    static void createTables(@TempDir Path warehouse)
    {
        PaimonOracle oracle = new PaimonOracle(warehouse);
        for (String format : FORMATS) {
            OracleTable table = createTable(oracle, format);
            TABLES.put(format, new FileRows(table));
            PAIMON_ROWS.put(format, table.read());
        }
    }

    @Test
    void testDeletionVectors()
    {
        TABLES.forEach((format, files) -> {
            assertThat(largestFile(files).deletions()).as(format).isPresent();
            assertThat(files.text()).as(format).hasSizeLessThan(ROWS).isEqualTo(PAIMON_ROWS.get(format));
            assertThat(files.rows(files.onlyBucket(), largestFile(files), read(files, ImmutableList.of(), TupleDomain.all())))
                    .as("positions in %s", format)
                    .allMatch(row -> row.get(0).equals(row.get(1)));
        });
    }

    @Test
    void testFiltersLoseNoRows()
    {
        Random random = new Random(3);
        for (String format : ImmutableList.of("parquet", "orc")) {
            FileRows files = TABLES.get(format);
            LiveFile file = largestFile(files);
            for (DataField field : files.table().schema().fields()) {
                if (!(field.type() instanceof ScalarType type)) {
                    continue;
                }
                List<DataField> fields = ImmutableList.of(field, files.field("nested"));
                List<List<Object>> all = files.rows(files.onlyBucket(), file, read(files, fields, TupleDomain.all()));
                List<Object> values = all.stream().map(row -> BlockValues.toNative(field.storageType(), row.get(2))).toList();
                Map<Object, String> textByPosition = all.stream().collect(toImmutableMap(List::getFirst, TextRows::format));
                long skippedBefore = files.context().metrics().get(ReadCounter.ROWS_SKIPPED);
                for (Domain domain : domains(field.storageType(), values, random)) {
                    List<List<Object>> found = files.rows(files.onlyBucket(), file, read(files, fields, TupleDomain.withColumnDomains(ImmutableMap.of(field.id(), domain))));
                    Set<Object> positions = found.stream().map(List::getFirst).collect(toImmutableSet());
                    String description = "%s %s in %s".formatted(format, type, domain);
                    assertThat(positions.size()).as(description).isEqualTo(found.size());
                    assertThat(found.stream().filter(row -> !TextRows.format(row).equals(textByPosition.get(row.getFirst())))).as("wrong rows: %s", description).isEmpty();
                    assertThat(IntStream.range(0, all.size()).filter(index -> !positions.contains(all.get(index).getFirst()) && matches(domain, values.get(index))))
                            .as("lost rows: %s", description)
                            .isEmpty();
                }
                assertThat(files.context().metrics().get(ReadCounter.ROWS_SKIPPED) > skippedBefore).as("%s skips by %s", format, type).isEqualTo(hasStatistics(format, type));
            }
        }
    }

    @Test
    void testKeyRangeReadsOnlyItsPages()
    {
        FileRows files = TABLES.get("parquet");
        Domain range = Domain.create(ValueSet.ofRanges(Range.range(BigintType.BIGINT, 3100L, true, 3200L, false)), false);
        TupleDomain<Integer> filter = TupleDomain.withColumnDomains(ImmutableMap.of(files.field("k").id(), range));
        LiveFile file = largestFile(files);
        assertThat(files.rows(files.onlyBucket(), file, read(files, files.table().schema().fields(), filter))).hasSizeBetween(80, 500);
        assertThat(files.rows(files.onlyBucket(), file, FileRead.wholeFile(file.meta(), ImmutableList.of(SystemFields.ROW_POSITION), filter))).hasSizeBetween(80, 500);
    }

    @Test
    void testByteRangesPartitionTheRows()
    {
        TABLES.forEach((format, files) -> {
            LiveFile file = largestFile(files);
            for (boolean positions : ImmutableList.of(true, false)) {
                LiveFile source = positions ? file : LiveFile.of(file.meta());
                List<DataField> fields = positions ? ImmutableList.of(SystemFields.ROW_POSITION, files.field("k")) : ImmutableList.of(files.field("k"));
                long size = file.meta().fileSize();
                long step = size / 7;
                List<List<List<Object>>> parts = LongStream.iterate(0, start -> start < size, start -> start + step)
                        .mapToObj(start -> files.rows(files.onlyBucket(), source, new FileRead(fields, TupleDomain.all(), start, Math.min(step, size - start))))
                        .filter(part -> !part.isEmpty())
                        .toList();
                assertThat(parts.size()).as(format).isGreaterThan(1);
                assertThat(parts.stream().flatMap(List::stream).toList()).as(format).isEqualTo(files.rows(files.onlyBucket(), source, new FileRead(fields, TupleDomain.all(), 0, size)));
            }
        });
    }

    @Test
    void testColumnsLoadedForSomePagesOnly()
    {
        Random random = new Random(4);
        TABLES.forEach((format, files) -> {
            LiveFile file = largestFile(files);
            List<DataField> fields = files.table().schema().fields();
            Map<Object, List<Object>> byPosition = Maps.uniqueIndex(files.rows(files.onlyBucket(), file, read(files, fields, TupleDomain.all())), List::getFirst);
            Domain keys = Domain.multipleValues(BigintType.BIGINT, random.longs(25, 0, ROWS).boxed().toList());
            FileRead read = read(files, fields, TupleDomain.withColumnDomains(ImmutableMap.of(files.field("k").id(), keys)));
            int checked = 0;
            try (PageReader reader = files.open(files.onlyBucket(), file, read)) {
                for (Optional<SourcePage> next = reader.nextPage(); next.isPresent(); next = reader.nextPage()) {
                    SourcePage page = next.orElseThrow();
                    for (int channel = 1; channel < page.getChannelCount(); channel++) {
                        if (page.getPositionCount() > 0 && random.nextInt(3) == 0) {
                            int last = page.getPositionCount() - 1;
                            assertThat(TextRows.formatValue(BlockValues.toJava(read.fields().get(channel).storageType(), page.getBlock(channel), last)))
                                    .as("%s %s", format, read.fields().get(channel))
                                    .isEqualTo(TextRows.formatValue(byPosition.get(BigintType.BIGINT.getLong(page.getBlock(0), last)).get(channel)));
                            checked++;
                        }
                    }
                }
            }
            assertThat(checked).isPositive();
        });
    }

    @Test
    void testNegativeZeroMatchesZero(@TempDir Path warehouse)
    {
        PaimonOracle oracle = new PaimonOracle(warehouse);
        for (String format : ImmutableList.of("parquet", "orc")) {
            OracleTable table = oracle.createTable(format, "f FLOAT, d DOUBLE", "file.format=" + format, "parquet.bloom.filter.enabled=true", "parquet.enable.dictionary=false", "orc.bloom.filter.columns=f,d")
                    .insert(row(-0.0f, -0.0))
                    .insert(row(Float.NaN, Double.NaN), row(-1.0f, -1.0), row(-0.0f, -0.0));
            FileRows files = new FileRows(table);
            TupleDomain<Integer> zeros = TupleDomain.withColumnDomains(ImmutableMap.of(0, Domain.singleValue(RealType.REAL, 0L), 1, Domain.singleValue(DoubleType.DOUBLE, 0.0)));
            assertThat(TextRows.of(files.rows(files.table().schema().fields(), zeros))).as(format).filteredOn("-0.0|-0.0"::equals).hasSize(2);
        }
    }

    private static boolean hasStatistics(String format, ScalarType type)
    {
        if (format.equals("orc")) {
            return type.kind() != ScalarKind.CHAR;
        }
        return (type.kind() != ScalarKind.TIMESTAMP && type.kind() != ScalarKind.TIMESTAMP_LTZ) || type.precision() <= 6;
    }

    private static List<Domain> domains(Type type, List<Object> values, Random random)
    {
        List<Object> bounds = values.stream().filter(value -> value != null && !TypeUtils.isFloatingPointNaN(type, value)).toList();
        Supplier<Object> bound = () -> bounds.get(random.nextInt(bounds.size()));
        return ImmutableList.of(
                Domain.onlyNull(type),
                Domain.notNull(type),
                Domain.singleValue(type, bounds.getLast()),
                Domain.multipleValues(type, ImmutableList.of(bounds.getFirst(), bound.get(), bound.get()), true),
                Domain.create(ValueSet.ofRanges(Range.greaterThanOrEqual(type, bound.get())), false),
                Domain.create(ValueSet.ofRanges(Range.lessThanOrEqual(type, bound.get())), false));
    }

    private static boolean matches(Domain domain, Object value)
    {
        if (value != null && TypeUtils.isFloatingPointNaN(domain.getType(), value)) {
            return domain.getValues().isAll();
        }
        return domain.includesNullableValue(value);
    }

    private static FileRead read(FileRows files, List<DataField> fields, TupleDomain<Integer> filter)
    {
        return FileRead.wholeFile(largestFile(files).meta(), ImmutableList.<DataField>builder().add(SystemFields.ROW_POSITION, files.field("k")).addAll(fields).build(), filter);
    }

    private static LiveFile largestFile(FileRows files)
    {
        return Collections.max(files.files(), comparingLong(file -> file.meta().rowCount()));
    }

    private static OracleTable createTable(PaimonOracle oracle, String format)
    {
        Random random = new Random(5);
        RandomValues values = new RandomValues(random);
        List<DataType> types = RandomValues.SCALAR_TYPES.stream().filter(type -> TestDataFileTypes.canStore(format, type)).toList();
        DataType nested = DataTypes.ARRAY(DataTypes.INT());
        Schema.Builder schema = Schema.newBuilder().column("k", DataTypes.BIGINT()).column("nested", nested).column("long_text", DataTypes.STRING()).primaryKey("k");
        List<List<Object>> columns = new ArrayList<>();
        for (DataType type : types) {
            schema.column("c" + columns.size(), type);
            // The first fifth is null, and so are a few of the others
            columns.add(Stream.concat(
                            Collections.nCopies(ROWS / 5, null).stream(),
                            Stream.generate(() -> values.nextNonNull(type)).limit(ROWS - ROWS / 5).sorted(TestDataFileSkipping::compare).map(value -> random.nextInt(500) == 0 ? null : value))
                    .toList());
        }
        // Longer than the bounds that page indexes keep
        String prefix = "é".repeat(31);
        List<List<Object>> rows = IntStream.range(0, ROWS)
                .mapToObj(key -> Stream.concat(Stream.of((long) key, values.next(nested), prefix + "%05d".formatted(key)), columns.stream().map(column -> column.get(key))).toList())
                .toList();
        schema.option("file.format", format).option("bucket", "1").option("deletion-vectors.enabled", "true").option("deletion-vectors.bitmap64", String.valueOf(format.equals("orc")));
        return oracle.createTable(format, schema, SMALL_UNITS)
                .insertAll(rows)
                .write(IntStream.range(0, ROWS)
                        .filter(key -> key == 0 || key == ROWS - 1 || (key >= 2000 && key < 2200) || random.nextInt(40) == 0)
                        .mapToObj(key -> new OracleTable.Change(org.apache.paimon.types.RowKind.DELETE, rows.get(key)))
                        .toList());
    }

    @SuppressWarnings("unchecked")
    private static int compare(Object left, Object right)
    {
        return left instanceof byte[] bytes ? Arrays.compareUnsigned(bytes, (byte[]) right) : ((Comparable<Object>) left).compareTo(right);
    }
}
