package dev.trinopaimon.server;

import com.google.common.collect.ImmutableMap;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The {@code etc/} and {@code plugin/} directories of a single-node Trino installation.
 */
public final class ServerLayout
{
    static final String HOST = "127.0.0.1";

    private final Path directory;
    private final Map<String, String> config = new HashMap<>();

    /**
     * Lays out a server with the built plugin zip and a {@code tpch} catalog.
     */
    public static ServerLayout create(Path directory)
            throws IOException
    {
        ServerLayout layout = new ServerLayout(directory);
        unzip(BuildOutput.pluginZip(), layout.directory.resolve("plugin"));
        layout.addPlugin("tpch", "io.trino.plugin.tpch.TpchPlugin", serverClassPath());
        layout.addCatalog("tpch", ImmutableMap.of("connector.name", "tpch"));
        return layout;
    }

    /**
     * Lays out a worker that shares this server's plugins and catalogs. This one then leaves the work to its workers.
     */
    public ServerLayout addWorker(Path workerDirectory, URI coordinator)
            throws IOException
    {
        ServerLayout worker = new ServerLayout(workerDirectory);
        Files.createSymbolicLink(Files.createDirectories(worker.directory.resolve("etc")).resolve("catalog"), directory.resolve("etc/catalog"));
        Files.createSymbolicLink(worker.directory.resolve("plugin"), directory.resolve("plugin"));
        worker.config.putAll(ImmutableMap.of("coordinator", "false", "discovery.uri", coordinator.toString()));
        config.put("node-scheduler.include-coordinator", "false");
        return worker;
    }

    private ServerLayout(Path directory)
    {
        this.directory = directory.toAbsolutePath().normalize();
    }

    /**
     * Installs one of Trino's own plugins. Their published jars lack the service file.
     */
    public void addPlugin(String name, String pluginClass, List<Path> jars)
            throws IOException
    {
        Path plugin = directory.resolve("plugin").resolve(name);
        Path services = Files.createDirectories(plugin.resolve("services/META-INF/services"));
        Files.writeString(services.resolve("io.trino.spi.Plugin"), pluginClass + "\n");
        for (int index = 0; index < jars.size(); index++) {
            Path jar = jars.get(index);
            Files.createSymbolicLink(plugin.resolve("%03d-%s".formatted(index, jar.getFileName())), jar);
        }
    }

    public void addCatalog(String name, Map<String, String> properties)
            throws IOException
    {
        writeProperties(directory.resolve("etc/catalog/" + name + ".properties"), properties);
    }

    public void addPaimonCatalog(String warehouse)
            throws IOException
    {
        addCatalog("paimon", ImmutableMap.of("connector.name", "paimon", "warehouse", warehouse));
    }

    Path directory()
    {
        return directory;
    }

    Path writeConfig(int port)
            throws IOException
    {
        Path file = directory.resolve("etc/config.properties");
        writeProperties(file, ImmutableMap.<String, String>builder()
                .put("node.environment", "local")
                .put("node.bind-ip", HOST)
                .put("node.internal-address", HOST)
                .put("http-server.http.port", String.valueOf(port))
                .put("http-server.log.enabled", "false")
                .put("discovery.uri", "http://%s:%s".formatted(HOST, port))
                .putAll(config)
                .buildKeepingLast());
        return file;
    }

    static List<Path> serverClassPath()
    {
        return BuildOutput.classPath("testing/local-server", "server");
    }

    public static void unzip(Path zip, Path target)
            throws IOException
    {
        try (ZipInputStream input = new ZipInputStream(Files.newInputStream(zip))) {
            for (ZipEntry entry = input.getNextEntry(); entry != null; entry = input.getNextEntry()) {
                Path file = target.resolve(entry.getName()).normalize();
                checkArgument(file.startsWith(target), "Entry %s of %s is outside the target directory", entry.getName(), zip);
                if (!entry.isDirectory()) {
                    Files.createDirectories(file.getParent());
                    Files.copy(input, file);
                }
            }
        }
    }

    private static void writeProperties(Path file, Map<String, String> values)
            throws IOException
    {
        Properties properties = new Properties();
        properties.putAll(values);
        Files.createDirectories(file.getParent());
        try (OutputStream output = Files.newOutputStream(file)) {
            properties.store(output, null);
        }
    }
}
