package dev.trinopaimon.files.parquet;

import com.google.common.collect.Sets;
import io.airlift.slice.BasicSliceInput;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.parquet.ChunkReader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

import java.io.IOException;
import java.util.OptionalInt;
import java.util.Set;
import java.util.zip.CRC32;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * Verifies the pages of one column chunk as its bytes are fetched, which Trino's reader does not. The bytes come in pieces
 * that can end anywhere. A page is checked with the piece that completes it, and so before it can be decoded.
 */
final class PageChecksums
{
    private static final Set<Encoding> LEVEL_ENCODINGS = Sets.immutableEnumSet(Encoding.RLE, Encoding.BIT_PACKED, Encoding.PLAIN);

    private final CRC32 checksum = new CRC32();
    private Slice partialHeader = Slices.EMPTY_SLICE;
    private OptionalInt expected = OptionalInt.empty();
    private int remaining;

    /**
     * @param piece the next of the column chunk
     */
    ChunkReader verifying(ChunkReader piece)
    {
        return new ChunkReader()
        {
            @Override
            public long getDiskOffset()
            {
                return piece.getDiskOffset();
            }

            @Override
            public Slice read()
                    throws IOException
            {
                Slice bytes = piece.read();
                verify(partialHeader.length() == 0 ? bytes : wrappedBuffer(com.google.common.primitives.Bytes.concat(partialHeader.getBytes(), bytes.getBytes())));
                return bytes;
            }

            @Override
            public void free()
            {
                piece.free();
            }
        };
    }

    private void verify(Slice bytes)
    {
        partialHeader = Slices.EMPTY_SLICE;
        BasicSliceInput input = bytes.getInput();
        while (input.isReadable() && (remaining > 0 || startPage(bytes, input))) {
            int length = Math.min(remaining, input.available());
            remaining -= length;
            Slice content = input.readSlice(length);
            if (expected.isPresent()) {
                checksum.update(content.byteArray(), content.byteArrayOffset(), length);
                checkArgument(remaining > 0 || expected.orElseThrow() == (int) checksum.getValue(), "the checksum of a page does not match");
            }
        }
        // A page that claims to be longer than its chunk is never completed, and fails in the reader
    }

    private boolean startPage(Slice bytes, BasicSliceInput input)
    {
        int start = (int) input.position();
        PageHeader header;
        try {
            header = Util.readPageHeader(input);
        }
        catch (IOException _) {
            // Either the next piece completes it, or the reader fails on it too
            partialHeader = bytes.copy(start, bytes.length() - start);
            return false;
        }
        HeaderChecksum.verify(bytes.slice(start, (int) input.position() - start));
        checkArgument(header.getCompressed_page_size() >= 0, "a page has a negative size");
        checkArgument(!header.isSetDictionary_page_header() || header.getDictionary_page_header().getNum_values() / Byte.SIZE <= header.getUncompressed_page_size(), "a dictionary has more values than bits");
        // Under an unknown encoding, Trino's reader would take the levels for values
        checkArgument(!header.isSetData_page_header() || LEVEL_ENCODINGS.contains(header.getData_page_header().getDefinition_level_encoding()), "a page has an impossible encoding of its levels");
        remaining = header.getCompressed_page_size();
        expected = header.isSetCrc() ? OptionalInt.of(header.getCrc()) : OptionalInt.empty();
        checksum.reset();
        return true;
    }
}
