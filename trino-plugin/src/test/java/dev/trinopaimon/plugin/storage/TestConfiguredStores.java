package dev.trinopaimon.plugin.storage;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.storage.HdfsStorage;
import dev.trinopaimon.format.storage.ObjectStorage;
import dev.trinopaimon.format.storage.Storage;
import io.opentelemetry.api.OpenTelemetry;
import io.trino.filesystem.Location;
import io.trino.filesystem.manager.FileSystemConfig;
import io.trino.filesystem.memory.MemoryFileSystem;
import org.junit.jupiter.api.Test;

import java.io.IOException;

import static org.assertj.core.api.Assertions.assertThat;

final class TestConfiguredStores
{
    private final ConfiguredStores stores = new ConfiguredStores(
            new FileSystemConfig().setHadoopEnabled(true).setS3Enabled(true),
            _ -> new MemoryFileSystem(),
            OpenTelemetry.noop().getTracer("test"),
            false);

    @Test
    void testPublishesByRenameWherePaimonDoes()
    {
        for (String scheme : ImmutableList.of("hdfs", "viewfs", "jfs", "ofs", "o3fs", "alluxio", "s3", "s3a", "oss", "cosn")) {
            Location location = Location.of(scheme + "://lake/t");
            assertThat(stores.remote(location)).as(scheme).isInstanceOf(org.apache.paimon.utils.FileIOUtils.isObjectStore(scheme) ? ObjectStorage.class : HdfsStorage.class);
        }
    }

    @Test
    void testSecondCommitOfAnIdLosesOnAnUnknownFileSystem()
            throws IOException
    {
        Location snapshot = Location.of("memory:///t/snapshot/snapshot-1");
        Storage storage = stores.remote(snapshot);

        assertThat(storage.hasDirectories(snapshot)).isTrue();
        assertThat(storage.publishUnderLock(snapshot, new byte[] {1})).isTrue();
        assertThat(storage.publishUnderLock(snapshot, new byte[] {2})).isFalse();
        assertThat(storage.readAll(snapshot)).containsExactly(1);
        assertThat(storage.listFilePaths(Location.of("memory:///t"))).containsExactly("snapshot/snapshot-1");
    }
}
