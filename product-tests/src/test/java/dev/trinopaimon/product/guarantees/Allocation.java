package dev.trinopaimon.product.guarantees;

import com.sun.management.ThreadMXBean;

import java.lang.management.ManagementFactory;
import java.util.function.Supplier;

import static org.assertj.core.api.Assertions.assertThat;

final class Allocation
{
    // Far above what the tiny inputs need, and far below what a damaged length can ask for
    private static final long LIMIT = 128 << 20;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Allocation() {}

    static <T> T bounded(Supplier<T> work)
    {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        try {
            return work.get();
        }
        finally {
            assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).as("allocated bytes").isLessThan(LIMIT);
        }
    }
}
