package dev.trinopaimon.files.parquet;

import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.reader.RowGroupInfo;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Works out how many rows of a file fit in a batch, before any of them is decoded. Trino's reader learns the size of
 * a column only by loading it, so its batches grow without a bound while a merge or a filter looks only at the keys.
 * <p>
 * The footer is enough for ordinary columns. One more small read is made for a chunk so large that a part of it could
 * be dangerous, and for a dictionary that may hold large values.
 */
final class BatchRows
{
    private static final int MAX_ROWS = 8192;
    private static final long MAX_BYTES = 8 << 20;
    private static final long LARGE_CHUNK_BYTES = 32 << 20;
    private static final long SMALL_DICTIONARY_BYTES = 16 << 10;
    private static final long LARGE_DICTIONARY_BYTES = 256 << 10;
    // Writers cut longer bounds to at least this length, or leave them out
    private static final int LONG_BOUND_BYTES = 60;
    private static final int MAX_HEADER_BYTES = 256;

    private BatchRows() {}

    static int of(ParquetDataSource source, FileMetaData footer, List<RowGroupInfo> selected, List<ColumnDescriptor> columns)
            throws IOException
    {
        Set<Long> firstRows = selected.stream().map(RowGroupInfo::fileRowOffset).collect(toImmutableSet());
        Set<List<String>> paths = columns.stream().map(column -> List.of(column.getPath())).collect(toImmutableSet());
        double widestRow = 1;
        long firstRow = 0;
        for (RowGroup rowGroup : footer.getRow_groups()) {
            if (rowGroup.getNum_rows() > 0 && firstRows.contains(firstRow)) {
                double rowBytes = 0;
                for (ColumnChunk chunk : rowGroup.getColumns()) {
                    if (chunk.isSetMeta_data() && paths.contains(chunk.getMeta_data().getPath_in_schema())) {
                        rowBytes += bytesPerRow(source, chunk, rowGroup.getNum_rows());
                    }
                }
                widestRow = Math.max(widestRow, rowBytes);
            }
            firstRow += rowGroup.getNum_rows();
        }
        return Math.clamp((long) (MAX_BYTES / widestRow), 1, MAX_ROWS);
    }

    private static double bytesPerRow(ParquetDataSource source, ColumnChunk chunk, long rows)
            throws IOException
    {
        double bytes = decodedBytes(source, chunk.getMeta_data());
        if (bytes < LARGE_CHUNK_BYTES || !chunk.isSetOffset_index_offset()) {
            return bytes / rows;
        }
        // Writers end a page at a fixed size, so the largest values are where the pages have the fewest rows
        List<PageLocation> pages = Util.readOffsetIndex(source.readFully(chunk.getOffset_index_offset(), chunk.getOffset_index_length()).getInput()).getPage_locations();
        double pageBytes = bytes / pages.size();
        int window = Math.max(1, (int) (MAX_BYTES / pageBytes));
        double densest = bytes / rows;
        for (int page = window; page < pages.size(); page++) {
            densest = Math.max(densest, window * pageBytes / Math.max(1, pages.get(page).getFirst_row_index() - pages.get(page - window).getFirst_row_index()));
        }
        return densest;
    }

    private static double decodedBytes(ParquetDataSource source, ColumnMetaData chunk)
            throws IOException
    {
        double bytes = Math.max((double) chunk.getTotal_uncompressed_size(), (double) chunk.getNum_values() * Long.BYTES);
        if (chunk.isSetSize_statistics() && chunk.getSize_statistics().isSetUnencoded_byte_array_data_bytes()) {
            return Math.max(bytes, (double) chunk.getSize_statistics().getUnencoded_byte_array_data_bytes());
        }
        if (!mayHaveLargeDictionaryValues(chunk)) {
            return bytes;
        }
        int length = (int) Math.min(MAX_HEADER_BYTES, chunk.getTotal_compressed_size());
        PageHeader header = Util.readPageHeader(source.readFully(firstPageOffset(chunk), length).getInput());
        if (!header.isSetDictionary_page_header()) {
            return bytes;
        }
        return Math.max(bytes, (double) chunk.getNum_values() * header.getUncompressed_page_size() / Math.max(1, header.getDictionary_page_header().getNum_values()));
    }

    private static boolean mayHaveLargeDictionaryValues(ColumnMetaData chunk)
    {
        if (chunk.getType() != org.apache.parquet.format.Type.BYTE_ARRAY || Collections.disjoint(chunk.getEncodings(), List.of(Encoding.PLAIN_DICTIONARY, Encoding.RLE_DICTIONARY))) {
            return false;
        }
        // An upper bound, since the data pages are no smaller once they are decompressed
        long storedDataBytes = chunk.getTotal_compressed_size() - (chunk.getData_page_offset() - firstPageOffset(chunk));
        long dictionaryBytes = chunk.getTotal_uncompressed_size() - storedDataBytes;
        return dictionaryBytes > (hasShortBounds(chunk) ? LARGE_DICTIONARY_BYTES : SMALL_DICTIONARY_BYTES);
    }

    private static boolean hasShortBounds(ColumnMetaData chunk)
    {
        return chunk.isSetStatistics() && chunk.getStatistics().isSetMin_value() && chunk.getStatistics().isSetMax_value()
                && Math.max(chunk.getStatistics().getMin_value().length, chunk.getStatistics().getMax_value().length) < LONG_BOUND_BYTES;
    }

    static long firstPageOffset(ColumnMetaData chunk)
    {
        return chunk.getDictionary_page_offset() > 0 ? Math.min(chunk.getDictionary_page_offset(), chunk.getData_page_offset()) : chunk.getData_page_offset();
    }
}
