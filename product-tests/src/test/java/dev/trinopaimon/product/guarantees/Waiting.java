package dev.trinopaimon.product.guarantees;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;

import java.time.Duration;
import java.util.function.BooleanSupplier;

import static org.assertj.core.api.Assertions.assertThat;

final class Waiting
{
    // Only a hang takes this long
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private Waiting() {}

    static void until(String what, BooleanSupplier condition)
    {
        Stopwatch stopwatch = Stopwatch.createStarted();
        while (!condition.getAsBoolean()) {
            assertThat(stopwatch.elapsed()).as("waiting until %s", what).isLessThan(PATIENCE);
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(2).plus(stopwatch.elapsed().dividedBy(100)));
        }
    }
}
