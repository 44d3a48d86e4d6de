package dev.trinopaimon.files.avro;

import io.trino.spi.block.BlockBuilder;
import org.apache.avro.io.Decoder;

import java.io.IOException;

/**
 * Decodes one value and appends it to a block.
 */
interface AvroValueReader
{
    void read(Decoder input, BlockBuilder output)
            throws IOException;
}
