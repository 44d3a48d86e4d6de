package dev.trinopaimon.files.avro;

import dev.trinopaimon.files.io.FileInput;
import org.apache.avro.file.SeekableInput;

import java.io.IOException;
import java.io.InputStream;

import static io.airlift.slice.SizeOf.sizeOf;

/**
 * A file as Avro's seekable stream, fetched in large pieces.
 */
final class AvroInput
        extends InputStream
        implements SeekableInput
{
    private static final int BUFFER_BYTES = 1024 * 1024;

    private final FileInput input;
    private final byte[] buffer;
    private long bufferStart;
    private int bufferLength;
    private long position;

    AvroInput(FileInput input)
    {
        this.input = input;
        this.buffer = new byte[(int) Math.min(BUFFER_BYTES, input.size())];
    }

    long retainedSizeInBytes()
    {
        return sizeOf(buffer);
    }

    @Override
    public void seek(long position)
    {
        this.position = position;
    }

    @Override
    public long tell()
    {
        return position;
    }

    @Override
    public long length()
    {
        return input.size();
    }

    @Override
    public int read()
            throws IOException
    {
        return fill() ? Byte.toUnsignedInt(buffer[(int) (position++ - bufferStart)]) : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length)
            throws IOException
    {
        if (!fill()) {
            return -1;
        }
        int count = (int) Math.min(length, bufferStart + bufferLength - position);
        System.arraycopy(buffer, (int) (position - bufferStart), target, offset, count);
        position += count;
        return count;
    }

    @Override
    public long skip(long count)
    {
        long skipped = Math.max(0, Math.min(count, input.size() - position));
        position += skipped;
        return skipped;
    }

    private boolean fill()
            throws IOException
    {
        if (position >= input.size()) {
            return false;
        }
        if (position < bufferStart || position >= bufferStart + bufferLength) {
            bufferStart = position;
            bufferLength = (int) Math.min(buffer.length, input.size() - position);
            input.readFully(position, buffer, 0, bufferLength);
        }
        return true;
    }
}
