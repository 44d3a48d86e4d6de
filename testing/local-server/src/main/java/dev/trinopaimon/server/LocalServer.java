package dev.trinopaimon.server;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableList;
import io.trino.client.ClientSession;
import io.trino.client.StatementClient;
import io.trino.client.StatementClientFactory;
import okhttp3.OkHttpClient;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

import static dev.trinopaimon.server.ServerLayout.HOST;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * A real single-node Trino in a process of its own, listening on the loopback address only.
 */
public final class LocalServer
        implements AutoCloseable
{
    public static final int ANY_PORT = 0;

    // The system could hand an ephemeral port to any connection while the server starts
    private static final int FIRST_QUIET_PORT = 12_000;
    private static final int FIRST_EPHEMERAL_PORT = 32_768;
    private static final int PORT_ATTEMPTS = 100;

    private static final Duration STARTUP_TIMEOUT = Duration.ofMinutes(10);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

    private static final List<String> JVM_OPTIONS = ImmutableList.of(
            "--add-modules=jdk.incubator.vector",
            "-XX:+UseG1GC",
            "-XX:G1HeapRegionSize=32M",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:ReservedCodeCacheSize=512M",
            "-XX:PerMethodRecompilationCutoff=10000",
            "-XX:PerBytecodeRecompilationCutoff=10000",
            "-XX:+EnableDynamicAgentLoading",
            "-Djdk.attach.allowAttachSelf=true");

    private final OkHttpClient httpClient = new OkHttpClient.Builder().proxy(Proxy.NO_PROXY).build();
    private final ChildJvm jvm;
    private final int port;

    /**
     * Returns once the server answers queries.
     *
     * @param progress called regularly until then
     */
    public static LocalServer start(ServerLayout layout, int requestedPort, List<String> jvmOptions, Runnable progress)
            throws IOException, InterruptedException
    {
        int port = findFreePort(requestedPort);
        List<Path> classPath = ImmutableList.<Path>builder()
                .add(BuildOutput.file("testing/local-server", "classes"))
                .addAll(ServerLayout.serverClassPath())
                .build();
        List<String> arguments = ImmutableList.<String>builder()
                .addAll(JVM_OPTIONS)
                .addAll(jvmOptions)
                .add("-Dconfig=" + layout.writeConfig(port))
                .add(ServerMain.class.getName())
                .build();

        ChildJvm jvm = ChildJvm.start(layout.directory(), classPath, arguments);
        try {
            awaitStartup(jvm, progress);
        }
        catch (IOException | InterruptedException | RuntimeException e) {
            jvm.close();
            throw e;
        }
        return new LocalServer(jvm, port);
    }

    private LocalServer(ChildJvm jvm, int port)
    {
        this.jvm = requireNonNull(jvm, "jvm is null");
        this.port = port;
    }

    public URI uri()
    {
        return URI.create("http://%s:%s".formatted(HOST, port));
    }

    public Path logFile()
    {
        return jvm.logFile();
    }

    /**
     * Runs one statement in a new session whose catalog is {@code paimon}.
     */
    public QueryResult execute(String sql)
            throws SQLException
    {
        return execute("paimon", "default", sql);
    }

    // Trino's own client, because the JDBC driver drops the metrics that ALTER TABLE EXECUTE returns
    public QueryResult execute(String catalog, String schema, String sql)
            throws SQLException
    {
        ClientSession session = ClientSession.builder()
                .server(uri())
                .user(Optional.of("local"))
                .source("trino-paimon")
                .catalog(catalog)
                .schema(schema)
                .timeZone(ZoneId.of("UTC"))
                .locale(ENGLISH)
                .clientRequestTimeout(io.airlift.units.Duration.valueOf("2m"))
                .build();
        try (StatementClient client = StatementClientFactory.newStatementClient(httpClient, session, sql)) {
            return QueryResult.of(client);
        }
    }

    @Override
    public void close()
    {
        httpClient.dispatcher().executorService().shutdown();
        jvm.close();
    }

    public static int findFreePort(int requestedPort)
            throws IOException
    {
        for (int attempt = 1; ; attempt++) {
            int port = requestedPort == ANY_PORT ? ThreadLocalRandom.current().nextInt(FIRST_QUIET_PORT, FIRST_EPHEMERAL_PORT) : requestedPort;
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.ofLiteral(HOST))) {
                return socket.getLocalPort();
            }
            catch (BindException e) {
                if (requestedPort != ANY_PORT || attempt == PORT_ATTEMPTS) {
                    throw new IOException("Cannot listen on %s:%s: %s. Choose another port with --port.".formatted(HOST, port, e.getMessage()), e);
                }
            }
        }
    }

    private static void awaitStartup(ChildJvm jvm, Runnable progress)
            throws IOException, InterruptedException
    {
        Stopwatch stopwatch = Stopwatch.createStarted();
        while (!jvm.output().contains("SERVER STARTED")) {
            jvm.checkAlive();
            if (stopwatch.elapsed().compareTo(STARTUP_TIMEOUT) > 0) {
                throw jvm.failure("did not start in %s minutes".formatted(STARTUP_TIMEOUT.toMinutes()));
            }
            progress.run();
            Thread.sleep(POLL_INTERVAL);
        }
    }
}
