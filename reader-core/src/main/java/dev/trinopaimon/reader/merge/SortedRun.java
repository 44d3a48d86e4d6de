package dev.trinopaimon.reader.merge;

import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.reader.engine.RecordPage;
import io.trino.spi.connector.SourcePage;

import java.util.Optional;

/**
 * Records in key order with no key twice, in the channels of a {@link MergeLayout}.
 */
public interface SortedRun
        extends AutoCloseable
{
    /**
     * Returns empty at the end. The previous page can load no more columns afterwards.
     */
    Optional<RecordPage> nextPage();

    @Override
    void close();

    /**
     * A run of records that come from no file.
     */
    static SortedRun of(PageReader records)
    {
        return new SortedRun()
        {
            @Override
            public Optional<RecordPage> nextPage()
            {
                return Pages.next(records).map(page -> new RecordPage(SourcePage.create(page), RecordPage.Origin.BUFFER));
            }

            @Override
            public void close()
            {
                records.close();
            }
        };
    }
}
