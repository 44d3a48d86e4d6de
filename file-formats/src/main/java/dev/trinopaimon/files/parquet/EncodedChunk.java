package dev.trinopaimon.files.parquet;

import com.google.common.collect.ImmutableList;
import com.google.common.io.CountingOutputStream;
import dev.trinopaimon.files.blocks.RunningBounds;
import dev.trinopaimon.format.type.StorageTypes;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The finished pages of one leaf column in one row group, with their statistics.
 */
final class EncodedChunk
{
    private static final int BOUND_LENGTH = 128;
    private static final ByteBuffer NO_BOUND = ByteBuffer.allocate(0);

    private final LeafColumn column;
    private final PlainEncoding encoding;
    private final RunningBounds bounds;
    private final List<EncodedPage> dataPages = new ArrayList<>();
    private final IntArrayList pageRowCounts = new IntArrayList();
    private final ColumnIndex columnIndex = new ColumnIndex(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), BoundaryOrder.UNORDERED);

    private Optional<EncodedPage> dictionaryPage = Optional.empty();
    private long storedBytes;
    private long uncompressedBytes;

    /**
     * @param columnIndex absent if some page has no bounds
     */
    record WrittenChunk(ColumnChunk metadata, Optional<ColumnIndex> columnIndex, OffsetIndex offsetIndex) {}

    EncodedChunk(LeafColumn column, PlainEncoding encoding)
    {
        this.column = column;
        this.encoding = encoding;
        this.bounds = newBounds();
    }

    RunningBounds newBounds()
    {
        // Parquet defines no order for INT96
        return new RunningBounds(StorageTypes.of(column.type()), !PlainEncoding.isInt96(column.type()));
    }

    long storedBytes()
    {
        return storedBytes;
    }

    long uncompressedBytes()
    {
        return uncompressedBytes;
    }

    void setDictionaryPage(EncodedPage page)
    {
        dictionaryPage = Optional.of(page);
        storedBytes += page.storedSize();
    }

    void addDataPage(EncodedPage page, int rowCount, RunningBounds pageBounds)
    {
        dataPages.add(page);
        pageRowCounts.add(rowCount);
        uncompressedBytes += page.uncompressedSize();
        storedBytes += page.storedSize();
        bounds.add(pageBounds);

        boolean allNull = pageBounds.nullCount() == page.header().getData_page_header().getNum_values();
        Optional<Object> upper = pageBounds.upperBound(BOUND_LENGTH);
        if (allNull || upper.isPresent()) {
            columnIndex.addToNull_pages(allNull);
            columnIndex.addToNull_counts(pageBounds.nullCount());
            columnIndex.addToMin_values(allNull ? NO_BOUND : encoding.encodeBound(pageBounds.lowerBound(BOUND_LENGTH)));
            columnIndex.addToMax_values(upper.map(encoding::encodeBound).orElse(NO_BOUND));
        }
    }

    /**
     * @param path that of this column or of a copy of it
     */
    WrittenChunk writeTo(CountingOutputStream output, List<String> path, CompressionCodec codec)
            throws IOException
    {
        ColumnMetaData metadata = new ColumnMetaData(column.physicalType(), new ArrayList<>(ImmutableList.of(Encoding.RLE)), path, codec, 0, 0, storedBytes, 0);
        if (dictionaryPage.isPresent()) {
            metadata.setDictionary_page_offset(output.getCount());
            metadata.setTotal_uncompressed_size(dictionaryPage.orElseThrow().uncompressedSize());
            metadata.addToEncoding_stats(new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN_DICTIONARY, 1));
            dictionaryPage.orElseThrow().writeTo(output);
        }
        metadata.setData_page_offset(output.getCount());

        OffsetIndex offsetIndex = new OffsetIndex(new ArrayList<>());
        Map<Encoding, Integer> pageCounts = new LinkedHashMap<>();
        long firstRow = 0;
        for (int index = 0; index < dataPages.size(); index++) {
            EncodedPage page = dataPages.get(index);
            offsetIndex.addToPage_locations(new PageLocation(output.getCount(), page.storedSize(), firstRow));
            firstRow += pageRowCounts.getInt(index);
            pageCounts.merge(page.header().getData_page_header().getEncoding(), 1, Integer::sum);
            metadata.setNum_values(metadata.getNum_values() + page.header().getData_page_header().getNum_values());
            metadata.setTotal_uncompressed_size(metadata.getTotal_uncompressed_size() + page.uncompressedSize());
            page.writeTo(output);
        }
        pageCounts.forEach((pageEncoding, count) -> {
            metadata.addToEncodings(pageEncoding);
            metadata.addToEncoding_stats(new PageEncodingStats(PageType.DATA_PAGE, pageEncoding, count));
        });
        metadata.setStatistics(statistics());

        boolean indexed = columnIndex.getNull_pagesSize() == dataPages.size() && !PlainEncoding.isInt96(column.type());
        return new WrittenChunk(new ColumnChunk(0).setMeta_data(metadata), indexed ? Optional.of(columnIndex) : Optional.empty(), offsetIndex);
    }

    private Statistics statistics()
    {
        Statistics statistics = new Statistics().setNull_count(bounds.nullCount());
        bounds.upperBound(BOUND_LENGTH).ifPresent(upper -> statistics
                .setMin_value(encoding.encodeBound(bounds.lowerBound(BOUND_LENGTH)))
                .setMax_value(encoding.encodeBound(upper)));
        return statistics;
    }
}
