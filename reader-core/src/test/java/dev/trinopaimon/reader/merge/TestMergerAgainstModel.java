package dev.trinopaimon.reader.merge;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.trinopaimon.files.blocks.LazyPage;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.reader.engine.RecordPage;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;
import org.apache.paimon.codegen.CodeGenUtils;
import org.apache.paimon.codegen.RecordComparator;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Holds the merger to a sorted map: the loser tree through sorted records, and the cascade through live rows. The
 * pages here refuse to load once their run has moved on, as those of files do.
 */
final class TestMergerAgainstModel
{
    @TempDir
    private Path warehouse;

    private enum Engine
    {
        NEWEST("merge-engine=deduplicate"),
        NEWEST_ADDITION("ignore-delete=true"),
        GREATEST("sequence.field=v"),
        SUM("merge-engine=aggregation", "fields.v.aggregate-function=sum");

        @SuppressWarnings("ImmutableEnumChecker")
        private final String[] options;

        Engine(String... options)
        {
            this.options = options;
        }
    }

    private record Version(List<Object> key, long value, long sequence, byte kind)
    {
        List<Object> toRow()
        {
            List<Object> row = new ArrayList<>(key);
            Collections.addAll(row, value, sequence, kind);
            return row;
        }
    }

    @Test
    void testRandomRuns()
    {
        for (int seed = 0; seed < 400; seed++) {
            new Round(seed, false).check();
        }
    }

    @Test
    void testKeysWithACommonBeginning()
    {
        for (int seed = 400; seed < 430; seed++) {
            new Round(seed, true).check();
        }
    }

    private final class Round
    {
        private final int seed;
        private final Random random;
        private final Engine engine;
        private final Table table;
        private final Merger merger;
        private final List<Type> types;
        private final List<List<Object>> keys;
        private final List<List<Version>> runs = new ArrayList<>();

        Round(int seed, boolean commonBeginning)
        {
            this.seed = seed;
            this.random = new Random(seed);
            this.engine = Engine.values()[random.nextInt(1 << 20) % Engine.values().length];
            List<DataType> candidates = commonBeginning ? ImmutableList.of(DataTypes.STRING(), DataTypes.STRING(), DataTypes.BIGINT()) : RandomValues.SCALAR_TYPES;
            RowType keyType = RowType.of(IntStream.rangeClosed(0, random.nextInt(3))
                    .mapToObj(column -> candidates.get(column == 0 ? seed % candidates.size() : random.nextInt(candidates.size())).notNull())
                    .toArray(DataType[]::new));
            Schema.Builder schema = Schema.newBuilder().primaryKey(keyType.getFieldNames()).option("bucket", "1");
            keyType.getFields().forEach(field -> schema.column(field.name(), field.type()));
            this.table = new PaimonOracle(warehouse).createTable("t" + seed, schema.column("v", DataTypes.BIGINT()), engine.options).open();
            this.merger = new Merger(table.files(), table.schema().fields());
            this.types = StorageTypes.of(merger.layout().channels());

            RecordComparator order = CodeGenUtils.newRecordComparator(keyType.getFieldTypes());
            Set<List<Object>> sortedKeys = new TreeSet<>(comparing(key -> PaimonValues.toPaimonRow(keyType, key), order));
            RandomValues values = new RandomValues(random);
            IntStream.rangeClosed(0, random.nextInt(commonBeginning ? 2000 : 150)).forEach(_ -> sortedKeys.add(commonBeginning ? similarKey(keyType) : values.nextRow(keyType)));
            this.keys = ImmutableList.copyOf(sortedKeys);

            int runCount = 1 + random.nextInt(random.nextBoolean() ? 6 : 40);
            boolean interleavedSequences = random.nextBoolean();
            for (int run = 0; run < runCount; run++) {
                double density = random.nextInt(5) == 0 ? 0 : Math.pow(random.nextDouble(), 3) * 1.2;
                double deletes = random.nextBoolean() ? 0 : 0.3;
                List<Version> versions = new ArrayList<>();
                for (List<Object> key : keys) {
                    if (random.nextDouble() < density) {
                        long sequence = interleavedSequences ? random.nextInt(1000) * 64L + run : run * 1000L + random.nextInt(1000);
                        versions.add(new Version(key, random.nextInt(20), sequence, (byte) (random.nextInt(2) * 2 + (random.nextDouble() < deletes ? 1 : 0))));
                    }
                }
                runs.add(versions);
            }
            Collections.shuffle(runs, random);
        }

        void check()
        {
            List<Version> expected = model();
            List<Version> live = expected.stream().filter(version -> !RowKind.isRetraction(version.kind())).toList();
            ReadContext context = new ReadContext(AggregatedMemoryContext.newSimpleAggregatedMemoryContext(), new ReadMetrics());
            assertThat(read(merger.liveRows(openRuns(), KeyRange.ALL, TupleDomain.all(), context))).as("rows of seed %s", seed).containsExactlyInAnyOrderElementsOf(formatRows(live));
            int recordCount = runs.stream().mapToInt(List::size).sum();
            long keyCount = runs.stream().flatMap(List::stream).map(Version::key).collect(toCollection(Sets::newIdentityHashSet)).size();
            assertThat(context.metrics().get(ReadCounter.ROWS_SUPERSEDED)).as("superseded records of seed %s", seed).isEqualTo(recordCount - keyCount);
            assertThat(sortedRecords(KeyRange.ALL, false)).as("records of seed %s", seed).isEqualTo(format(expected));
            assertThat(sortedRecords(KeyRange.ALL, true)).as("additions of seed %s", seed).isEqualTo(format(live));

            RowCodec bounds = KeyRange.boundCodec(table.semantics());
            Optional<BinaryRow> cut = Optional.of(bounds.encode(ImmutableList.of(Optional.of(randomLeadingValue()))));
            assertThat(Iterables.concat(sortedRecords(new KeyRange(Optional.empty(), cut), false), sortedRecords(new KeyRange(cut, Optional.empty()), false)))
                    .as("key ranges of seed %s", seed)
                    .containsExactlyElementsOf(format(expected));

            checkKeyFilter(live, cut);

            List<Version> buffer = new ArrayList<>(runs.stream().flatMap(List::stream).toList());
            Collections.shuffle(buffer, random);
            assertThat(read(merger.sortAndMerge(toPage(buffer)))).as("buffer of seed %s", seed).isEqualTo(format(expected));
        }

        /**
         * The runs here ignore filters, so whatever is left out was left out by the merger.
         */
        private void checkKeyFilter(List<Version> live, Optional<BinaryRow> cut)
        {
            Type type = types.getFirst();
            if (type instanceof RealType || type instanceof DoubleType) {
                return;
            }
            Range above = List.of(Range.all(type), Range.greaterThan(type, randomLeadingValue()), Range.greaterThanOrEqual(type, randomLeadingValue())).get(random.nextInt(3));
            Range below = List.of(Range.all(type), Range.lessThan(type, randomLeadingValue()), Range.lessThanOrEqual(type, randomLeadingValue())).get(random.nextInt(3));
            Domain domain = Domain.create(ValueSet.ofRanges(above.intersect(below).orElse(above)), false);
            TupleDomain<Integer> filter = TupleDomain.withColumnDomains(ImmutableMap.of(table.schema().keyFields().getFirst().id(), domain));
            List<Version> matching = live.stream().filter(version -> domain.includesNullableValue(BlockValues.toNative(type, version.key().getFirst()))).toList();
            assertThat(Stream.of(new KeyRange(Optional.empty(), cut), new KeyRange(cut, Optional.empty()))
                    .flatMap(range -> read(merger.liveRows(openRuns(), range, filter, new ReadContext(AggregatedMemoryContext.newSimpleAggregatedMemoryContext(), new ReadMetrics()))).stream()))
                    .as("filtered rows of seed %s", seed)
                    .containsExactlyInAnyOrderElementsOf(formatRows(matching));
        }

        /**
 * Leading columns have few values. Strings agree up to some length, where some end, and differ in zeros and high bytes after it.
 */
        private List<Object> similarKey(RowType keyType)
        {
            List<Object> key = new ArrayList<>();
            for (DataType type : keyType.getFieldTypes()) {
                int variety = key.size() == keyType.getFieldCount() - 1 ? 12 : seed % 3;
                String ending = random.ints(random.nextInt(variety + 1), 0, 3).mapToObj(ImmutableList.of("\0", "a", "é")::get).collect(Collectors.joining());
                key.add(type.equals(DataTypes.BIGINT().notNull()) ? (Object) (random.nextLong(1L << variety) - 1) : "tenant/".repeat(seed % 5) + ending);
            }
            return key;
        }

        private Object randomLeadingValue()
        {
            return BlockValues.toNative(types.getFirst(), keys.get(random.nextInt(keys.size())).getFirst());
        }

        private List<Version> model()
        {
            Comparator<Version> bySequence = comparingLong(Version::sequence);
            Comparator<Version> age = engine == Engine.GREATEST ? comparingLong(Version::value).thenComparing(bySequence) : bySequence;
            Map<List<Object>, List<Version>> byKey = new IdentityHashMap<>();
            runs.stream().flatMap(List::stream).sorted(age).forEach(version -> byKey.computeIfAbsent(version.key(), _ -> new ArrayList<>()).add(version));
            return keys.stream().filter(byKey::containsKey).map(byKey::get).flatMap(versions -> {
                Version newest = versions.getLast();
                if (engine == Engine.NEWEST_ADDITION && versions.size() > 1) {
                    return versions.reversed().stream().filter(version -> !RowKind.isRetraction(version.kind())).limit(1);
                }
                if (engine != Engine.SUM || versions.size() == 1) {
                    return Stream.of(newest);
                }
                long sum = versions.stream().mapToLong(version -> RowKind.isRetraction(version.kind()) ? -version.value() : version.value()).sum();
                return Stream.of(new Version(newest.key(), sum, newest.sequence(), RowKind.INSERT));
            }).toList();
        }

        private List<String> sortedRecords(KeyRange range, boolean dropRetractions)
        {
            return read(merger.merge(openRuns(), range, new SortedRecordsOutput(merger.layout(), dropRetractions), new ReadContext(AggregatedMemoryContext.newSimpleAggregatedMemoryContext(), new ReadMetrics())));
        }

        private List<String> read(PageReader reader)
        {
            List<String> rows = new ArrayList<>();
            try (reader) {
                for (Optional<SourcePage> next = reader.nextPage(); next.isPresent(); next = reader.nextPage()) {
                    Page page = next.orElseThrow().getPage();
                    BlockValues.toRows(types.subList(0, page.getChannelCount()), page).forEach(row -> rows.add(TextRows.format(row)));
                }
            }
            return rows;
        }

        private List<SortedRun> openRuns()
        {
            return runs.stream().<SortedRun>map(PagedRun::new).toList();
        }

        private Page toPage(List<Version> versions)
        {
            return BlockValues.toPage(types, Lists.transform(versions, Version::toRow));
        }

        private List<String> formatRows(List<Version> versions)
        {
            return TextRows.of(versions.stream().map(version -> version.toRow().subList(0, types.size() - 2)).toList());
        }

        private static List<String> format(List<Version> versions)
        {
            return versions.stream().map(version -> TextRows.format(version.toRow())).toList();
        }

        private final class PagedRun
                implements SortedRun
        {
            private final List<Version> versions;
            private final RecordPage.Origin origin;
            private final int maxPageSize = 1 << random.nextInt(keys.size() > 150 ? 12 : 8);
            private int next;
            private int pageNumber;

            PagedRun(List<Version> versions)
            {
                LongSummaryStatistics sequences = versions.stream().mapToLong(Version::sequence).summaryStatistics();
                this.versions = versions;
                this.origin = new RecordPage.Origin(Optional.empty(), 0, sequences.getMin(), sequences.getMax(), versions.stream().anyMatch(version -> RowKind.isRetraction(version.kind())));
            }

            @Override
            public Optional<RecordPage> nextPage()
            {
                int number = ++pageNumber;
                if (next == versions.size()) {
                    return Optional.empty();
                }
                int size = Math.min(versions.size() - next, random.nextInt(maxPageSize + 1));
                Page page = toPage(versions.subList(next, next + size));
                next += size;
                return Optional.of(new RecordPage(new LazyPage(size, types.size(), channel -> {
                    checkState(number == pageNumber, "The run has moved on");
                    Block block = page.getBlock(channel);
                    return number % 2 == 0 ? block : block.getPositions(IntStream.range(0, size).toArray(), 0, size);
                }), origin));
            }

            @Override
            public void close()
            {
                pageNumber++;
            }
        }
    }
}
