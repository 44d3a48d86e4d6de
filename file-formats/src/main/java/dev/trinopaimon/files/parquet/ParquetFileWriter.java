package dev.trinopaimon.files.parquet;

import com.google.common.io.CountingOutputStream;
import com.google.common.primitives.Ints;
import dev.trinopaimon.files.io.FormatWriter;
import dev.trinopaimon.files.parquet.EncodedChunk.WrittenChunk;
import dev.trinopaimon.format.codec.EmbeddedChecksum;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.SystemFields;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.wrappedBuffer;
import static java.nio.charset.StandardCharsets.US_ASCII;

/**
 * Cuts rows into row groups and pages, and ends the file with the page indexes and the footer.
 */
final class ParquetFileWriter
        implements FormatWriter
{
    private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);
    private static final int MAX_BATCH_ROWS = 4096;
// The open pages of all columns share this, so a wide table gets smaller pages. Its readers hold a page per column too.
    private static final long MAX_OPEN_PAGE_BYTES = 32 << 20;
    private static final long MIN_PAGE_BYTES = 8 << 10;
// Values that compress well must not make a row group of any size
    private static final long MIN_RAW_ROW_GROUP_LIMIT = 128 << 20;

    private final CountingOutputStream output;
    private final List<DataField> fields;
    private final ParquetSchema schema;
    private final ParquetSettings settings;
    private final PageEncoder pages;
    // For each field, the one whose encoded pages it stores: itself, or for a key copy the original
    private final int[] sources;
    private final Map<Integer, List<ColumnChunkWriter>> writersBySource = new LinkedHashMap<>();
    private final List<RowGroup> rowGroups = new ArrayList<>();
    private final List<WrittenChunk> chunks = new ArrayList<>();

    private int rowGroupRows;

    ParquetFileWriter(OutputStream output, List<DataField> fields, ParquetSchema schema, ParquetSettings settings)
            throws IOException
    {
        this.output = new CountingOutputStream(new BufferedOutputStream(output));
        this.fields = fields;
        this.schema = schema;
        this.settings = settings;
        this.pages = new PageEncoder(settings);
        this.sources = IntStream.range(0, fields.size()).toArray();
        for (int field = 0; field < fields.size(); field++) {
            int copy = fields.indexOf(SystemFields.keyCopyOf(fields.get(field)));
            if (copy >= 0) {
                sources[copy] = field;
            }
        }
        int leafCount = IntStream.of(sources).distinct().map(source -> schema.leavesOf(source).size()).sum();
        long maxPageBytes = Math.max(MIN_PAGE_BYTES, MAX_OPEN_PAGE_BYTES / Math.max(1, leafCount));
        for (int source : sources) {
            writersBySource.computeIfAbsent(source, _ -> schema.leavesOf(source).stream().map(leaf -> new ColumnChunkWriter(leaf, pages, maxPageBytes)).collect(toImmutableList()));
        }
        this.output.write(MAGIC);
    }

    @Override
    public void write(Page page)
            throws IOException
    {
        // Sizes are checked between batches, so a batch must not be much larger than a page
        long bytesPerRow = Math.max(1, page.getSizeInBytes() / Math.max(1, page.getPositionCount()));
        int batchRows = Math.clamp(Math.min(settings.pageSize(), settings.rowGroupSize()) / bytesPerRow, 1, MAX_BATCH_ROWS);
        int offset = 0;
        while (offset < page.getPositionCount()) {
            int rowsLeftInPage = settings.pageRows() - rowGroupRows % settings.pageRows();
            int rows = Ints.min(page.getPositionCount() - offset, batchRows, rowsLeftInPage, settings.rowGroupRows() - rowGroupRows);
            writeBatch(page, offset, rows, rows == rowsLeftInPage);
            offset += rows;
            rowGroupRows += rows;
            if (rowGroupRows == settings.rowGroupRows() || bufferedSize() >= settings.rowGroupSize() || rawSize() >= Math.max(MIN_RAW_ROW_GROUP_LIMIT, 2 * settings.rowGroupSize())) {
                finishRowGroup();
            }
        }
    }

    @Override
    public long estimatedFileSize()
    {
        return output.getCount() + bufferedSize();
    }

    @Override
    public long retainedBytes()
    {
        return pages.retainedBytes() + writersBySource.values().stream().flatMap(List::stream).mapToLong(ColumnChunkWriter::retainedBytes).sum();
    }

    @Override
    public void close()
            throws IOException
    {
        try (output) {
            finishRowGroup();
            long indexStart = output.getCount();
            byte[] indexes = encodePageIndexes(indexStart);
            output.write(indexes);
            String placeholder = EmbeddedChecksum.newPlaceholder();
            FileMetaData footer = new FileMetaData(1, schema.elements(), rowGroups.stream().mapToLong(RowGroup::getNum_rows).sum(), rowGroups).setCreated_by(FooterChecksum.createdBy(placeholder));
            for (int field = 0; field < fields.size(); field++) {
                schema.leavesOf(field).forEach(_ -> footer.addToColumn_orders(ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
            }
            IndexChecksums.addTo(footer, indexStart, indexes);
            ByteArrayOutputStream tail = new ByteArrayOutputStream();
            Util.writeFileMetaData(footer, tail);
            tail.write(Ints.toByteArray(Integer.reverseBytes(tail.size())));
            tail.write(MAGIC);
            byte[] bytes = tail.toByteArray();
            EmbeddedChecksum.seal(wrappedBuffer(bytes), placeholder);
            output.write(bytes);
        }
    }

    private void writeBatch(Page page, int offset, int rows, boolean endsPage)
            throws IOException
    {
        for (Map.Entry<Integer, List<ColumnChunkWriter>> source : writersBySource.entrySet()) {
            DataType type = fields.get(source.getKey()).type();
            Block block = page.getBlock(source.getKey()).getRegion(offset, rows);
            if (type instanceof ScalarType) {
                source.getValue().getFirst().writeFlat(block);
            }
            else {
                NestingLevels.shred(type, block, source.getValue().iterator());
            }
            for (ColumnChunkWriter writer : source.getValue()) {
                writer.endBatch(rows, endsPage);
            }
        }
    }

    private long bufferedSize()
    {
        long size = 0;
        for (int source : sources) {
            for (ColumnChunkWriter writer : writersBySource.get(source)) {
                size += writer.estimatedSize();
            }
        }
        return size;
    }

    private long rawSize()
    {
        long size = 0;
        for (List<ColumnChunkWriter> writers : writersBySource.values()) {
            for (ColumnChunkWriter writer : writers) {
                size += writer.rawSize();
            }
        }
        return size;
    }

    private void finishRowGroup()
            throws IOException
    {
        if (rowGroupRows == 0) {
            return;
        }
        long start = output.getCount();
        RowGroup rowGroup = new RowGroup(new ArrayList<>(), 0, rowGroupRows).setFile_offset(start);
        Map<ColumnChunkWriter, EncodedChunk> encoded = new HashMap<>();
        for (int field = 0; field < fields.size(); field++) {
            Iterator<LeafColumn> leaves = schema.leavesOf(field).iterator();
            for (ColumnChunkWriter writer : writersBySource.get(sources[field])) {
                if (!encoded.containsKey(writer)) {
                    encoded.put(writer, writer.finishChunk());
                }
                WrittenChunk chunk = encoded.get(writer).writeTo(output, leaves.next().path(), settings.codec());
                chunks.add(chunk);
                rowGroup.addToColumns(chunk.metadata());
                rowGroup.setTotal_byte_size(rowGroup.getTotal_byte_size() + chunk.metadata().getMeta_data().getTotal_uncompressed_size());
            }
        }
        rowGroups.add(rowGroup.setTotal_compressed_size(output.getCount() - start));
        rowGroupRows = 0;
    }

    private byte[] encodePageIndexes(long start)
            throws IOException
    {
        // Thrift flushes after each structure, which must not reach the file system
        ByteArrayOutputStream indexes = new ByteArrayOutputStream();
        for (WrittenChunk chunk : chunks) {
            if (chunk.columnIndex().isPresent()) {
                int offset = indexes.size();
                Util.writeColumnIndex(chunk.columnIndex().orElseThrow(), indexes);
                chunk.metadata().setColumn_index_offset(start + offset).setColumn_index_length(indexes.size() - offset);
            }
        }
        for (WrittenChunk chunk : chunks) {
            int offset = indexes.size();
            Util.writeOffsetIndex(chunk.offsetIndex(), indexes);
            chunk.metadata().setOffset_index_offset(start + offset).setOffset_index_length(indexes.size() - offset);
        }
        return indexes.toByteArray();
    }
}
