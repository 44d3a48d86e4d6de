package dev.trinopaimon.reader.merge;

import dev.trinopaimon.reader.engine.RecordPage;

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
}
