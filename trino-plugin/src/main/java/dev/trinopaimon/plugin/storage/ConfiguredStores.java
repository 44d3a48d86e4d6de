package dev.trinopaimon.plugin.storage;

import dev.trinopaimon.format.storage.HdfsStorage;
import dev.trinopaimon.format.storage.LakeStorage;
import dev.trinopaimon.format.storage.LocalStorage;
import dev.trinopaimon.format.storage.ObjectStorage;
import dev.trinopaimon.format.storage.RoutedFileSystem;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.storage.StoreCredentials;
import io.opentelemetry.api.trace.Tracer;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.manager.FileSystemConfig;
import io.trino.filesystem.tracing.TracingFileSystemFactory;
import io.trino.spi.TrinoException;
import io.trino.spi.security.ConnectorIdentity;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

import static io.trino.spi.StandardErrorCode.CONFIGURATION_INVALID;
import static java.util.Objects.requireNonNull;

/**
 * Chooses how a location is reached, among the file systems that the catalog has switched on.
 */
final class ConfiguredStores
        implements LakeStorage.Stores
{
    private static final ConnectorIdentity IDENTITY = ConnectorIdentity.ofUser("paimon");

    // Hadoop's drivers for these rename by copying and deleting, and replace an existing target
    private static final Pattern OBJECT_STORE_SCHEME = Pattern.compile("(s3|emr|oss|wasb|abfs|gs|cosn|http|ftp).*|obs|cos|bos|tos|ks3|oci|swift");

    private final FileSystemConfig config;
    private final TrinoFileSystemFactory factory;
    private final Tracer tracer;
    private final boolean hasS3Endpoint;
    private final Storage objects;
    private final Storage hdfs;
    private final Optional<Storage> ossThroughS3;

    ConfiguredStores(FileSystemConfig config, TrinoFileSystemFactory factory, Tracer tracer, boolean hasS3Endpoint)
    {
        this(config, factory, tracer, hasS3Endpoint, factory.create(IDENTITY));
    }

    private ConfiguredStores(FileSystemConfig config, TrinoFileSystemFactory factory, Tracer tracer, boolean hasS3Endpoint, TrinoFileSystem remote)
    {
        this.factory = requireNonNull(factory, "factory is null");
        this.hasS3Endpoint = hasS3Endpoint;
        this.config = requireNonNull(config, "config is null");
        this.tracer = requireNonNull(tracer, "tracer is null");
        this.objects = new ObjectStorage(remote);
        this.hdfs = new HdfsStorage(remote);
        TrinoFileSystem oss = new RoutedFileSystem(location -> new RoutedFileSystem.Route(remote, Location.of(location.toString().replaceFirst("^oss:", "s3:"))));
        this.ossThroughS3 = config.isS3Enabled() && hasS3Endpoint ? Optional.of(new ObjectStorage(oss)) : Optional.empty();
    }

    @Override
    public Storage local(List<Location> roots)
    {
        return new LocalStorage(roots, fileSystem -> new TracingFileSystemFactory(tracer, _ -> fileSystem).create(IDENTITY));
    }

    @Override
    public Storage remote(Location location)
    {
        String scheme = location.scheme().orElseThrow();
        if (scheme.equals("oss") && ossThroughS3.isPresent()) {
            return ossThroughS3.orElseThrow();
        }
        Store store = Store.of(scheme);
        if (!store.isEnabled(config)) {
            throw new TrinoException(CONFIGURATION_INVALID, "Cannot reach %s: scheme '%s' needs the catalog property %s=true".formatted(location, scheme, store.enablingKey()));
        }
        // Paimon publishes by rename on any other file system, such as JuiceFS, Ozone or Alluxio, and takes no lock there
        return OBJECT_STORE_SCHEME.matcher(scheme).matches() ? objects : hdfs;
    }

    @Override
    public LakeStorage.Stores using(Supplier<StoreCredentials> credentials)
    {
        if (config.isCacheEnabled()) {
            throw StoreProperties.invalid("fs.cache.enabled", "that cache would serve one table's files to another, whatever their data tokens allow. Switch it off");
        }
        return new ConfiguredStores(config, factory, tracer, hasS3Endpoint, new RoutedFileSystem(location -> new RoutedFileSystem.Route(factory.create(TokenIdentity.of(IDENTITY, location, credentials.get())), location)));
    }
}
