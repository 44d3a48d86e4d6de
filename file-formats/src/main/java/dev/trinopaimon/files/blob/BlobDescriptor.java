package dev.trinopaimon.files.blob;

import io.airlift.slice.BasicSliceInput;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.utf8Slice;

/**
 * Where the content of a blob lies.
 *
 * @param length negative for all bytes up to the end of the file
 */
public record BlobDescriptor(String uri, long offset, long length)
{
    private static final byte VERSION = 2;
    private static final long MAGIC = 0x424C4F4244455343L;

    public BlobDescriptor
    {
        checkArgument(offset >= 0, "a blob descriptor has a negative offset");
    }

    /**
     * @throws IllegalArgumentException if the bytes are no descriptor
     */
    public static BlobDescriptor parse(Slice bytes)
    {
        BasicSliceInput input = bytes.getInput();
        checkArgument(input.available() >= 1 + Integer.BYTES + 2 * Long.BYTES, "a blob descriptor is cut short");
        // The first version has no magic number
        byte version = input.readByte();
        checkArgument(version == 1 || (version == VERSION && input.readLong() == MAGIC), "a value is no blob descriptor");
        int uriLength = input.readInt();
        checkArgument(uriLength >= 0 && uriLength == input.available() - 2 * Long.BYTES, "a blob descriptor has a wrong length");
        return new BlobDescriptor(input.readSlice(uriLength).toStringUtf8(), input.readLong(), input.readLong());
    }

    public Slice serialize()
    {
        Slice text = utf8Slice(uri);
        return new DynamicSliceOutput(text.length() + 32).appendByte(VERSION).appendLong(MAGIC).appendInt(text.length()).appendBytes(text).appendLong(offset).appendLong(length).slice();
    }
}
