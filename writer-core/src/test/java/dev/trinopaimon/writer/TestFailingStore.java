package dev.trinopaimon.writer;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterators;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.FileCache;
import dev.trinopaimon.files.io.FileTails;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.Analysis;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.View;
import dev.trinopaimon.format.store.AnalysisStore;
import dev.trinopaimon.format.store.ConsumerStore;
import dev.trinopaimon.format.store.FileViewStore;
import dev.trinopaimon.format.store.SchemaStore;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.reader.scan.RowRequest;
import dev.trinopaimon.reader.scan.ScanFilter;
import dev.trinopaimon.reader.scan.TableScan;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import dev.trinopaimon.writer.testing.PendingWrite;
import dev.trinopaimon.writer.testing.WatchedStorage;
import io.trino.filesystem.Location;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_FILESYSTEM_ERROR;
import static dev.trinopaimon.format.testing.TextRows.row;
import static io.trino.spi.type.BigintType.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

/**
 * Fails each request that reading a kind of file makes, down to the reads and the close of its stream, in each way that stores fail.
 */
final class TestFailingStore
{
    private static final List<Supplier<Exception>> FAILURES = ImmutableList.of(
            () -> new IOException("Failed to open S3 file", new SocketTimeoutException("injected")),
            () -> new EOFException("injected end of a connection"),
            () -> new IOException("Login failure", new FileNotFoundException("injected keytab")),
            () -> new UncheckedIOException(new NoSuchFileException("injected token file")),
            () -> new IllegalArgumentException("injected failure of a client library"));

    private final PaimonOracle oracle;

    TestFailingStore(@TempDir Path warehouse)
    {
        this.oracle = new PaimonOracle(warehouse);
    }

    @Test
    void testMetadataFiles()
            throws Exception
    {
        OracleTable table = oracle.createTable("t", "k INT, v INT", "primary-key=k", "bucket=1", "deletion-vectors.enabled=true");
        table.insertAll(IntStream.range(0, 2000).mapToObj(key -> row(key, key * 7919)).toList()).insert(row(1, 1));
        table.paimon().createTag("first");
        table.paimon().consumerManager().resetConsumer("job", new org.apache.paimon.consumer.Consumer(1));
        Table opened = table.open();
        Snapshot snapshot = opened.snapshots().latest().orElseThrow();
        String statistics = new AnalysisStore(opened.location()).write(new Analysis(1, 0, OptionalLong.of(3), OptionalLong.empty(), ImmutableList.of()));

        sweep(table, "schema-0", faulty -> new SchemaStore(faulty.name(), faulty.location().storage(), faulty.paths()).read(0));
        sweep(table, "snapshot-1", faulty -> faulty.snapshots().find(1));
        sweep(table, "tag-first", faulty -> new TagStore(faulty.files()).find("first"));
        sweep(table, "consumer-job", faulty -> new ConsumerStore(faulty.location()).nextSnapshots());
        sweep(table, "stat-.*", faulty -> new AnalysisStore(faulty.location()).read(statistics));
        sweep(table, "manifest-list-.*", faulty -> faulty.manifests().dataManifests(snapshot));
        sweep(table, "manifest-[0-9a-f].*", faulty -> SnapshotFiles.liveEntries(faulty, snapshot, _ -> true));
        sweep(table, "index-manifest-.*", faulty -> faulty.manifests().readIndexEntries(snapshot));
        sweep(table, "index-[0-9a-f].*", faulty -> scan(faulty, TupleDomain.all()));
    }

    @Test
    void testHintThatCannotBeReadCostsOnlyAListing()
    {
        OracleTable table = oracle.createTable("t", "k INT").insert(row(1)).insert(row(2));
        for (Supplier<Exception> failure : FAILURES) {
            FailingRequest request = new FailingRequest("LATEST", 0, failure);
            assertThat(WatchedStorage.open(table, request).snapshots().latest().orElseThrow().id()).isEqualTo(2);
            assertThat(request.struck()).isTrue();
        }
    }

    @Test
    void testHashIndex()
    {
        OracleTable table = oracle.createTable("t", "k INT", "primary-key=k");
        PendingWrite.insert(table, row(1), row(2)).commit();
        sweep(table, "index-[0-9a-f].*", faulty -> PendingWrite.write(faulty, WriteMode.APPEND, BucketCompactor.NONE, ImmutableList.of(row(3))).changes().size());
    }

    @Test
    void testView()
    {
        OracleTable table = oracle.createTable("t", "k INT");
        Location directory = table.open().paths().root();
        TableName name = table.open().name();
        new FileViewStore(table.open().location().storage(), _ -> directory).create(name, new View(ImmutableList.of(), "SELECT 1", ImmutableMap.of(), Optional.empty(), ImmutableMap.of()));
        sweep(table, "t.json", faulty -> new FileViewStore(faulty.location().storage(), _ -> directory).load(name));
    }

    @Test
    void testDataFilesAndTheirIndexes()
    {
        ImmutableList.of("parquet", "orc", "avro").forEach(this::sweepDataFiles);
    }

    private void sweepDataFiles(String format)
    {
        OracleTable table = oracle.createTable(
                        format,
                        "k BIGINT, v BIGINT",
                        "file.format=" + format,
                        "parquet.bloom.filter.enabled=true",
                        "parquet.page.row.count.limit=500",
                        "file-index.bloom-filter.columns=k",
                        "file-index.bloom-filter.k.items=3000",
                        "file-index.bitmap.columns=v")
                .insertAll(LongStream.range(0, 3000).mapToObj(key -> row(key, key * 7919)).toList());
        TupleDomain<Integer> filter = TupleDomain.withColumnDomains(ImmutableMap.of(0, Domain.singleValue(BIGINT, 1L), 1, Domain.singleValue(BIGINT, 7919L)));
        sweep(table, "data-.*\\." + format, faulty -> scan(faulty, filter));
        sweep(table, "data-.*\\.index", faulty -> scan(faulty, filter));
    }

    private static void sweep(OracleTable table, String fileName, Function<Table, Object> read)
    {
        for (Supplier<Exception> failure : FAILURES) {
            for (int step = 0; ; step++) {
                FailingRequest request = new FailingRequest(fileName, step, failure);
                Throwable thrown = catchThrowable(() -> read.apply(WatchedStorage.open(table, request)));
                if (!request.struck()) {
                    assertThat(thrown).isNull();
                    assertThat(step).as("requests for %s", fileName).isPositive();
                    break;
                }
                assertThat(thrown).as("request %s for %s", step, fileName)
                        .isInstanceOfSatisfying(TrinoException.class, e -> assertThat(e.getErrorCode()).isEqualTo(PAIMON_FILESYSTEM_ERROR.toErrorCode()))
                        .hasMessageMatching("Cannot read .*/%s of (table|view) test.%s: .*injected.* try again".formatted(fileName, table.name()))
                        .matches(e -> !TableErrors.isMissingFile(e), "is not taken for a missing file");
            }
        }
    }

    private static long scan(Table table, TupleDomain<Integer> filter)
    {
        AtomicLong rows = new AtomicLong();
        Iterators.concat(new TableScan(new ScanFilter(_ -> true, filter), directExecutor(), new ReadMetrics()).plan(new TableScan.Source(table, table.snapshots().latest())))
                .forEachRemaining(planned -> Pages.drain(
                        planned.task().open(table.files(), RowRequest.uncached(table.schema().fields(), filter), new ReadContext(AggregatedMemoryContext.newSimpleAggregatedMemoryContext(), new ReadMetrics()).withTails(new FileTails(FileCache.NONE, Optional.of((long) 0)))),
                        page -> rows.addAndGet(page.getPositionCount())));
        return rows.get();
    }

    private static final class FailingRequest
            implements WatchedStorage.ReadWatcher
    {
        private final String pattern;
        private final Supplier<Exception> failure;
        private int remaining;

        FailingRequest(String fileName, int step, Supplier<Exception> failure)
        {
            this.pattern = "(read|new|seek|close)\\w* .*/" + fileName;
            this.remaining = step;
            this.failure = failure;
        }

        boolean struck()
        {
            return remaining < 0;
        }

        @Override
        public Object around(String name, WatchedStorage.Operation operation)
                throws Throwable
        {
            if (name.matches(pattern) && remaining-- == 0) {
                throw failure.get();
            }
            return operation.run();
        }
    }
}
