package dev.trinopaimon.files.blob;

import dev.trinopaimon.files.io.FileInput;
import io.airlift.slice.Slice;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

import java.io.IOException;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The end of a blob file, which gives the length of each row's record as its difference from the one before. The differences are
 * zigzag varints, as Avro's longs are.
 */
public final class BlobIndex
{
    static final long NULL = -1;

    private static final long UNCHANGED = -2;
    private static final int FOOTER_BYTES = Integer.BYTES + 1;
    private static final int FRAME_BYTES = BlobFileWriter.HEADER_BYTES + BlobFileWriter.TRAILER_BYTES;

    private final String uri;
    private final LongArrayList offsets = new LongArrayList();
    private final LongArrayList lengths = new LongArrayList();

    public BlobIndex(FileInput file, long rowCount)
            throws IOException
    {
        this.uri = file.location().toString();
        Slice footer = file.read(file.size() - FOOTER_BYTES, FOOTER_BYTES);
        checkArgument(footer.getByte(Integer.BYTES) == BlobFileWriter.VERSION, "it has an unknown version");
        int indexLength = footer.getInt(0);
        long indexStart = file.size() - FOOTER_BYTES - indexLength;
        checkArgument(indexLength >= rowCount && indexLength / Long.BYTES <= rowCount && indexStart >= 0, "its index has the impossible length %s", indexLength);

        BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(file.read(indexStart, indexLength).byteArray(), null);
        long offset = 0;
        long length = 0;
        while (!decoder.isEnd()) {
            length += decoder.readLong();
            checkArgument(length == NULL || length == UNCHANGED || (length >= FRAME_BYTES && length <= indexStart - offset), "its index has a record of length %s", length);
            offsets.add(offset);
            lengths.add(length);
            offset += Math.max(0, length);
        }
        checkArgument(offset == indexStart && lengths.size() == rowCount, "its index does not match its records");
    }

    /**
     * Whether the row's value is that of an older file.
     */
    public boolean isUnchanged(int row)
    {
        return lengths.getLong(row) == UNCHANGED;
    }

    /**
     * Returns empty for a null.
     */
    public Optional<BlobDescriptor> descriptor(int row)
    {
        long length = lengths.getLong(row);
        return length < 0 ? Optional.empty() : Optional.of(new BlobDescriptor(uri, offsets.getLong(row) + BlobFileWriter.HEADER_BYTES, length - FRAME_BYTES));
    }
}
