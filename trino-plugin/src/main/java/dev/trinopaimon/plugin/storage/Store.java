package dev.trinopaimon.plugin.storage;

import com.google.common.collect.ImmutableSet;
import io.trino.filesystem.manager.FileSystemConfig;

import java.util.Arrays;
import java.util.Set;
import java.util.function.Predicate;

import static java.util.Locale.ENGLISH;

/**
 * The remote file systems that Trino offers.
 */
enum Store
{
    S3("s3.", FileSystemConfig::isS3Enabled, "s3", "s3a", "s3n"),
    GCS("gcs.", FileSystemConfig::isGcsEnabled, "gs"),
    AZURE("azure.", FileSystemConfig::isAzureEnabled, "abfs", "abfss", "wasb", "wasbs"),
    /**
     * Besides the schemes of HDFS, it serves any other for which it has a driver.
     */
    HADOOP("hive.config.resources", FileSystemConfig::isHadoopEnabled, "hdfs", "viewfs", "webhdfs", "swebhdfs");

    private final String keyPrefix;
    private final Predicate<FileSystemConfig> enabled;
    private final Set<String> schemes;

    Store(String keyPrefix, Predicate<FileSystemConfig> enabled, String... schemes)
    {
        this.keyPrefix = keyPrefix;
        this.enabled = enabled;
        this.schemes = ImmutableSet.copyOf(schemes);
    }

    static Store of(String scheme)
    {
        return Arrays.stream(values()).filter(store -> store.schemes.contains(scheme)).findFirst().orElse(HADOOP);
    }

    /**
     * A key that starts like this shows that the catalog uses the store.
     */
    String keyPrefix()
    {
        return keyPrefix;
    }

    Set<String> schemes()
    {
        return schemes;
    }

    boolean isEnabled(FileSystemConfig config)
    {
        return enabled.test(config);
    }

    String enablingKey()
    {
        return "fs.%s.enabled".formatted(name().toLowerCase(ENGLISH));
    }

    String legacySwitch()
    {
        return "fs.native-%s.enabled".formatted(name().toLowerCase(ENGLISH));
    }
}
