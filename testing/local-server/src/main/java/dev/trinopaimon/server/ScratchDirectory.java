package dev.trinopaimon.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

import static com.google.common.io.MoreFiles.deleteRecursively;
import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;

/**
 * Temporary directories for command-line programs, which may end by Ctrl-C or {@code System.exit}.
 */
public final class ScratchDirectory
{
    private ScratchDirectory() {}

    /**
     * When this JVM exits, the processes that it started are stopped and the directory is deleted.
     */
    public static Path create()
            throws IOException
    {
        Path directory = Files.createTempDirectory("trino-paimon-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(directory)));
        return directory;
    }

    private static void delete(Path directory)
    {
        ProcessHandle.current().children().forEach(child -> {
            child.destroyForcibly();
            child.onExit().join();
        });
        try {
            deleteRecursively(directory, ALLOW_INSECURE);
        }
        catch (IOException e) {
            System.err.printf("Cannot delete %s: %s%n", directory, e);
        }
    }
}
