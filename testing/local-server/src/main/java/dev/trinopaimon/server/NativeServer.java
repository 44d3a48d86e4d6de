package dev.trinopaimon.server;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.failsafe.function.CheckedRunnable;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkState;

/**
 * A server program that Maven cannot bring. It ends with this JVM, however that one dies.
 */
public final class NativeServer
        implements AutoCloseable
{
    private static final Duration STARTUP_TIMEOUT = Duration.ofMinutes(3);
    private static final List<String> UNTIL_END_OF_INPUT = ImmutableList.of("/bin/sh", "-c", "\"$@\" & server=$!; read -r _; kill $server; wait $server", "sh");

    private final Process process;
    private final Path log;

    private NativeServer(Process process, Path log)
    {
        this.process = process;
        this.log = log;
    }

    /**
     * Searches the PATH, to which {@code bin/test} adds what it has installed.
     */
    public static Optional<Path> find(String program)
    {
        Optional<Path> found = Splitter.on(File.pathSeparatorChar).omitEmptyStrings().splitToStream(System.getenv("PATH"))
                .map(directory -> Path.of(directory, program))
                .filter(Files::isExecutable)
                .findFirst();
        checkState(found.isPresent() || !Boolean.getBoolean("servers.required"), "%s is not on the PATH", program);
        return found;
    }

    public static NativeServer start(Path log, Map<String, String> environment, List<String> command)
            throws IOException
    {
        ProcessBuilder builder = new ProcessBuilder(ImmutableList.copyOf(Iterables.concat(UNTIL_END_OF_INPUT, command)))
                .directory(log.getParent().toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        return new NativeServer(builder.start(), log);
    }

    /**
     * Repeats the first request until the server is up.
     */
    public void awaitAnswer(CheckedRunnable request)
            throws IOException
    {
        try {
            Failsafe.with(RetryPolicy.builder().withMaxAttempts(-1).withMaxDuration(STARTUP_TIMEOUT).withDelay(Duration.ofMillis(200)).build()).run(request);
        }
        catch (RuntimeException e) {
            close();
            throw new IOException("The server did not start:\n" + Files.readString(log), e);
        }
    }

    @Override
    public void close()
            throws IOException
    {
        process.getOutputStream().close();
        process.onExit().join();
    }
}
