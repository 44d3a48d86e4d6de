package dev.trinopaimon.reader.file;

import dev.trinopaimon.files.blocks.BlockCast;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.LazyPage;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.ProjectedPage;
import dev.trinopaimon.files.io.FileInput;
import dev.trinopaimon.files.io.FormatReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.files.io.RowSpan;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.BigintType.BIGINT;

/**
 * Makes pages in today's schema from the batches of a file.
 */
final class DataFileReader
        implements PageReader
{
    private final FileInput input;
    private final FormatReader reader;
    private final List<ColumnMapping.Source> sources;
    private final List<BlockCast> casts;
    private final boolean hasCasts;
    private final int columnCount;
    private final LiveRows liveRows;
    private final ReadContext context;
    private boolean closed;

    /**
     * @param context its memory is released on close
     */
    DataFileReader(FileInput input, FormatReader reader, List<ColumnMapping.Source> sources, int columnCount, LiveRows liveRows, ReadContext context)
    {
        this.input = input;
        this.reader = reader;
        this.sources = sources;
        this.casts = sources.stream().map(this::castOf).collect(toImmutableList());
        this.hasCasts = casts.stream().anyMatch(cast -> cast != BlockCast.IDENTITY);
        this.columnCount = columnCount;
        this.liveRows = liveRows;
        this.context = context;
    }

    @Override
    public Optional<SourcePage> nextPage()
    {
        if (closed) {
            return Optional.empty();
        }
        Optional<FormatReader.Batch> batch;
        try {
            batch = reader.nextBatch().filter(next -> next.rows().isEmpty() || !liveRows.endsBefore(next.rows().getFirst().start()));
        }
        catch (IOException | RuntimeException e) {
            throw input.failure(e);
        }
        if (batch.isEmpty()) {
            close();
        }
        return batch.map(this::toPage);
    }

    private SourcePage toPage(FormatReader.Batch batch)
    {
        if (!batch.rows().isEmpty() && liveRows.skips(batch.rows())) {
            context.metrics().add(ReadCounter.ROWS_SKIPPED, batch.rowCount());
            return SourcePage.create(0);
        }
        Block[] columns = new Block[columnCount];
        SourcePage page = new LazyPage(batch.rowCount(), sources.size(), channel -> switch (sources.get(channel)) {
            case ColumnMapping.Constant constant -> RunLengthEncodedBlock.create(constant.value(), batch.rowCount());
            case ColumnMapping.Position _ -> positions(batch);
            case ColumnMapping.Stored stored -> load(batch, columns, stored);
            case ColumnMapping.Tracked tracked -> fillGaps(batch, load(batch, columns, tracked.stored()), tracked);
        });
        context.metrics().add(ReadCounter.ROWS_READ, batch.rowCount());
        context.metrics().add(ReadCounter.ROWS_DELETED_BY_VECTOR, liveRows.select(page, batch.rows()));
        // Casts follow the selection, so that a value which cannot be cast fails a read only while its row is live
        return hasCasts ? new ProjectedPage(page, casts.size(), channel -> casts.get(channel).apply(page.getBlock(channel))) : page;
    }

    private BlockCast castOf(ColumnMapping.Source source)
    {
        if (!(source instanceof ColumnMapping.Stored stored) || stored.cast() == BlockCast.IDENTITY) {
            return BlockCast.IDENTITY;
        }
        return block -> {
            try {
                return stored.cast().apply(block);
            }
            catch (RuntimeException e) {
                throw failure(stored, e);
            }
        };
    }

    private TrinoException failure(ColumnMapping.Stored source, RuntimeException exception)
    {
        return input.failure("column '%s' of data file".formatted(source.name()), exception);
    }

    private Block load(FormatReader.Batch batch, Block[] columns, ColumnMapping.Stored source)
    {
        try {
            if (columns[source.column()] == null) {
                columns[source.column()] = batch.columns().apply(source.column());
            }
            return columns[source.column()];
        }
        catch (RuntimeException e) {
            throw failure(source, e);
        }
    }

    private Block fillGaps(FormatReader.Batch batch, Block stored, ColumnMapping.Tracked source)
    {
        Block positions = positions(batch);
        long[] values = new long[batch.rowCount()];
        for (int index = 0; index < values.length; index++) {
            if (!stored.isNull(index)) {
                values[index] = BIGINT.getLong(stored, index);
                continue;
            }
            long base = source.base().orElseThrow(() -> failure(source.stored(), new IllegalArgumentException("a row has no id, and its manifest entry gives none")));
            values[index] = base + (source.counts() ? BIGINT.getLong(positions, index) : 0);
        }
        return Blocks.ofLongs(values);
    }

    private static Block positions(FormatReader.Batch batch)
    {
        long[] positions = new long[batch.rowCount()];
        int index = 0;
        for (RowSpan span : batch.rows()) {
            for (long position = span.start(); position < span.end(); position++) {
                positions[index++] = position;
            }
        }
        return Blocks.ofLongs(positions);
    }

    @Override
    public void close()
    {
        if (closed) {
            return;
        }
        closed = true;
        try (input) {
            reader.close();
        }
        catch (IOException e) {
            throw input.failure(e);
        }
        finally {
            context.memory().close();
        }
    }
}
