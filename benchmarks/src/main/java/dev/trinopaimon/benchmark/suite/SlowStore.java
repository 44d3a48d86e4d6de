package dev.trinopaimon.benchmark.suite;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.benchmark.timing.Side;
import dev.trinopaimon.server.HttpTap;
import dev.trinopaimon.server.Minio;
import dev.trinopaimon.server.NativeServer;
import dev.trinopaimon.server.ServerLayout;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/**
 * MinIO behind a proxy that delays and counts every request, with a Paimon catalog for each side and an Iceberg catalog.
 */
public record SlowStore(Minio minio, HttpTap proxy)
        implements Closeable
{
    static final Map<Side, String> CATALOGS = ImmutableMap.of(Side.CONNECTOR, "remote", Side.UNCACHED, "remote_uncached", Side.ICEBERG, "remote_iceberg");

    private static final Duration DELAY = Duration.ofMillis(30);
    private static final HttpTap.Interference DELAYED = (request, server) -> {
        Thread.sleep(DELAY);
        return server.send(request);
    };

    public static SlowStore start(Path directory)
            throws IOException
    {
        Path program = NativeServer.find("minio").orElseThrow(() -> new IOException("The remote suite needs minio or micromamba on the PATH"));
        Minio minio = Minio.start(program, directory);
        HttpTap proxy = new HttpTap(minio.endpoint());
        proxy.interfere(DELAYED);
        return new SlowStore(minio, proxy);
    }

    public void addCatalogs(ServerLayout layout, Path metastore)
            throws IOException
    {
        addCatalog(layout, Side.CONNECTOR, ImmutableMap.of("connector.name", "paimon", "warehouse", location(Side.CONNECTOR)));
        addCatalog(layout, Side.UNCACHED, ImmutableMap.of(
                "connector.name", "paimon",
                "warehouse", location(Side.UNCACHED),
                "paimon.data-cache.max-size", "0B",
                "paimon.merge-cache.max-size", "0B"));
        addCatalog(layout, Side.ICEBERG, ImmutableMap.of(
                "connector.name", "iceberg",
                "iceberg.catalog.type", "TESTING_FILE_METASTORE",
                "hive.metastore.catalog.dir", "local:///",
                "fs.local.enabled", "true",
                "local.location", Files.createDirectories(metastore).toString(),
                "fs.s3.enabled", "true",
                // Or a server of one node would keep Iceberg's data files in its metadata cache
                "fs.memory-cache.max-content-length", "100kB",
                "iceberg.extended-statistics.collect-on-write", "false"));
    }

    String location(Side side)
    {
        return "s3://%s/%s".formatted(Minio.BUCKET, CATALOGS.get(side));
    }

    /**
     * Copies a table of the local warehouse to the side's warehouse.
     */
    void upload(Path warehouse, Path table, Side side)
            throws IOException
    {
        try (Stream<Path> files = Files.walk(table)) {
            files.filter(Files::isRegularFile)
                    .forEach(file -> minio.client().putObject(request -> request.bucket(Minio.BUCKET).key(CATALOGS.get(side) + "/" + warehouse.relativize(file)), file));
        }
    }

    int countRequests(Runnable work)
    {
        return proxy.record(DELAYED, work).size();
    }

    @Override
    public void close()
            throws IOException
    {
        proxy.close();
        minio.close();
    }

    private void addCatalog(ServerLayout layout, Side side, Map<String, String> properties)
            throws IOException
    {
        layout.addCatalog(CATALOGS.get(side), ImmutableMap.<String, String>builder()
                .putAll(properties)
                .putAll(minio.trinoSettings(proxy.uri()))
                .put("s3.path-style-access", "true")
                .put("s3.region", "us-east-1")
                .buildOrThrow());
    }
}
