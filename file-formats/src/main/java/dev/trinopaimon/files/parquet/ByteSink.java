package dev.trinopaimon.files.parquet;

import com.google.common.primitives.Ints;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

import static java.lang.Math.toIntExact;

/**
 * A growing little-endian buffer. Loops reserve once and then store without further checks.
 */
final class ByteSink
{
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private byte[] bytes = new byte[Long.BYTES];
    private int size;

    /**
     * Appends unspecified bytes and returns their offset. A long may be accessed at any offset up to the new size.
     */
    int reserve(long length)
    {
        int offset = size;
        size = toIntExact(size + length);
        if (size + Long.BYTES > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + Long.BYTES, Ints.saturatedCast(bytes.length * 3L / 2)));
        }
        return offset;
    }

    byte[] array()
    {
        return bytes;
    }

    int size()
    {
        return size;
    }

    void truncate(int size)
    {
        this.size = size;
    }

    void append(byte[] source, int offset, int length)
    {
        int target = reserve(length);
        System.arraycopy(source, offset, bytes, target, length);
    }

    void appendByte(int value)
    {
        int offset = reserve(1);
        bytes[offset] = (byte) value;
    }

    static void setInt(byte[] bytes, int offset, int value)
    {
        INTS.set(bytes, offset, value);
    }

    static void setLong(byte[] bytes, int offset, long value)
    {
        LONGS.set(bytes, offset, value);
    }

    static int getInt(byte[] bytes, int offset)
    {
        return (int) INTS.get(bytes, offset);
    }

    static long getLong(byte[] bytes, int offset)
    {
        return (long) LONGS.get(bytes, offset);
    }
}
