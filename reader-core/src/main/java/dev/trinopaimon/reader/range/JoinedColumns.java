package dev.trinopaimon.reader.range;

import io.trino.spi.block.Block;

/**
 * Columns of a row range that are fetched by position, for the rows that another file has given. Positions only ascend.
 */
interface JoinedColumns
        extends AutoCloseable
{
    /**
     * Moves on to a position, and returns the end of the stretch that {@link #block} can then give.
     */
    long seek(long position);

    Block block(int column, Block positions);

    @Override
    void close();
}
