package dev.trinopaimon.plugin.procedure;

import com.google.common.collect.ImmutableList;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.concurrent.CompletableFuture;

import static org.assertj.core.api.Assertions.assertThat;

final class TestJobSlots
{
    @Test
    void testSlotsPassOnInOrder()
    {
        JobSlots slots = new JobSlots(1, 100);
        CompletableFuture<Void> running = slots.request(0);
        CompletableFuture<Void> cancelled = slots.request(0);
        CompletableFuture<Void> next = slots.request(0);
        CompletableFuture<Void> last = slots.request(0);
        assertThat(running).isDone();

        slots.release(cancelled);
        assertThat(next).isNotDone();

        slots.release(running);
        slots.release(running);
        assertThat(next).isDone();
        assertThat(last).isNotDone();
    }

    @Test
    void testJobsRunTogetherOnlyIfTheyFit()
    {
        JobSlots slots = new JobSlots(4, 100);
        CompletableFuture<Void> huge = slots.request(200);
        List<CompletableFuture<Void>> small = ImmutableList.of(slots.request(50), slots.request(50), slots.request(50));
        assertThat(huge).isDone();
        assertThat(small).noneMatch(CompletableFuture::isDone);

        slots.release(huge);
        assertThat(small).map(CompletableFuture::isDone).containsExactly(true, true, false);
    }
}
