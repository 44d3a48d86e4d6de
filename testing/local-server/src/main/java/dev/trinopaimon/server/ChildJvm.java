package dev.trinopaimon.server;

import com.google.common.collect.ImmutableList;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

/**
 * A Java program on a class path of its own, with its output in a log file.
 * Its standard input stays open for as long as this JVM lives, so it can tell when it is orphaned.
 */
public final class ChildJvm
        implements AutoCloseable
{
    private static final int REPORTED_LOG_CHARACTERS = 12_000;

    // A terminal sends Ctrl-C to every process of the job, and in the CLI it means "cancel the query"
    private static final List<String> IGNORING_INTERRUPTS = ImmutableList.of("/bin/sh", "-c", "trap '' INT; exec \"$@\"", "sh");

    private final Process process;
    private final Path logFile;

    /**
     * @param arguments JVM options, the main class, and its arguments
     */
    public static ChildJvm start(Path directory, List<Path> classPath, List<String> arguments)
            throws IOException
    {
        Path temporaryDirectory = Files.createDirectories(directory.toAbsolutePath().resolve("tmp"));
        Path logFile = directory.resolve("output.log");
        List<String> command = ImmutableList.<String>builder()
                .addAll(IGNORING_INTERRUPTS)
                .add(Path.of(System.getProperty("java.home"), "bin", "java").toString())
                .add("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow")
                .add("-Djava.io.tmpdir=" + temporaryDirectory)
                .addAll(arguments)
                .build();
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(logFile.toFile());
        builder.environment().put("CLASSPATH", classPath.stream().map(Path::toString).collect(joining(File.pathSeparator)));
        return new ChildJvm(builder.start(), logFile);
    }

    private ChildJvm(Process process, Path logFile)
    {
        this.process = requireNonNull(process, "process is null");
        this.logFile = requireNonNull(logFile, "logFile is null");
    }

    public Path logFile()
    {
        return logFile;
    }

    public String output()
            throws IOException
    {
        return new String(Files.readAllBytes(logFile), UTF_8);
    }

    /**
     * Writes a line to the program's input.
     */
    public void send(String line)
            throws IOException
    {
        process.getOutputStream().write((line + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    public void checkAlive()
            throws IOException
    {
        if (!process.isAlive()) {
            throw failure("exited with status " + process.exitValue());
        }
    }

    /**
     * Closes the program's input and waits for it to exit normally.
     */
    public void finish(Duration timeout)
            throws IOException, InterruptedException
    {
        process.getOutputStream().close();
        if (!process.waitFor(timeout)) {
            throw failure("did not finish in %s seconds".formatted(timeout.toSeconds()));
        }
        if (process.exitValue() != 0) {
            throw failure("exited with status " + process.exitValue());
        }
    }

    public IOException failure(String problem)
            throws IOException
    {
        String output = output();
        return new IOException("The process %s. Its output ends with:%n%s".formatted(problem, output.substring(Math.max(0, output.length() - REPORTED_LOG_CHARACTERS))));
    }

    @Override
    public void close()
    {
        process.destroyForcibly().onExit().join();
    }
}
