package dev.trinopaimon.benchmark;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multimaps;
import com.google.common.io.Closer;
import dev.trinopaimon.benchmark.data.BenchmarkTable;
import dev.trinopaimon.benchmark.data.PaimonLibrary;
import dev.trinopaimon.benchmark.kernel.Kernel;
import dev.trinopaimon.benchmark.suite.Bench;
import dev.trinopaimon.benchmark.suite.Settings;
import dev.trinopaimon.benchmark.suite.SlowStore;
import dev.trinopaimon.benchmark.suite.Suite;
import dev.trinopaimon.benchmark.timing.RatioChart;
import dev.trinopaimon.benchmark.timing.Report;
import dev.trinopaimon.server.BuildOutput;
import dev.trinopaimon.server.LocalServer;
import dev.trinopaimon.server.ScratchDirectory;
import dev.trinopaimon.server.ServerLayout;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;

import static dev.trinopaimon.benchmark.data.PaimonLibrary.SCHEMA;
import static dev.trinopaimon.server.LocalServer.ANY_PORT;
import static java.util.Locale.ENGLISH;

/**
 * The program behind {@code bin/benchmark}. Results go to standard output, progress to standard error.
 */
public final class Benchmarks
{
    private Benchmarks() {}

    static void main(String[] arguments)
            throws Exception
    {
        if (List.of(arguments).contains("--help")) {
            System.out.print(CommandLine.usage());
            return;
        }
        CommandLine commandLine;
        try {
            commandLine = CommandLine.parse(List.of(arguments));
        }
        catch (IllegalArgumentException e) {
            System.err.printf("%s%n%n%s", e.getMessage(), CommandLine.usage());
            System.exit(1);
            return;
        }

        // Paimon's library logs every file that it touches
        Logger.getLogger("").setLevel(Level.SEVERE);
        Path scratch = ScratchDirectory.create();
        try (PaimonLibrary library = new PaimonLibrary(commandLine.settings().warehouse(), scratch)) {
            generateTables(commandLine, library);
            if (!commandLine.generateOnly()) {
                runSuites(commandLine, library, scratch);
                for (Kernel kernel : commandLine.kernels()) {
                    kernel.run(commandLine.settings().rounds(), System.out);
                }
            }
        }
    }

    private static void generateTables(CommandLine commandLine, PaimonLibrary library)
            throws Exception
    {
        Settings settings = commandLine.settings();
        for (Suite suite : commandLine.suites()) {
            for (BenchmarkTable table : suite.tables()) {
                if (!library.exists(table)) {
                    System.err.printf("Generating table %s in %s%n", table.tableName(), settings.warehouse());
                    library.generate(table, settings.keys());
                }
            }
        }
    }

    private static void runSuites(CommandLine commandLine, PaimonLibrary library, Path scratch)
            throws Exception
    {
        Settings settings = commandLine.settings();
        System.out.printf(
                ENGLISH,
                "%,d keys; %s warm-up and %s timed rounds; %s cores; Java %s%n%n",
                settings.keys(),
                settings.rounds().warmUp(),
                settings.rounds().timed(),
                Runtime.getRuntime().availableProcessors(),
                Runtime.version());

        Report report = new Report(System.out);
        for (Map.Entry<String, Collection<Suite>> group : Multimaps.index(commandLine.suites(), Suite::serverHeap).asMap().entrySet()) {
            String heap = group.getKey();
            List<String> jvmOptions = ImmutableList.<String>builder().add("-Xms" + heap, "-Xmx" + heap).addAll(commandLine.serverOptions()).build();
            System.err.printf("Starting Trino with a heap of %s%n", heap);
            ServerLayout layout = layOutServer(scratch.resolve(heap), settings);
            try (Closer closer = Closer.create()) {
                Optional<SlowStore> slowStore = Optional.empty();
                if (group.getValue().contains(Suite.REMOTE)) {
                    slowStore = Optional.of(closer.register(SlowStore.start(scratch.resolve("minio"))));
                    slowStore.orElseThrow().addCatalogs(layout, scratch.resolve("metastore"));
                }
                LocalServer server = LocalServer.start(layout, ANY_PORT, jvmOptions, () -> {});
                closer.register(server::close);
                server.execute("CREATE SCHEMA IF NOT EXISTS iceberg." + SCHEMA);
                for (Suite suite : group.getValue()) {
                    suite.run(new Bench(settings, server, slowStore, library, report));
                }
            }
        }
        if (!commandLine.suites().isEmpty()) {
            report.finish();
        }
        if (commandLine.chart().isPresent()) {
            Files.writeString(commandLine.chart().orElseThrow(), RatioChart.draw(report.comparisons()));
        }
    }

    private static ServerLayout layOutServer(Path directory, Settings settings)
            throws IOException
    {
        ServerLayout layout = ServerLayout.create(directory);
        layout.addPaimonCatalog(settings.warehouse().toString());
        layout.addCatalog("uncached", ImmutableMap.of("connector.name", "paimon", "warehouse", settings.warehouse().toString(), "paimon.merge-cache.max-size", "0B"));
        // Decimals make sums exact, whatever the order of the rows
        layout.addCatalog("tpch", ImmutableMap.of(
                "connector.name", "tpch",
                "tpch.column-naming", "STANDARD",
                "tpch.double-type-mapping", "DECIMAL"));
        layout.addPlugin("iceberg", "io.trino.plugin.iceberg.IcebergPlugin", BuildOutput.classPath("benchmarks", "iceberg"));
        layout.addCatalog("iceberg", ImmutableMap.of(
                "connector.name", "iceberg",
                "iceberg.catalog.type", "TESTING_FILE_METASTORE",
                "hive.metastore.catalog.dir", "local:///iceberg",
                "fs.local.enabled", "true",
                "local.location", settings.directory().toString(),
                "iceberg.compression-codec", "ZSTD",
                // Paimon tables have no such statistics, so collecting them would slow only the baseline's writes
                "iceberg.extended-statistics.collect-on-write", "false"));
        return layout;
    }
}
