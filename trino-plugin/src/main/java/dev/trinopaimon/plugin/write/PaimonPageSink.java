package dev.trinopaimon.plugin.write;

import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.writer.InsertWriter;
import dev.trinopaimon.writer.WriteContext;
import dev.trinopaimon.writer.commit.BucketChange;
import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorPageSink;

import java.util.Collection;
import java.util.concurrent.CompletableFuture;

import static com.google.common.collect.ImmutableList.toImmutableList;

public final class PaimonPageSink
        implements ConnectorPageSink
{
    private final TableSemantics table;
    private final InsertWriter inserts;

    public PaimonPageSink(WriteContext context)
    {
        this.table = context.table().semantics();
        this.inserts = new InsertWriter(context);
    }

    @Override
    public CompletableFuture<?> appendPage(Page page)
    {
        inserts.insert(RoutingColumns.toStorage(table, table.schema().fields(), page));
        return NOT_BLOCKED;
    }

    @Override
    public CompletableFuture<Collection<Slice>> finish()
    {
        return CompletableFuture.completedFuture(inserts.writer().finish().stream().map(BucketChange::toFragment).collect(toImmutableList()));
    }

    @Override
    public void abort()
    {
        inserts.writer().abort();
    }

    @Override
    public long getCompletedBytes()
    {
        return inserts.writer().writtenBytes();
    }

    @Override
    public long getMemoryUsage()
    {
        return inserts.writer().retainedBytes();
    }
}
