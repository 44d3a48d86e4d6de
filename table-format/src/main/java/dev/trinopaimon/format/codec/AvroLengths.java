package dev.trinopaimon.format.codec;

import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.util.Utf8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Checks the lengths in an Avro file before its library allocates them. One flipped bit could otherwise ask for 2 GB.
 */
public final class AvroLengths
{
    private AvroLengths() {}

    /**
     * @param input at the start of the file
     */
    public static void checkHeader(InputStream input, long fileSize)
            throws IOException
    {
        checkArgument(Arrays.equals(input.readNBytes(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC), "it does not start like an Avro file");
        Decoder decoder = DecoderFactory.get().directBinaryDecoder(input, null);
        for (long entries = decoder.readMapStart(); entries > 0; entries = decoder.mapNext()) {
            for (long text = 0; text < 2 * entries; text++) {
                input.skipNBytes(checked(decoder.readLong(), fileSize));
            }
        }
    }

    /**
     * Reads the header of a block and skips the rest of it.
     *
     * @return the number of its records
     */
    public static long skipBlock(InputStream input, long remainingBytes)
            throws IOException
    {
        Decoder decoder = DecoderFactory.get().directBinaryDecoder(input, null);
        long records = decoder.readLong();
        checkArgument(records >= 0, "it has a block of %s records", records);
        input.skipNBytes(checked(decoder.readLong(), remainingBytes) + DataFileConstants.SYNC_SIZE);
        return records;
    }

    /**
     * Reads a string or bytes from the decoder of a block.
     */
    public static Utf8 readBytes(Decoder decoder, Utf8 buffer)
            throws IOException
    {
        long length = decoder.readLong();
        if (length < 0 || length > buffer.getBytes().length) {
            checkFits(decoder, length);
        }
        decoder.readFixed(buffer.setByteLength((int) length).getBytes(), 0, (int) length);
        return buffer;
    }

    /**
     * Checks a number of bytes or elements against the rest of a block.
     */
    public static void checkFits(Decoder decoder, long length)
            throws IOException
    {
        checked(length, ((BinaryDecoder) decoder).inputStream().available());
    }

    private static long checked(long length, long limit)
    {
        checkArgument(length >= 0 && length <= limit, "it is cut short or damaged: a length of %s bytes does not fit", length);
        return length;
    }
}
