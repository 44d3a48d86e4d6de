package dev.trinopaimon.reader.merge;

import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.engine.KeyRecords;
import dev.trinopaimon.reader.engine.RecordPage;
import io.trino.spi.Page;
import io.trino.spi.connector.SourcePage;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Merges the records of one unsorted page, which may repeat keys, through the same outputs as runs are merged.
 */
final class BufferReader
        implements PageReader
{
    private static final int MAX_PAGE_ROWS = 8192;
    private static final long MAX_PAGE_BYTES = 4 << 20;

    private final RecordPage buffer;
    private final KeySorter.Sorted sorted;
    private final SortedRecordsOutput output;
    private final KeyRecords versions = new KeyRecords();
    private final int pageRows;
    private int next;

    BufferReader(MergeLayout layout, Page records)
    {
        List<DataField> keys = layout.table().schema().keyFields();
        VersionOrder versionOrder = new VersionOrder(layout);
        RecordPage buffer = new RecordPage(SourcePage.create(records), RecordPage.Origin.BUFFER);
        this.buffer = buffer;
        this.sorted = KeySorter.sort(keys, layout.channelsOf(keys), records, (left, right) -> versionOrder.compare(buffer, left, buffer, right));
        this.output = new SortedRecordsOutput(layout, false);
        this.pageRows = Math.clamp(MAX_PAGE_BYTES * records.getPositionCount() / Math.max(1, records.getSizeInBytes()), 1, MAX_PAGE_ROWS);
    }

    @Override
    public Optional<SourcePage> nextPage()
    {
        int[] positions = sorted.positions();
        while (next < positions.length && output.size() < pageRows) {
            int end = sorted.sameKey().get(next + 1) ? sorted.sameKey().nextClearBit(next + 1) : next + 1;
            if (end == next + 1) {
                output.addUnique(0, buffer, positions[next], positions[next] + 1);
            }
            else {
                versions.clear();
                for (int index = next; index < end; index++) {
                    versions.add(0, buffer, positions[index]);
                }
                output.addVersions(versions);
            }
            next = end;
        }
        List<SourcePage> pages = new ArrayList<>(1);
        output.drain(_ -> true, pages::add);
        return pages.stream().findFirst();
    }

    @Override
    public void close() {}
}
