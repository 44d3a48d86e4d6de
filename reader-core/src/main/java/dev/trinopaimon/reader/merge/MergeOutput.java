package dev.trinopaimon.reader.merge;

import dev.trinopaimon.reader.engine.KeyRecords;
import dev.trinopaimon.reader.engine.RecordPage;
import io.trino.spi.connector.SourcePage;

import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * Receives all keys of a merge in ascending order, and makes pages of them.
 */
public interface MergeOutput
{
    /**
     * Takes the keys at positions {@code from} up to {@code to}, which have no other record.
     */
    void addUnique(int run, RecordPage page, int from, int to);

    /**
     * Takes a key with two or more records, oldest first.
     */
    void addVersions(KeyRecords records);

    /**
     * Called before any run moves to its next page. The pages that the output gives may load lazily from the runs'
     * current pages, since no run moves until they have all been consumed.
     *
     * @param pageDone tells whether a run's current page is about to go
     */
    void drain(IntPredicate pageDone, Consumer<SourcePage> pages);
}
