package dev.trinopaimon.format.index.file;

import io.trino.spi.block.Block;

import java.io.IOException;

/**
 * Builds one index of one column of a data file.
 */
interface IndexBuilder
{
    void add(Block block);

    byte[] serialize()
            throws IOException;

    long retainedBytes();
}
