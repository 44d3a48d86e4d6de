package dev.trinopaimon.reader.engine;

import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.ProjectedPage;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.row.RowKind;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.BigintType;

import java.util.Optional;

import static java.util.Objects.requireNonNull;

/**
 * Stored records of a primary-key table, in the channels of a {@code MergeLayout}. What their file's metadata tells
 * spares decoding sequence numbers and row kinds.
 */
public final class RecordPage
{
    private final SourcePage page;
    private final Origin origin;
    private final int size;
    private Optional<ByteArrayBlock> kinds = Optional.empty();
    private Optional<Block> sequenceNumbers = Optional.empty();

    /**
     * What is known about all records of a file or buffer.
     */
    public record Origin(Optional<DataFileMeta> file, int level, long minSequenceNumber, long maxSequenceNumber, boolean mayHaveRetractions)
    {
        public static final Origin BUFFER = new Origin(Optional.empty(), 0, Long.MIN_VALUE, Long.MAX_VALUE, true);

        public static Origin of(DataFileMeta file)
        {
            return new Origin(Optional.of(file), file.level(), file.minSequenceNumber(), file.maxSequenceNumber(), file.mayHaveRetractions());
        }
    }

    public RecordPage(SourcePage page, Origin origin)
    {
        this.page = requireNonNull(page, "page is null");
        this.size = page.getPositionCount();
        this.origin = requireNonNull(origin, "origin is null");
    }

    public Origin origin()
    {
        return origin;
    }

    public int size()
    {
        return size;
    }

    public Block block(int channel)
    {
        return page.getBlock(channel);
    }

    public byte kind(int position)
    {
        if (kinds.isEmpty()) {
            kinds = Optional.of((ByteArrayBlock) Blocks.flatten(block(page.getChannelCount() - 1)));
        }
        return kinds.orElseThrow().getByte(position);
    }

    public boolean isRetraction(int position)
    {
        return origin.mayHaveRetractions() && RowKind.isRetraction(kind(position));
    }

    public long sequenceNumber(int position)
    {
        if (sequenceNumbers.isEmpty()) {
            sequenceNumbers = Optional.of(block(page.getChannelCount() - 2));
        }
        return BigintType.BIGINT.getLong(sequenceNumbers.orElseThrow(), position);
    }

    /**
     * Gives the leading channels of some positions. This page cannot be used afterwards.
     */
    public SourcePage narrow(int[] positions, int count, int channelCount)
    {
        if (count < size) {
            page.selectPositions(positions, 0, count);
        }
        return new ProjectedPage(page, channelCount, page::getBlock);
    }

    public long retainedSizeInBytes()
    {
        return page.getRetainedSizeInBytes();
    }
}
