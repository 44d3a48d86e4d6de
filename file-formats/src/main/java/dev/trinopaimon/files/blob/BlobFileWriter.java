package dev.trinopaimon.files.blob;

import com.google.common.primitives.Ints;
import dev.trinopaimon.files.io.FormatWriter;
import io.airlift.slice.OutputStreamSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32;

import static io.trino.spi.type.VarbinaryType.VARBINARY;

/**
 * Writes one column as a blob file. Each value is a record: a magic number, the content, the record's length, and a CRC-32 of
 * those three. Then come the {@link BlobIndex}, its length and a version. All numbers are little-endian.
 */
public final class BlobFileWriter
        implements FormatWriter
{
    public static final String EXTENSION = "blob";

    /**
     * The bytes of a record that follow its content.
     */
    public static final int TRAILER_BYTES = Long.BYTES + Integer.BYTES;

    static final int HEADER_BYTES = Integer.BYTES;
    static final byte VERSION = 1;

    private static final int MAGIC = 1481511375;

    private final OutputStreamSliceOutput output;
    private final ByteArrayOutputStream index = new ByteArrayOutputStream();
    private final BinaryEncoder indexEncoder = EncoderFactory.get().directBinaryEncoder(index, null);
    private long previousLength;

    public BlobFileWriter(OutputStream output)
    {
        this.output = new OutputStreamSliceOutput(output);
    }

    public static Slice trailerOf(Slice content)
    {
        Slice trailer = Slices.allocate(TRAILER_BYTES);
        trailer.setLong(0, (long) HEADER_BYTES + content.length() + TRAILER_BYTES);
        CRC32 checksum = new CRC32();
        checksum.update(Ints.toByteArray(Integer.reverseBytes(MAGIC)));
        checksum.update(content.toByteBuffer());
        checksum.update(trailer.toByteBuffer(0, Long.BYTES));
        trailer.setInt(Long.BYTES, (int) checksum.getValue());
        return trailer;
    }

    @Override
    public void write(Page page)
            throws IOException
    {
        Block values = page.getBlock(0);
        for (int position = 0; position < values.getPositionCount(); position++) {
            long length = BlobIndex.NULL;
            if (!values.isNull(position)) {
                Slice content = VARBINARY.getSlice(values, position);
                output.appendInt(MAGIC).appendBytes(content).appendBytes(trailerOf(content));
                length = (long) HEADER_BYTES + content.length() + TRAILER_BYTES;
            }
            indexEncoder.writeLong(length - previousLength);
            previousLength = length;
        }
    }

    @Override
    public long estimatedFileSize()
    {
        return output.longSize() + index.size();
    }

    @Override
    public long retainedBytes()
    {
        return output.getRetainedSize() + index.size();
    }

    @Override
    public void close()
            throws IOException
    {
        try (output) {
            output.appendBytes(index.toByteArray()).appendInt(index.size()).appendByte(VERSION);
        }
    }
}
