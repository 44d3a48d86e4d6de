package dev.trinopaimon.plugin.write;

import com.google.common.collect.MapMaker;
import dev.trinopaimon.writer.route.BaseFiles;
import io.trino.spi.Page;
import io.trino.spi.connector.BucketFunction;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

import static java.lang.Math.floorMod;

/**
 * Maps the slots of rows to the engine's buckets. The drivers of a task share one instance, so each thread gets a
 * router of its own.
 */
final class SlotFunction
        implements BucketFunction
{
    /**
     * The engine hashes bucket numbers to a node's threads, which can leave some idle when there are few. The numbers
     * from here on happen to spread evenly over 2, 4 and 8 threads. Any offset is correct.
     */
    private static final int FIRST_BUCKET = 1635;

    private final int bucketCount;
    private final BaseFiles base;
    private final Supplier<Function<Page, IntUnaryOperator>> routers;
    // Not a ThreadLocal, whose values would outlive the query
    private final Map<Thread, PageSlots> threads = new MapMaker().weakKeys().makeMap();

    /**
     * @param base has the hash indexes that the routers use
 * @param routers a router prepares a page, and returns the slot of each position
     */
    SlotFunction(int bucketCount, BaseFiles base, Supplier<Function<Page, IntUnaryOperator>> routers)
    {
        this.base = base;
        this.bucketCount = bucketCount;
        this.routers = routers;
    }

    @Override
    public int getBucket(Page page, int position)
    {
        return floorMod(FIRST_BUCKET + slots(page).applyAsInt(position), bucketCount);
    }

    @Override
    public void getBuckets(Page page, int positionOffset, int length, int[] buckets)
    {
        IntUnaryOperator slots = slots(page);
        for (int index = 0; index < length; index++) {
            buckets[index] = floorMod(FIRST_BUCKET + slots.applyAsInt(positionOffset + index), bucketCount);
        }
    }

    private IntUnaryOperator slots(Page page)
    {
        return threads.computeIfAbsent(Thread.currentThread(), _ -> new PageSlots(routers.get())).of(page);
    }

    private final class PageSlots
    {
        private final Function<Page, IntUnaryOperator> router;
        private Optional<DriverWatch> driver = Optional.empty();
        private Page prepared = new Page(0);
        private IntUnaryOperator slots = IntUnaryOperator.identity();

        PageSlots(Function<Page, IntUnaryOperator> router)
        {
            this.router = router;
        }

        IntUnaryOperator of(Page page)
        {
            if (!isPrepared(page)) {
                if (base.hasHashIndex() && !driver.map(DriverWatch::isRunning).orElse(false)) {
                    base.retain();
                    driver = Optional.of(DriverWatch.afterDriver(base::release));
                }
                slots = router.apply(page);
                prepared = page;
            }
            return slots;
        }

        /**
         * For a merge, the engine wraps the same blocks in a new page for every row.
         */
        @SuppressWarnings("ReferenceEquality")
        private boolean isPrepared(Page page)
        {
            if (page.getChannelCount() != prepared.getChannelCount()) {
                return false;
            }
            for (int channel = 0; channel < page.getChannelCount(); channel++) {
                if (page.getBlock(channel) != prepared.getBlock(channel)) {
                    return false;
                }
            }
            return true;
        }
    }
}
