package dev.trinopaimon.reader.range;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.trinopaimon.files.blocks.LazyPage;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.index.file.FileIndexFilter;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.spi.type.BigintType.BIGINT;
import static java.util.Comparator.comparingInt;

/**
 * Puts the rows of a {@link RowRange} together. One file leads: it is read with the filter and the deletion vector, and gives the
 * positions of its rows. The columns of the other files are fetched for those positions. A page ends where a page of any file
 * does, so no value is copied.
 */
public final class RangeReader
        implements PageReader
{
    private final PageReader lead;
    private final List<JoinedColumns> joined;
    private final List<Channel> channels;

    private SourcePage page = SourcePage.create(0);
    private int offset;

    /**
     * @param source empty for the leading file
     */
    private record Channel(Optional<JoinedColumns> source, int column) {}

    private RangeReader(PageReader lead, List<JoinedColumns> joined, List<Channel> channels)
    {
        this.lead = lead;
        this.joined = joined;
        this.channels = channels;
    }

    /**
     * All rows that are not deleted, in the order of their ids.
     */
    public static PageReader open(TableFiles table, BucketId bucket, RowRange range, List<DataField> fields, ReadContext context)
    {
        return open(table, bucket, range, fields, TupleDomain.all(), 0, range.rowCount(), context);
    }

    /**
     * @param filter a hint by field id
     * @param start with {@code end}, the positions to read
     */
    public static PageReader open(TableFiles table, BucketId bucket, RowRange range, List<DataField> fields, TupleDomain<Integer> filter, long start, long end, ReadContext context)
    {
        Map<DataField, List<LiveFile>> sources = Maps.toMap(fields, field -> sourcesOf(table, range, field));
        LiveFile leader = Collections.max(range.ordinary(), comparingInt((LiveFile file) -> range.decidedBy(table, file, filter).getDomains().map(Map::size).orElse(0))
                .thenComparing(file -> sources.containsValue(ImmutableList.of(file))));
        ListMultimap<List<LiveFile>, DataField> groups = Multimaps.index(fields, field -> sources.get(field).isEmpty() ? ImmutableList.of(leader) : sources.get(field));

        List<DataField> leadFields = new ArrayList<>(groups.get(ImmutableList.of(leader)));
        Map<DataField, Channel> channels = new HashMap<>();
        List<JoinedColumns> joined = new ArrayList<>();
        Multimaps.asMap(groups).forEach((files, columns) -> {
            Optional<JoinedColumns> source = Optional.of(files).filter(_ -> !files.equals(ImmutableList.of(leader))).map(_ -> join(table, bucket, range, files, columns, context));
            source.ifPresent(joined::add);
            columns.forEach(column -> channels.put(column, new Channel(source, columns.indexOf(column))));
        });
        if (!joined.isEmpty()) {
            leadFields.add(SystemFields.ROW_POSITION);
        }

        TupleDomain<Integer> leadFilter = range.decidedBy(table, leader, filter);
        FileRead read = FileRead.wholeFile(leader.meta(), leadFields, leadFilter).between(start, end, range.rowCount());
        FileRead narrowed = FileIndexFilter.candidates(table, bucket, leader.meta(), leadFilter).map(read::only).orElse(read);
        PageReader lead = DataFiles.open(table, bucket, new LiveFile(leader.meta(), range.anchor().deletions()), narrowed, context);
        return joined.isEmpty() ? lead : new RangeReader(lead, joined, fields.stream().map(channels::get).toList());
    }

    @Override
    public Optional<SourcePage> nextPage()
    {
        if (offset == page.getPositionCount()) {
            Optional<SourcePage> next = lead.nextPage();
            if (next.isEmpty() || next.orElseThrow().getPositionCount() == 0) {
                return next;
            }
            page = next.orElseThrow();
            offset = 0;
        }
        SourcePage leading = page;
        Block positions = leading.getBlock(leading.getChannelCount() - 1);
        int start = offset;
        long end = joined.stream().mapToLong(columns -> columns.seek(BIGINT.getLong(positions, start))).min().orElseThrow();
        offset = (int) Math.min(leading.getPositionCount(), start + Math.min(Integer.MAX_VALUE, end - BIGINT.getLong(positions, start)));
        // That was exact unless rows are left out
        while (BIGINT.getLong(positions, offset - 1) >= end) {
            offset--;
        }
        int count = offset - start;
        return Optional.of(new LazyPage(count, channels.size(), channel -> channels.get(channel).source()
                .map(source -> source.block(channels.get(channel).column(), positions.getRegion(start, count)))
                .orElseGet(() -> leading.getBlock(channels.get(channel).column()).getRegion(start, count))));
    }

    @Override
    public void close()
    {
        try (lead) {
            joined.forEach(JoinedColumns::close);
        }
    }

    /**
     * Returns no file for a column that any of them can give, or that none has.
     */
    private static List<LiveFile> sourcesOf(TableFiles table, RowRange range, DataField field)
    {
        if (field.equals(SystemFields.ROW_ID) || table.schema().partitionKeys().contains(field.name())) {
            return ImmutableList.of();
        }
        return range.holderOf(table, field.id()).<List<LiveFile>>map(ImmutableList::of).orElseGet(() -> range.tilesOf(table, field.id()));
    }

    private static JoinedColumns join(TableFiles table, BucketId bucket, RowRange range, List<LiveFile> files, List<DataField> columns, ReadContext context)
    {
        if (files.getFirst().meta().isDedicated() && columns.getFirst().type() instanceof BlobDataType) {
            return new BlobDescriptors(table, bucket, range.firstRowId(), files, context);
        }
        DataFiles.prefetch(table, bucket, files.getFirst(), context);
        return StreamedColumns.of(table, bucket, range, files, columns, context);
    }
}
