package dev.trinopaimon.benchmark.kernel;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.storage.LocalStorage;
import dev.trinopaimon.format.store.ManifestCache;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.reader.engine.RecordPage;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.reader.merge.SortedRun;
import io.trino.filesystem.Location;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import static com.google.common.base.Verify.verify;
import static io.trino.spi.type.BigintType.BIGINT;

/**
 * Input records per second through the merger, on decoded pages, beside a binary heap.
 */
@State(Scope.Thread)
@OperationsPerInvocation(MergeBenchmark.RECORDS)
public class MergeBenchmark
{
    static final int RECORDS = 1_000_000;

    private static final DataField VALUE = DataField.of(2, "value", ScalarType.of(ScalarKind.BIGINT));

    @Param
    public KeyType keyType;
    @Param({"5", "50"})
    public int runCount;
    @Param
    public Overlap overlap;

    private List<List<RunPage>> runs;
    private Merger merger;

    @Setup
    public void setUp()
    {
        List<long[]> keys = overlap.keys(runCount, RECORDS);
        runs = IntStream.range(0, runCount).mapToObj(run -> RunPage.of(keyType, run, keys.get(run))).toList();
        merger = new Merger(table().files(), ImmutableList.of(VALUE));
        verify(merger() == binaryHeap(), "The merger and the binary heap disagree");
    }

    @Benchmark
    public long merger()
    {
        long sum = 0;
        try (PageReader reader = merger.liveRows(runs.stream().map(DecodedRun::new).toList(), KeyRange.ALL, TupleDomain.all(), new ReadContext(AggregatedMemoryContext.newSimpleAggregatedMemoryContext(), new ReadMetrics()))) {
            for (Optional<SourcePage> next = reader.nextPage(); next.isPresent(); next = reader.nextPage()) {
                SourcePage page = next.orElseThrow();
                if (page.getPositionCount() > 0) {
                    sum += sum(page.getBlock(0));
                }
            }
        }
        return sum;
    }

    @Benchmark
    public long binaryHeap()
    {
        return BinaryHeapMerge.sumNewest(keyType, runs);
    }

    private static long sum(Block values)
    {
        long sum = 0;
        for (int position = 0; position < values.getPositionCount(); position++) {
            sum += BIGINT.getLong(values, position);
        }
        return sum;
    }

    // The merger takes only the schema from it and opens no file
    private Table table()
    {
        List<DataField> keys = keyType.fields();
        TableSchema schema = new TableSchema(
                TableSchema.CURRENT_VERSION,
                0,
                ImmutableList.<DataField>builder().addAll(keys).add(VALUE).build(),
                VALUE.id(),
                ImmutableList.of(),
                keys.stream().map(DataField::name).toList(),
                ImmutableMap.of("bucket", "1"),
                Optional.empty(),
                0);
        Location location = Location.of("file:///unused");
        TableEnvironment environment = new TableEnvironment(new LocalStorage(ImmutableList.of(location), UnaryOperator.identity()), new ManifestCache(0), ZoneOffset.UTC);
        return new Table(environment, new TableName("bench", "merge"), new TablePaths(location, "main"), schema);
    }

    private record DecodedRun(Iterator<RunPage> pages)
            implements SortedRun
    {
        DecodedRun(List<RunPage> pages)
        {
            this(pages.iterator());
        }

        @Override
        public Optional<RecordPage> nextPage()
        {
            return pages.hasNext() ? Optional.of(pages.next().toRecords()) : Optional.empty();
        }

        @Override
        public void close() {}
    }
}
