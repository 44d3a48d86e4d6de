package dev.trinopaimon.reader.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.store.ManifestCache;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestManifestScan
{
    @TempDir
    private Path warehouse;

    @Test
    void testManifestsAreReadInParallel()
    {
        OracleTable oracle = new PaimonOracle(warehouse).createTable("t", "k INT, v INT");
        IntStream.range(0, 4).forEach(key -> oracle.insert(row(key, 0)));
        Table table = oracle.open();

        // No read starts before all four are under way
        CountDownLatch started = new CountDownLatch(4);
        AtomicInteger together = new AtomicInteger();
        Executor executor = read -> Thread.startVirtualThread(() -> {
            started.countDown();
            if (Uninterruptibles.awaitUninterruptibly(started, Duration.ofSeconds(20))) {
                together.incrementAndGet();
            }
            read.run();
        });
        assertThat(new ManifestScan(table, ScanFilter.ALL, executor, new ReadMetrics()).entries(table.snapshots().latest().orElseThrow())).hasSize(4);
        assertThat(together).hasValue(4);
    }

    @Test
    void testFirstTasksNeedFewManifests()
    {
        OracleTable oracle = new PaimonOracle(warehouse).createTable("t", "p INT, k INT, v INT", "primary-key=p,k", "partition=p", "bucket=1", "write-only=true");
        // The last commit changes the first partition
        IntStream.range(0, 19).forEach(day -> oracle.insert(row(day, 0, 0)));
        oracle.insert(row(0, 0, 1));
        AtomicInteger reads = new AtomicInteger();
        Executor executor = read -> {
            reads.incrementAndGet();
            read.run();
        };
        Table table = oracle.open();
        Iterator<Iterator<TableScan.PlannedTask>> batches = new TableScan(ScanFilter.ALL, executor, new ReadMetrics()).plan(new TableScan.Source(table, table.snapshots().latest()));

        List<ScanTask> first = Streams.stream(batches.next()).map(TableScan.PlannedTask::task).toList();
        assertThat(batches.hasNext()).isTrue();
        assertThat(reads).hasValue(8);
        assertThat(first).hasSize(7);
        assertThat(first.getFirst()).isInstanceOfSatisfying(ScanTask.MergeScan.class, scan -> assertThat(scan.files()).hasSize(2));
        assertThat(Iterators.size(Iterators.concat(batches))).isEqualTo(12);
        assertThat(reads).hasValue(20);
    }

    @Test
    void testEachPartitionComesWholeInOneBatch()
    {
        OracleTable oracle = new PaimonOracle(warehouse).createTable("t", "a STRING, b INT, v INT", "partition=a,b", "bucket=1", "bucket-key=v", "write-only=true", "manifest.merge-min-count=100");
        Random random = new Random(0);
        for (int commit = 0; commit < 24; commit++) {
            oracle.insertAll(Stream.generate(() -> row(random.nextInt(12) == 0 ? null : "a" + random.nextInt(3), random.nextInt(6) == 0 ? null : random.nextInt(4) - 2, 0)).limit(1 + random.nextInt(2)).toList());
            if (commit == 15) {
                oracle.compact();
            }
        }
        Table table = oracle.open();
        Snapshot snapshot = table.snapshots().latest().orElseThrow();

        List<List<BucketFiles>> batches = ImmutableList.copyOf(new ManifestScan(table, ScanFilter.ALL, Runnable::run, new ReadMetrics()).bucketBatches(snapshot));
        assertThat(batches).filteredOn(batch -> !batch.isEmpty()).hasSizeGreaterThan(2);
        assertThat(Iterables.concat(batches)).containsExactlyInAnyOrderElementsOf(SnapshotFiles.buckets(table, snapshot, _ -> true));
    }

    @Test
    void testPartitionBelowItsManifestBoundsIsRefused()
    {
        OracleTable oracle = new PaimonOracle(warehouse).createTable("t", "p INT, v INT", "partition=p").insert(row(0, 0)).insert(row(1, 0));
        Table table = oracle.open();
        List<ManifestFileMeta> stored = table.manifests().dataManifests(table.snapshots().latest().orElseThrow());
        List<ManifestFileMeta> manifests = new ArrayList<>(Collections.nCopies(8, stored.getFirst()));
        manifests.add(stored.getLast());

        // The last manifest claims partition 1 and holds partition 0
        PartitionBatches batches = new PartitionBatches(table.name(), table.semantics().partitionCodec(), manifests, _ -> Futures.immediateFuture(table.manifests().readEntries(stored.getFirst())));
        assertThat(batches.next()).hasSize(1);
        assertThatThrownBy(batches::next).hasMessageContainingAll("test.t", stored.getLast().fileName(), "below the bounds");
    }

    @Test
    void testCachedSnapshotNeedsNoManifestAndHidesNoCommit()
            throws IOException
    {
        OracleTable oracle = new PaimonOracle(warehouse).createTable("t", "k INT, v INT", "primary-key=k", "bucket=1", "deletion-vectors.enabled=true")
                .insertAll(IntStream.range(0, 1000).mapToObj(key -> row(key, 0)).toList());
        Table uncached = oracle.open();
        Table cached = new Table(new TableEnvironment(uncached.location().storage(), new ManifestCache(1 << 20), ZoneId.systemDefault()), uncached.name(), uncached.paths(), uncached.schema());
        List<BucketFiles> before = latestBuckets(cached);

        oracle.insert(row(1, 1));
        List<BucketFiles> after = latestBuckets(uncached);
        assertThat(after.getFirst().files()).anyMatch(file -> file.deletions().isPresent());
        assertThat(latestBuckets(cached)).isEqualTo(after).isNotEqualTo(before);

        MoreFiles.deleteRecursively(oracle.directory().resolve("manifest"), RecursiveDeleteOption.ALLOW_INSECURE);
        assertThat(latestBuckets(cached)).isEqualTo(after);
    }

    private static List<BucketFiles> latestBuckets(Table table)
    {
        return new ManifestScan(table, ScanFilter.ALL, Runnable::run, new ReadMetrics()).buckets(table.snapshots().latest().orElseThrow());
    }
}
