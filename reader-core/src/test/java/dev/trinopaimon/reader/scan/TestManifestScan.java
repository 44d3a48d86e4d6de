package dev.trinopaimon.reader.scan;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableEnvironment;
import dev.trinopaimon.format.manifest.BucketFiles;
import dev.trinopaimon.format.manifest.ManifestCache;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static org.assertj.core.api.Assertions.assertThat;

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
    void testCachedSnapshotNeedsNoManifestAndHidesNoCommit()
            throws IOException
    {
        OracleTable oracle = new PaimonOracle(warehouse).createTable("t", "k INT, v INT", "primary-key=k", "bucket=1", "deletion-vectors.enabled=true")
                .insertAll(IntStream.range(0, 1000).mapToObj(key -> row(key, 0)).toList());
        Table uncached = oracle.open();
        Table cached = new Table(new TableEnvironment(uncached.storage(), new ManifestCache(1 << 20), ZoneId.systemDefault()), uncached.name(), uncached.paths(), uncached.schema());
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
