package dev.trinopaimon.maintenance.compaction;

import dev.trinopaimon.files.blocks.PageReader;
import io.trino.spi.Page;
import io.trino.spi.connector.SourcePage;

import java.util.Optional;
import java.util.function.Consumer;

/**
 * Carries out a {@link Rewrite}.
 */
interface Rewriter
        extends AutoCloseable
{
    /**
     * Handles one page, and returns false once there is none left.
     */
    boolean advance();

    @Override
    void close();

    /**
     * Hands the reader's next page to the writer, and returns false once there is none left.
     */
    static boolean copyPage(PageReader reader, Consumer<Page> writer)
    {
        Optional<SourcePage> page = reader.nextPage();
        page.filter(rows -> rows.getPositionCount() > 0).map(SourcePage::getPage).ifPresent(writer);
        return page.isPresent();
    }
}
