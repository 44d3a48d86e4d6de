package dev.trinopaimon.files.parquet;

import com.google.common.hash.Hashing;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;

import java.util.HexFormat;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * Parquet's checksum of a page leaves out its header. Ours end with one, in the field that <a
 * href="https://parquet.apache.org/docs/file-format/binaryprotocolextensions/">Parquet reserves</a> for extensions, which other
 * readers skip.
 */
final class HeaderChecksum
{
    // The field, the length of its value, and a mark that the value is ours
    private static final Slice FIELD = wrappedBuffer(HexFormat.of().parseHex("08ffff01" + "06" + "5450"));
    // With the checksum, and the byte that ends a structure
    private static final int ENDING_BYTES = FIELD.length() + Integer.BYTES + 1;

    private HeaderChecksum() {}

    static byte[] seal(byte[] header)
    {
        Slice fields = wrappedBuffer(header, 0, header.length - 1);
        return new DynamicSliceOutput(fields.length() + ENDING_BYTES).appendBytes(fields).appendBytes(FIELD).appendInt(checksumOf(fields)).appendByte(0).slice().getBytes();
    }

    /**
     * Passes a header without one.
     */
    static void verify(Slice header)
    {
        int end = header.length() - ENDING_BYTES;
        if (end > 0 && header.slice(end, FIELD.length()).equals(FIELD)) {
            checkArgument(header.getInt(end + FIELD.length()) == checksumOf(header.slice(0, end)), "the checksum of a page header does not match");
        }
    }

    private static int checksumOf(Slice bytes)
    {
        return Hashing.crc32().hashBytes(bytes.toByteBuffer()).asInt();
    }
}
