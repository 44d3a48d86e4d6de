package dev.trinopaimon.plugin.write;

import com.google.common.util.concurrent.Uninterruptibles;

import java.time.Duration;

/**
 * Tells when Trino is done with a driver, which it does not report to a merge sink or a bucket function.
 * <p>
 * While a thread runs a driver it bears the name of the driver's task and split. Under Trino's default scheduler a
 * driver keeps its thread, blocked or not, until it ends or is cancelled. So the driver is over once the thread has
 * another name. This works on every worker, and needs no message from the coordinator.
 */
final class DriverWatch
{
    private static final String THREAD_PER_DRIVER_LOOP = "io.trino.execution.executor.dedicated.SplitProcessor";
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    private final Thread thread = Thread.currentThread();
    private final String name = thread.getName();

    /**
     * False under the time-sharing scheduler, where a driver also leaves its thread whenever it pauses.
     */
    static boolean driverKeepsThread()
    {
        return StackWalker.getInstance().walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals(THREAD_PER_DRIVER_LOOP)));
    }

    /**
     * Runs the action, on another thread, once the driver that calls this has left its thread.
     */
    static DriverWatch afterDriver(Runnable action)
    {
        DriverWatch watch = new DriverWatch();
        Thread.ofVirtual().name("paimon-driver-watch").start(() -> {
            while (watch.isRunning()) {
                Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
            }
            action.run();
        });
        return watch;
    }

    private DriverWatch() {}

    boolean isRunning()
    {
        return thread.isAlive() && thread.getName().equals(name);
    }
}
