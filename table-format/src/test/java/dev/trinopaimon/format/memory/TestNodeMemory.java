package dev.trinopaimon.format.memory;

import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

@Timeout(60)
final class TestNodeMemory
{
    private static final Duration FOREVER = Duration.ofHours(1);

    @Test
    void testBuffersShareWhatIsLeft()
    {
        NodeMemory memory = NodeMemory.isolated(1000, 400, FOREVER);
        try (NodeMemory.Reservation first = memory.forBuffer(() -> {});
                NodeMemory.Reservation second = memory.forBuffer(() -> {});
                NodeMemory.Reservation index = memory.forStatement("an index")) {
            assertThat(first.share(0)).isEqualTo(400);
            assertThat(second.share(0)).isEqualTo(200);
            index.setBytes(800);
            assertThat(first.share(0)).isEqualTo(100);
            second.close();
            assertThat(first.share(0)).isEqualTo(200);
        }
    }

    @Test
    void testRequestWaitsForARelease()
            throws InterruptedException
    {
        NodeMemory memory = NodeMemory.isolated(1000, 0, FOREVER);
        NodeMemory.Reservation first = memory.forStatement("first");
        NodeMemory.Reservation second = memory.forStatement("second");
        first.setBytes(600);
        assertThat(second.trySetBytes(600)).isFalse();
        CompletableFuture<Void> waiting = start(() -> second.setBytes(600));
        awaitWaiter(memory);

        first.close();
        waiting.join();
        assertThat(memory.requiredBytes()).isEqualTo(600);
        assertThatThrownBy(() -> second.setBytes(1001))
                .isInstanceOfSatisfying(TrinoException.class, e -> assertThat(e.getErrorCode()).isEqualTo(StandardErrorCode.EXCEEDED_LOCAL_MEMORY_LIMIT.toErrorCode()));
    }

    @Test
    void testGrowingStepsAllFinish()
    {
        NodeMemory memory = NodeMemory.isolated(1000, 0, FOREVER);
        CyclicBarrier started = new CyclicBarrier(8);
        List<CompletableFuture<Void>> steps = IntStream.range(0, 8).mapToObj(_ -> start(() -> {
            try (NodeMemory.Reservation step = memory.forStep("a step")) {
                step.setBytes(50);
                await(started);
                for (int bytes = 60; bytes <= 500; bytes += 10) {
                    step.setBytes(bytes);
                    assertThat(memory.requiredBytes()).isLessThanOrEqualTo(1000);
                    Thread.yield();
                }
            }
        })).toList();
        steps.forEach(CompletableFuture::join);
        assertThat(memory.requiredBytes()).isZero();
    }

    @Test
    void testDeadlockFailsOnlyOne()
    {
        NodeMemory memory = NodeMemory.isolated(1000, 0, Duration.ofSeconds(1));
        CyclicBarrier started = new CyclicBarrier(2);
        List<CompletableFuture<Void>> statements = IntStream.range(0, 2).mapToObj(_ -> start(() -> {
            try (NodeMemory.Reservation index = memory.forStatement("an index")) {
                index.setBytes(450);
                await(started);
                index.setBytes(900);
            }
        })).toList();
        assertThat(statements.stream().map(statement -> statement.handle((_, failure) -> failure == null).join())).containsExactlyInAnyOrder(true, false);
    }

    @Test
    void testInterruptEndsAWait()
    {
        NodeMemory memory = NodeMemory.isolated(1000, 0, FOREVER);
        try (NodeMemory.Reservation holder = memory.forStatement("holder")) {
            holder.setBytes(1000);
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> memory.forStep("a step").setBytes(1)).hasMessageContaining("Not enough memory for a step");
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    private static CompletableFuture<Void> start(Runnable work)
    {
        return CompletableFuture.runAsync(work, task -> Thread.ofPlatform().daemon().start(task));
    }

    private static void awaitWaiter(NodeMemory memory)
            throws InterruptedException
    {
        while (memory.waitingThreads() == 0) {
            Thread.sleep(1);
        }
    }

    private static void await(CyclicBarrier barrier)
    {
        try {
            barrier.await();
        }
        catch (InterruptedException | BrokenBarrierException e) {
            throw new IllegalStateException(e);
        }
    }
}
