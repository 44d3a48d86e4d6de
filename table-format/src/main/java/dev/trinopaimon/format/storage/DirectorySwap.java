package dev.trinopaimon.format.storage;

import com.google.common.base.Throwables;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Optional;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

/**
 * Linux's atomic exchange of two directories, which the JDK does not offer.
 */
final class DirectorySwap
{
    private static final int AT_FDCWD = -100;
    private static final int RENAME_EXCHANGE = 2;
    private static final Optional<MethodHandle> RENAME = findRename();

    private DirectorySwap() {}

    /**
     * Returns false, and has changed nothing, if either is missing or the system cannot do it.
     */
    static boolean swap(Path first, Path second)
            throws IOException
    {
        if (RENAME.isEmpty()) {
            return false;
        }
        try (Arena arena = Arena.ofConfined()) {
            return (int) RENAME.orElseThrow().invokeExact(AT_FDCWD, arena.allocateFrom(first.toString()), AT_FDCWD, arena.allocateFrom(second.toString()), RENAME_EXCHANGE) == 0;
        }
        catch (Throwable e) {
            Throwables.throwIfUnchecked(e);
            throw new IOException(e);
        }
    }

    @SuppressWarnings("restricted")
    private static Optional<MethodHandle> findRename()
    {
        try {
            Linker linker = Linker.nativeLinker();
            return linker.defaultLookup().find("renameat2").map(function -> linker.downcallHandle(function, FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, JAVA_INT, ADDRESS, JAVA_INT)));
        }
        catch (IllegalCallerException | UnsupportedOperationException _) {
            // The JVM allows no native calls
            return Optional.empty();
        }
    }
}
