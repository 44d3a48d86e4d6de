package dev.trinopaimon.files.io;

import io.trino.spi.block.Block;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * Decodes the columns of a {@link StoredRead} from one file format, into storage types.
 * What it cannot decode is a {@code NOT_SUPPORTED} error that gives only the reason.
 */
public interface FormatReader
        extends Closeable
{
    /**
     * @param rows where the rows lie in the file, ascending
     * @param columns loads a column, at most once and only before the next batch
     */
    record Batch(int rowCount, List<RowSpan> rows, IntFunction<Block> columns) {}

    Optional<Batch> nextBatch()
            throws IOException;
}
