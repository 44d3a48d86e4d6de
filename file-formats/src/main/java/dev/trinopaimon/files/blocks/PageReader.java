package dev.trinopaimon.files.blocks;

import io.trino.spi.connector.SourcePage;

import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A stream of pages whose columns load on first use. A page can load columns only until the next call to {@link #nextPage}.
 * Failures are {@link TrinoException}s that name the table and the file.
 */
public interface PageReader
        extends AutoCloseable
{
    /**
     * Returns empty at the end. A page may have no rows, and then perhaps no channels, which lets a caller yield during long stretches without output.
     */
    Optional<SourcePage> nextPage();

    @Override
    void close();

    /**
     * Transforms the pages that have rows.
     */
    default PageReader map(UnaryOperator<SourcePage> mapper)
    {
        PageReader source = this;
        return new PageReader()
        {
            @Override
            public Optional<SourcePage> nextPage()
            {
                return source.nextPage().map(page -> page.getPositionCount() == 0 ? page : mapper.apply(page));
            }

            @Override
            public void close()
            {
                source.close();
            }
        };
    }
}
