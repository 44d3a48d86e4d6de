package dev.trinopaimon.writer.testing;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.TrinoInputStream;
import io.trino.filesystem.TrinoOutputFile;
import org.junit.jupiter.api.function.Executable;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Opens a table on real local storage whose every I/O operation passes through a test's hands.
 */
public final class WatchedStorage
{
    private static final Set<Class<?>> WATCHED_TYPES = ImmutableSet.of(TrinoFileSystem.class, TrinoInputFile.class, TrinoOutputFile.class);

    private WatchedStorage() {}

    public interface Operation
    {
        Object run()
                throws Throwable;
    }

    public interface Watcher
    {
        /**
         * @param name the method and its location, such as {@code publish file:///.../snapshot-2}
         */
        Object around(String name, Operation operation)
                throws Throwable;
    }

    /**
     * A watcher that also sees each read, seek and close of an open file.
     */
    public interface ReadWatcher
            extends Watcher {}

    public static Table open(OracleTable table, Watcher watcher)
    {
        return table.open(watch(table.open().location().storage(), watcher));
    }

    public static Storage watch(Storage storage, Watcher watcher)
    {
        return watch(Storage.class, storage, "", watcher);
    }

    /**
     * Lets a rival act once, just before the first operation whose name matches.
     */
    public static Table interruptedBy(OracleTable table, String namePattern, Runnable rival)
    {
        AtomicBoolean done = new AtomicBoolean();
        return open(table, (name, operation) -> {
            if (name.matches(namePattern) && !done.getAndSet(true)) {
                rival.run();
            }
            return operation.run();
        });
    }

    private static <T> T watch(Class<T> type, Object target, String parentLocation, Watcher watcher)
    {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
            String location = arguments != null && arguments[0] instanceof Location first ? first.toString() : parentLocation;
            if (method.getName().equals("deleteFiles")) {
                // One file at a time, so that a fault can strike in the middle
                return InvocationHandler.invokeDefault(proxy, method, arguments);
            }
            if (WATCHED_TYPES.contains(method.getReturnType())) {
                return watch(method.getReturnType(), invoke(target, method, arguments), location, watcher);
            }
            if (Arrays.asList(method.getExceptionTypes()).contains(IOException.class)) {
                Object result = watcher.around(method.getName() + " " + location, () -> invoke(target, method, arguments));
                return switch (result) {
                    case OutputStream stream -> new WatchedOutput(stream, location, watcher);
                    case TrinoInput input when watcher instanceof ReadWatcher -> watch(TrinoInput.class, input, location, watcher);
                    case TrinoInputStream stream when watcher instanceof ReadWatcher -> new WatchedInput(stream, location, watcher);
                    case null, default -> result;
                };
            }
            return invoke(target, method, arguments);
        }));
    }

    /**
     * Its operations are the first {@code write}, and {@code finish} for the close.
     */
    private static final class WatchedOutput
            extends FilterOutputStream
    {
        private final String location;
        private final Watcher watcher;
        private boolean written;
        private boolean closed;

        WatchedOutput(OutputStream output, String location, Watcher watcher)
        {
            super(output);
            this.location = location;
            this.watcher = watcher;
        }

        @Override
        public void write(byte[] buffer, int offset, int length)
                throws IOException
        {
            if (written) {
                out.write(buffer, offset, length);
                return;
            }
            written = true;
            pass("write", () -> out.write(buffer, offset, length));
        }

        @Override
        public void close()
                throws IOException
        {
            try (OutputStream output = out) {
                if (!closed) {
                    closed = true;
                    pass("finish", output::close);
                }
            }
        }

        private void pass(String name, Executable operation)
                throws IOException
        {
            run(watcher, name + " " + location, operation);
        }
    }

    private static final class WatchedInput
            extends TrinoInputStream
    {
        private final TrinoInputStream input;
        private final String location;
        private final Watcher watcher;

        WatchedInput(TrinoInputStream input, String location, Watcher watcher)
        {
            this.input = input;
            this.location = location;
            this.watcher = watcher;
        }

        @Override
        public long getPosition()
                throws IOException
        {
            return input.getPosition();
        }

        @Override
        public void seek(long position)
                throws IOException
        {
            run(watcher, "seek " + location, () -> input.seek(position));
        }

        @Override
        public int read()
                throws IOException
        {
            return (int) call(watcher, "read " + location, input::read);
        }

        @Override
        public int read(byte[] buffer, int offset, int length)
                throws IOException
        {
            return (int) call(watcher, "read " + location, () -> input.read(buffer, offset, length));
        }

        @Override
        public void close()
                throws IOException
        {
            input.close();
            run(watcher, "close " + location, () -> {});
        }
    }

    private static void run(Watcher watcher, String name, Executable operation)
            throws IOException
    {
        call(watcher, name, () -> {
            operation.execute();
            return null;
        });
    }

    private static Object call(Watcher watcher, String name, Operation operation)
            throws IOException
    {
        try {
            return watcher.around(name, operation);
        }
        catch (Throwable e) {
            Throwables.throwIfUnchecked(e);
            throw (IOException) e;
        }
    }

    private static Object invoke(Object target, Method method, Object[] arguments)
            throws Throwable
    {
        try {
            return method.invoke(target, arguments);
        }
        catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
