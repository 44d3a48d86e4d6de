package dev.trinopaimon.format.index.file;

import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.airlift.slice.Slice;
import io.airlift.slice.XxHash64;
import io.trino.spi.block.Block;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;

import java.nio.ByteBuffer;
import java.util.Arrays;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.SizeOf.sizeOf;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/**
 * Paimon's Bloom filter: the number of probes as a big-endian int, then the bits.
 *
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/fileindex/">Paimon's specification</a>
 */
final class BloomFilterIndex
        implements IndexBuilder
{
    static final String TYPE = "bloom-filter";

    private final ScalarType type;
    private final byte[] content;
    private final int probeCount;
    private final int bitCount;

    static boolean supports(ScalarType type)
    {
        return type.kind() != ScalarKind.BOOLEAN && type.kind() != ScalarKind.DECIMAL;
    }

    static BloomFilterIndex create(ScalarType type, int expectedValues, double falsePositiveRate)
    {
        double bitsPerValue = -Math.log(falsePositiveRate) / (Math.log(2) * Math.log(2));
        int byteCount = Math.min((int) (expectedValues * bitsPerValue / Byte.SIZE + 1), Integer.MAX_VALUE / Byte.SIZE);
        int probeCount = (int) Math.max(1, Math.round(bitsPerValue * Math.log(2)));
        return new BloomFilterIndex(type, ByteBuffer.allocate(Integer.BYTES + byteCount).putInt(probeCount).array());
    }

    BloomFilterIndex(ScalarType type, byte[] content)
    {
        checkArgument(content.length > Integer.BYTES, "a Bloom filter has %s bytes", content.length);
        this.type = type;
        this.content = content;
        this.probeCount = ByteBuffer.wrap(content).getInt();
        this.bitCount = Math.multiplyExact(content.length - Integer.BYTES, Byte.SIZE);
        checkArgument(probeCount > 0 && probeCount <= bitCount, "a Bloom filter has %s probes", probeCount);
    }

    /**
     * The filter knows nothing of nulls and ranges.
     */
    static boolean canRuleOut(Domain domain)
    {
        return !domain.isNullAllowed() && domain.getValues().isDiscreteSet();
    }

    boolean mayMatch(Domain domain)
    {
        for (Object value : domain.getValues().getDiscreteSet()) {
            if (value instanceof Slice bytes ? contains(XxHash64.hash(bytes)) : containsNumber(domain.getType(), value)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void add(Block block)
    {
        Type storageType = StorageTypes.of(type);
        for (int position = 0; position < block.getPositionCount(); position++) {
            if (block.isNull(position)) {
                continue;
            }
            if (block.getUnderlyingValueBlock() instanceof VariableWidthBlock values) {
                insert(XxHash64.hash(values.getSlice(block.getUnderlyingValuePosition(position))));
            }
            else {
                insert(mix(IndexedValues.toLong(type, storageType, block, position)));
            }
        }
    }

    @Override
    public byte[] serialize()
    {
        return content;
    }

    @Override
    public long retainedBytes()
    {
        return sizeOf(content);
    }

    private boolean containsNumber(Type valueType, Object value)
    {
        long number = IndexedValues.toLong(type, valueType, writeNativeValue(valueType, value), 0);
        return Arrays.stream(IndexedValues.equalValues(type, number)).anyMatch(candidate -> contains(mix(candidate)));
    }

    private void insert(long hash)
    {
        for (int probe = 1; probe <= probeCount; probe++) {
            int bit = bit(hash, probe);
            content[Integer.BYTES + bit / Byte.SIZE] |= (byte) (1 << (bit % Byte.SIZE));
        }
    }

    private boolean contains(long hash)
    {
        for (int probe = 1; probe <= probeCount; probe++) {
            int bit = bit(hash, probe);
            if ((content[Integer.BYTES + bit / Byte.SIZE] & (1 << (bit % Byte.SIZE))) == 0) {
                return false;
            }
        }
        return true;
    }

    private int bit(long hash, int probe)
    {
        int combined = (int) hash + probe * (int) (hash >>> Integer.SIZE);
        return (combined ^ (combined >> 31)) % bitCount;
    }

    /**
     * Thomas Wang's 64-bit mix, but with the signed shifts that the format has.
     */
    private static long mix(long value)
    {
        long hash = (value << 21) - value - 1;
        hash = (hash ^ (hash >> 24)) * 265;
        hash = (hash ^ (hash >> 14)) * 21;
        return (hash ^ (hash >> 28)) * ((1L << 31) + 1);
    }
}
