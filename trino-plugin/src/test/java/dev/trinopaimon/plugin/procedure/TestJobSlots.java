package dev.trinopaimon.plugin.procedure;

import org.junit.jupiter.api.Test;

import java.util.concurrent.CompletableFuture;

import static org.assertj.core.api.Assertions.assertThat;

final class TestJobSlots
{
    @Test
    void testSlotsPassOnInOrder()
    {
        JobSlots slots = new JobSlots(1);
        CompletableFuture<Void> running = slots.request();
        CompletableFuture<Void> cancelled = slots.request();
        CompletableFuture<Void> next = slots.request();
        CompletableFuture<Void> last = slots.request();
        assertThat(running).isDone();

        slots.release(cancelled);
        assertThat(next).isNotDone();

        slots.release(running);
        slots.release(running);
        assertThat(next).isDone();
        assertThat(last).isNotDone();
    }
}
