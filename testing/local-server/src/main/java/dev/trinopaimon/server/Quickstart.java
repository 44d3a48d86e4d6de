package dev.trinopaimon.server;

import com.google.common.collect.ImmutableList;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

import static dev.trinopaimon.server.LocalServer.ANY_PORT;

/**
 * The program behind {@code bin/quickstart}, which validates the command line and passes
 * the mode ({@code cli} or {@code demo}), the warehouse and the port. Empty means the default.
 */
public final class Quickstart
{
    private static final int DEFAULT_PORT = 8080;

    private Quickstart() {}

    static void main(String[] arguments)
            throws InterruptedException, ReflectiveOperationException
    {
        try {
            run(arguments[0].equals("demo"), arguments[1], arguments[2]);
        }
        catch (IOException | SQLException e) {
            System.err.printf("%n%s%n", e.getMessage());
            System.exit(1);
        }
    }

    private static void run(boolean demo, String warehouseArgument, String portArgument)
            throws IOException, SQLException, InterruptedException, ReflectiveOperationException
    {
        Path directory = ScratchDirectory.create();
        Path defaultWarehouse = demo ? Files.createDirectory(directory.resolve("warehouse")) : BuildOutput.projectRoot().resolve("warehouse");
        String warehouse = prepareWarehouse(warehouseArgument.isEmpty() ? defaultWarehouse.toString() : warehouseArgument);
        int defaultPort = demo ? ANY_PORT : DEFAULT_PORT;
        int port = portArgument.isEmpty() ? defaultPort : Integer.parseInt(portArgument);

        System.err.print("Starting Trino ");
        ServerLayout layout = ServerLayout.create(directory);
        layout.addPaimonCatalog(warehouse);
        try (LocalServer server = LocalServer.start(layout, port, ImmutableList.of(), () -> System.err.print('.'))) {
            System.err.printf("%nTrino is at %s, with the catalogs paimon and tpch%n", server.uri());
            System.err.printf("Warehouse:  %s%nServer log: %s%n", warehouse, server.logFile());
            if (demo) {
                new DemoTour(server, System.out).run();
            }
            else {
                System.err.printf("Try SHOW SCHEMAS; leave with quit, which stops the server%n%n");
                runCli("--server", server.uri().toString(), "--catalog", "paimon");
            }
        }
    }

    private static String prepareWarehouse(String location)
            throws IOException
    {
        if (location.startsWith("file:") || location.contains("://")) {
            return location;
        }
        // The shell leaves the tilde of --warehouse=~/lake alone
        Path directory = Path.of(location.startsWith("~/") ? System.getProperty("user.home") + location.substring(1) : location).toAbsolutePath().normalize();
        if (!Files.isDirectory(directory)) {
            try {
                Files.createDirectories(directory);
            }
            catch (IOException e) {
                throw new IOException("The warehouse %s is not a directory and cannot be created (%s)".formatted(directory, e), e);
            }
            System.err.println("Created an empty warehouse at " + directory);
        }
        return directory.toString();
    }

    // In this JVM, so that the CLI alone decides what Ctrl-C means
    private static void runCli(String... arguments)
            throws IOException, ReflectiveOperationException
    {
        URL[] jar = {BuildOutput.file("testing/local-server", "trino-cli.jar").toUri().toURL()};
        ClassLoader loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        loader.loadClass("io.trino.cli.Trino").getMethod("main", String[].class).invoke(null, (Object) arguments);
    }
}
