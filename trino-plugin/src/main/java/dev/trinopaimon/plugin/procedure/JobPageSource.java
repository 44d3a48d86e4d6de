package dev.trinopaimon.plugin.procedure;

import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.plugin.scan.MeteredPageSource;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static java.util.Objects.requireNonNull;

/**
 * Runs one job a step at a time, and then emits its result as a single row.
 */
final class JobPageSource
        extends MeteredPageSource
{
    private final int index;
    private final Function<ReadContext, Job> starter;
    private final JobSlots slots;
    private final CompletableFuture<Void> ticket;
    private final MemoryContext memory;

    private Optional<Job> job = Optional.empty();
    private boolean finished;

    JobPageSource(int index, long expectedBytes, Function<ReadContext, Job> starter, JobSlots slots, MemoryContext memory)
    {
        super(ReadContext.reportingTo(memory));
        this.index = index;
        this.starter = requireNonNull(starter, "starter is null");
        this.slots = requireNonNull(slots, "slots is null");
        this.memory = requireNonNull(memory, "memory is null");
        this.ticket = slots.request(expectedBytes);
    }

    @Override
    public CompletableFuture<?> isBlocked()
    {
        // A copy, because the engine may cancel what it is given
        return ticket.isDone() ? NOT_BLOCKED : ticket.copy();
    }

    @Override
    public SourcePage getNextSourcePage()
    {
        if (finished || !ticket.isDone()) {
            return null;
        }
        if (job.isEmpty()) {
            job = Optional.of(starter.apply(context));
        }
        Optional<String> result = job.orElseThrow().step();
        if (result.isEmpty()) {
            memory.setBytes(context.memory().getBytes());
            return null;
        }
        close();
        memory.setBytes(0);
        return SourcePage.create(writeNativeValue(VARBINARY, new JobResult(index, result.orElseThrow()).toSlice()));
    }

    @Override
    public boolean isFinished()
    {
        return finished;
    }

    @Override
    public void close()
    {
        if (finished) {
            return;
        }
        finished = true;
        try {
            job.ifPresent(Job::close);
        }
        finally {
            slots.release(ticket);
        }
    }
}
