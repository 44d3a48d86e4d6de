package dev.trinopaimon.files.parquet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.airlift.slice.BasicSliceInput;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.trino.parquet.ChunkReader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Lets Trino's reader decode LZ4_RAW, which it lacks. Its LZ4 is the same data behind Hadoop's frame of two lengths, so the footer
 * is given that codec and each page that frame.
 */
record RawLz4Chunks(RangeSet<Long> chunks)
{
    static final RawLz4Chunks NONE = new RawLz4Chunks(ImmutableRangeSet.of());

    private static final int FRAME_BYTES = 2 * Integer.BYTES;

    /**
     * Relabels the chunks in the footer.
     */
    static RawLz4Chunks claim(FileMetaData footer)
    {
        RangeSet<Long> chunks = TreeRangeSet.create();
        for (RowGroup rowGroup : footer.getRow_groups()) {
            for (ColumnChunk chunk : rowGroup.getColumns()) {
                if (chunk.isSetMeta_data() && chunk.getMeta_data().getCodec() == CompressionCodec.LZ4_RAW) {
                    ColumnMetaData metadata = chunk.getMeta_data().setCodec(CompressionCodec.LZ4);
                    // A filter would otherwise fetch the dictionary page by itself, without a frame
                    metadata.setEncodings(ImmutableList.of(Encoding.PLAIN)).unsetEncoding_stats();
                    long start = BatchRows.firstPageOffset(metadata);
                    chunks.add(Range.closedOpen(start, start + metadata.getTotal_compressed_size()));
                }
            }
        }
        return new RawLz4Chunks(chunks);
    }

    /**
     * @param pieces of one column chunk, which together hold whole pages
     */
    List<ChunkReader> framed(List<ChunkReader> pieces)
    {
        if (!chunks.contains(pieces.getFirst().getDiskOffset())) {
            return pieces;
        }
        return ImmutableList.of(new ChunkReader()
        {
            @Override
            public long getDiskOffset()
            {
                return pieces.getFirst().getDiskOffset();
            }

            @Override
            public Slice read()
                    throws IOException
            {
                DynamicSliceOutput pages = new DynamicSliceOutput(0);
                for (ChunkReader piece : pieces) {
                    pages.writeBytes(piece.read());
                }
                return addFrames(pages.slice());
            }

            @Override
            public void free()
            {
                pieces.forEach(ChunkReader::free);
            }
        });
    }

    private static Slice addFrames(Slice pages)
            throws IOException
    {
        DynamicSliceOutput output = new DynamicSliceOutput(pages.length() + pages.length() / 64);
        BasicSliceInput input = pages.getInput();
        while (input.isReadable()) {
            PageHeader header = Util.readPageHeader(input);
            Slice content = input.readSlice(header.getCompressed_page_size());
            // The second version of pages keeps its levels before the compressed part
            Optional<DataPageHeaderV2> second = Optional.ofNullable(header.getData_page_header_v2());
            int levels = second.map(page -> page.getRepetition_levels_byte_length() + page.getDefinition_levels_byte_length()).orElse(0);
            boolean compressed = second.map(DataPageHeaderV2::isIs_compressed).orElse(true) && content.length() > levels;
            Util.writePageHeader(header.setCompressed_page_size(content.length() + (compressed ? FRAME_BYTES : 0)), output);
            output.writeBytes(content, 0, levels);
            if (compressed) {
                output.writeInt(Integer.reverseBytes(header.getUncompressed_page_size() - levels));
                output.writeInt(Integer.reverseBytes(content.length() - levels));
            }
            output.writeBytes(content, levels, content.length() - levels);
        }
        return output.slice();
    }
}
