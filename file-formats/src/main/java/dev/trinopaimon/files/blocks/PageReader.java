package dev.trinopaimon.files.blocks;

import io.trino.spi.connector.SourcePage;

import java.util.Iterator;
import java.util.Optional;
import java.util.function.Supplier;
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

    /**
     * Pages without channels.
     */
    static PageReader ofRowCount(long rows)
    {
        return new PageReader()
        {
            private long remaining = rows;

            @Override
            public Optional<SourcePage> nextPage()
            {
                int size = (int) Math.min(remaining, 1 << 16);
                remaining -= size;
                return size > 0 ? Optional.of(SourcePage.create(size)) : Optional.empty();
            }

            @Override
            public void close() {}
        };
    }

    /**
     * Opens each reader when the one before it has ended.
     */
    static PageReader concat(Iterator<Supplier<PageReader>> readers)
    {
        return new PageReader()
        {
            private PageReader current = ofRowCount(0);

            @Override
            public Optional<SourcePage> nextPage()
            {
                Optional<SourcePage> page = current.nextPage();
                while (page.isEmpty() && readers.hasNext()) {
                    close();
                    current = readers.next().get();
                    page = current.nextPage();
                }
                return page;
            }

            @Override
            public void close()
            {
                PageReader open = current;
                current = ofRowCount(0);
                open.close();
            }
        };
    }
}
