package dev.trinopaimon.reader.engine.function;

import io.airlift.slice.Slices;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.VarbinaryType;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.HllUnion;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.theta.ThetaSetOperation;
import org.apache.datasketches.theta.ThetaUnion;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64Bitmap;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

/**
 * The union of serialized bitmaps or sketches. They are united two at a time, because the bytes of a sketch depend on
 * the way it was built.
 */
final class SerializedUnion
        extends ObjectAccumulator<byte[]>
{
    private static final int PREAMBLE_LENGTH_MASK = 0x3F;
    private static final int SAMPLING_PROBABILITY_OFFSET = 12;

    private final ValueBlock serialized;
    private final Union union;

    interface Union
    {
        byte[] unite(byte[] older, byte[] newer)
                throws IOException;
    }

    SerializedUnion(Union union, ValueBlock values, int keyCount)
    {
        super(VarbinaryType.VARBINARY, values, keyCount);
        this.serialized = values;
        this.union = requireNonNull(union, "union is null");
    }

    @Override
    byte[] read(int position)
    {
        return VarbinaryType.VARBINARY.getSlice(serialized, position).getBytes();
    }

    @Override
    void write(byte[] value, BlockBuilder output)
    {
        VarbinaryType.VARBINARY.writeSlice(output, Slices.wrappedBuffer(value));
    }

    @Override
    byte[] combine(byte[] older, byte[] newer)
    {
        if (older == null || newer == null) {
            return requireNonNullElse(older, newer);
        }
        try {
            return union.unite(older, newer);
        }
        catch (IOException | RuntimeException e) {
            throw new IllegalArgumentException("a value is not in the function's serialized form: " + e, e);
        }
    }

    static byte[] uniteBitmaps32(byte[] older, byte[] newer)
            throws IOException
    {
        RoaringBitmap result = new RoaringBitmap();
        result.deserialize(ByteBuffer.wrap(older));
        RoaringBitmap other = new RoaringBitmap();
        other.deserialize(ByteBuffer.wrap(newer));
        result.or(other);
        result.runOptimize();
        ByteBuffer bytes = ByteBuffer.allocate(result.serializedSizeInBytes());
        result.serialize(bytes);
        return bytes.array();
    }

    static byte[] uniteBitmaps64(byte[] older, byte[] newer)
            throws IOException
    {
        Roaring64Bitmap result = new Roaring64Bitmap();
        result.deserialize(new DataInputStream(new ByteArrayInputStream(older)));
        Roaring64Bitmap other = new Roaring64Bitmap();
        other.deserialize(new DataInputStream(new ByteArrayInputStream(newer)));
        result.or(other);
        result.runOptimize();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        result.serialize(new DataOutputStream(bytes));
        return bytes.toByteArray();
    }

    static byte[] uniteHllSketches(byte[] older, byte[] newer)
    {
        HllUnion result = HllUnion.heapify(newer);
        result.update(HllSketch.heapify(older));
        return result.getResult(TgtHllType.HLL_4).toCompactByteArray();
    }

    static byte[] uniteThetaSketches(byte[] older, byte[] newer)
    {
        ThetaUnion result = ThetaSetOperation.builder().buildUnion();
        result.union(MemorySegment.ofArray(older));
        result.union(MemorySegment.ofArray(newer));
        byte[] bytes = result.getResult().toByteArray();
        // Paimon's release of the library fills in the unused sampling probability; do so too, for equal bytes
        if ((bytes[0] & PREAMBLE_LENGTH_MASK) > 1) {
            Slices.wrappedBuffer(bytes).setFloat(SAMPLING_PROBABILITY_OFFSET, 1);
        }
        return bytes;
    }
}
