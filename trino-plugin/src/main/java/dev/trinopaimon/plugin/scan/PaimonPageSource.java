package dev.trinopaimon.plugin.scan;

import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metrics;

import java.util.Optional;

public final class PaimonPageSource
        extends MeteredPageSource
{
    private final PageReader reader;
    private final MemoryContext memory;
    private boolean finished;

    public PaimonPageSource(PageReader reader, ReadContext context, MemoryContext memory)
    {
        super(context);
        this.reader = reader;
        this.memory = memory;
    }

    @Override
    public SourcePage getNextSourcePage()
    {
        Optional<SourcePage> page = reader.nextPage();
        finished = page.isEmpty();
        memory.setBytes(context.memory().getBytes() + context.tails().retainedBytes());
        // Null lets the engine yield
        return page.filter(rows -> rows.getPositionCount() > 0).orElse(null);
    }

    @Override
    public boolean isFinished()
    {
        return finished;
    }

    @Override
    public Metrics getMetrics()
    {
        return ScanMetrics.toMetrics(context.metrics());
    }

    @Override
    public void close()
    {
        finished = true;
        reader.close();
    }
}
