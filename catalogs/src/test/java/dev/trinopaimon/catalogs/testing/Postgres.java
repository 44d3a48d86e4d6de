package dev.trinopaimon.catalogs.testing;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.trinopaimon.server.NativeServer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * A real PostgreSQL that asks for a password.
 */
public record Postgres(NativeServer server, String url, Path home)
        implements AutoCloseable
{
    public static final String USER = "paimon";
    public static final String PASSWORD = "postgres-s3cr3t";

    public static Postgres start(Path program, int port)
            throws IOException, InterruptedException
    {
        // A directory of its own, because PostgreSQL refuses to run as root and another user could not enter the test's
        Path home = Files.createTempDirectory("trino-paimon-postgres");
        Path password = Files.writeString(home.resolve("password"), PASSWORD);
        List<String> asUser = ImmutableList.of();
        if (System.getProperty("user.name").equals("root")) {
            Files.setOwner(home, home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
            asUser = ImmutableList.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups");
        }
        Path bin = program.toRealPath().getParent();
        String data = home.resolve("data").toString();
        List<String> initialize = ImmutableList.<String>builder().addAll(asUser)
                .add(bin.resolve("initdb").toString(), "--no-sync", "--no-locale", "--encoding=UTF8", "--auth=scram-sha-256", "--username=" + USER, "--pwfile=" + password, data)
                .build();
        Process process = new ProcessBuilder(initialize).directory(home.toFile()).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        checkState(process.waitFor() == 0, "initdb failed: %s", output);

        List<String> serve = ImmutableList.<String>builder().addAll(asUser)
                .add(bin.resolve("postgres").toString(), "-D", data, "-h", "127.0.0.1", "-p", String.valueOf(port), "-k", "", "-F")
                .build();
        Postgres postgres = new Postgres(NativeServer.start(home.resolve("output.log"), ImmutableMap.of(), serve), "jdbc:postgresql://127.0.0.1:%s/postgres".formatted(port), home);
        postgres.server().awaitAnswer(() -> postgres.execute("SELECT 1"));
        return postgres;
    }

    /**
     * The same for Trino and Paimon.
     */
    public Map<String, String> settings(String catalogKey)
    {
        return ImmutableMap.of("metastore", "jdbc", "uri", url, "jdbc.user", USER, "jdbc.password", PASSWORD, "catalog-key", catalogKey);
    }

    /**
     * Returns the first column, if there is a result.
     */
    public List<String> execute(String sql)
            throws SQLException
    {
        List<String> values = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection(url, USER, PASSWORD); Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    values.add(rows.getString(1));
                }
            }
        }
        return values;
    }

    @Override
    public void close()
            throws IOException
    {
        // An ordinary shutdown would wait for the clients
        String pid = Files.readAllLines(home.resolve("data/postmaster.pid")).getFirst();
        new ProcessBuilder("/bin/sh", "-c", "kill -INT " + Long.parseLong(pid)).start().onExit().join();
        server.close();
        MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
