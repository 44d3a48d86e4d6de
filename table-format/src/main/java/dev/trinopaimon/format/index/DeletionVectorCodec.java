package dev.trinopaimon.format.index;

import org.roaringbitmap.RoaringBitmap;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

/**
 * The bytes of one vector: a big-endian size, a payload and the payload's CRC-32. The 32-bit payload is a big-endian
 * magic number and a Roaring bitmap. The 64-bit payload is little-endian: a magic number, a count, and that many
 * bitmaps, each after the high word of its positions.
 *
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/tableindex/">Paimon's specification</a>
 */
final class DeletionVectorCodec
{
    static final int FRAME_BYTES = 2 * Integer.BYTES;

    private static final int MAGIC_32 = 1581511376;
    private static final int MAGIC_64 = 1681511377;

    private DeletionVectorCodec() {}

    /**
     * @param recordedLength as in the index manifest, where it includes the frame only for 64-bit vectors
     */
    static DeletionVector decode(byte[] bytes, int recordedLength)
            throws IOException
    {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        checkArgument(bytes.length >= FRAME_BYTES + Integer.BYTES, "the vector is cut short");
        int size = buffer.getInt();
        int magic = buffer.getInt();
        boolean wide = Integer.reverseBytes(magic) == MAGIC_64;
        checkArgument(wide || magic == MAGIC_32, "unknown magic number %s", magic);
        checkArgument(size == (wide ? recordedLength - FRAME_BYTES : recordedLength), "the vector's size %s does not match the length %s in the index manifest", size, recordedLength);
        checkArgument(size <= bytes.length - FRAME_BYTES, "the vector is cut short");
        checkArgument(buffer.getInt(Integer.BYTES + size) == checksum(bytes, size), "the vector's checksum does not match");

        buffer.limit(Integer.BYTES + size).order(LITTLE_ENDIAN);
        RoaringBitmap positions = wide ? readLowPositions(buffer) : readBitmap(buffer);
        checkArgument(positions.isEmpty() || positions.last() >= 0, "row positions above %s are not supported", Integer.MAX_VALUE);
        return new DeletionVector(positions);
    }

    static byte[] encode(DeletionVector vector, boolean wide)
    {
        RoaringBitmap positions = vector.bitmap().clone();
        positions.runOptimize();
        int size = Integer.BYTES + (wide ? Long.BYTES + Integer.BYTES : 0) + positions.serializedSizeInBytes();
        ByteBuffer buffer = ByteBuffer.allocate(size + FRAME_BYTES).putInt(size);
        if (wide) {
            buffer.putInt(Integer.reverseBytes(MAGIC_64)).putLong(Long.reverseBytes(1)).putInt(0);
        }
        else {
            buffer.putInt(MAGIC_32);
        }
        positions.serialize(buffer);
        return buffer.putInt(Integer.BYTES + size, checksum(buffer.array(), size)).array();
    }

    private static RoaringBitmap readLowPositions(ByteBuffer buffer)
            throws IOException
    {
        RoaringBitmap positions = new RoaringBitmap();
        for (long remaining = buffer.getLong(); remaining > 0; remaining--) {
            int highWord = buffer.getInt();
            RoaringBitmap bitmap = readBitmap(buffer);
            checkArgument(highWord == 0 || bitmap.isEmpty(), "row positions above %s are not supported", Integer.MAX_VALUE);
            positions.or(bitmap);
        }
        return positions;
    }

    private static RoaringBitmap readBitmap(ByteBuffer buffer)
            throws IOException
    {
        RoaringBitmap bitmap = new RoaringBitmap();
        bitmap.deserialize(buffer);
        checkArgument(bitmap.validate(), "the vector is no valid bitmap");
        buffer.position(buffer.position() + bitmap.serializedSizeInBytes());
        return bitmap;
    }

    private static int checksum(byte[] bytes, int payloadSize)
    {
        CRC32 checksum = new CRC32();
        checksum.update(bytes, Integer.BYTES, payloadSize);
        return (int) checksum.getValue();
    }
}
