package dev.trinopaimon.reader.merge;

import dev.trinopaimon.format.TableName;
import dev.trinopaimon.reader.engine.RecordPage;
import io.trino.spi.TrinoException;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.connector.SourcePage;

import java.util.Optional;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_DATA;
import static io.airlift.slice.SizeOf.sizeOf;

/**
 * A place in a run: its current page, the prefixes of that page's keys, and the positions that are still to merge.
 */
final class RunCursor
{
    private static final RecordPage NO_PAGE = new RecordPage(SourcePage.create(0), RecordPage.Origin.BUFFER);

    private final TableName table;
    private final SortedRun run;
    private final KeyOrder order;
    private final KeyBounds bounds;
    private boolean finished;

    RecordPage page = NO_PAGE;
    ValueBlock[] keys = new ValueBlock[0];
    long[] prefixes = new long[0];
    int position;
    int end;

    RunCursor(TableName table, SortedRun run, KeyOrder order, KeyBounds bounds)
    {
        this.table = table;
        this.run = run;
        this.order = order;
        this.bounds = bounds;
    }

    boolean pageDone()
    {
        return position == end;
    }

    boolean finished()
    {
        return finished;
    }

    /**
     * Moves to the next page that has keys in range, or finishes.
     */
    void nextPage()
    {
        while (pageDone() && !finished) {
            // A page that ended early has reached the upper bound
            Optional<RecordPage> next = end < page.size() ? Optional.empty() : run.nextPage();
            finished = next.isEmpty();
            page = next.orElse(NO_PAGE);
            position = 0;
            end = 0;
            if (page.size() > 0) {
                loadKeys();
                end = bounds.end(keys[0]);
                position = Math.min(end, bounds.start(keys[0]));
            }
        }
        if (finished) {
            close();
        }
    }

    private void loadKeys()
    {
        ValueBlock[] previous = keys;
        keys = order.keyBlocks(page::block);
        if (prefixes.length < page.size()) {
            prefixes = new long[page.size()];
        }
        order.prefixes(keys, prefixes);
        // A merge of unsorted records would return a key twice, or a deleted row
        page.origin().file().ifPresent(file -> {
            boolean follows = previous.length == 0 || order.compare(previous, previous[0].getPositionCount() - 1, keys, 0) < 0;
            if (!follows || !order.isAscending(keys, prefixes)) {
                throw new TrinoException(PAIMON_BAD_DATA, "Cannot read table %s: the keys of data file %s repeat or are out of order. Restore the file from a copy, or roll back to a snapshot without it"
                        .formatted(table, file.fileName()));
            }
        });
    }

    long retainedSizeInBytes()
    {
        return page.retainedSizeInBytes() + sizeOf(prefixes);
    }

    void close()
    {
        run.close();
    }
}
