package dev.trinopaimon.files.orc;

import dev.trinopaimon.files.io.FileInput;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import org.apache.orc.OrcProto;
import org.apache.orc.protobuf.ByteString;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.Math.toIntExact;

/**
 * ORC has no checksums. Our files have one for each 64 kB, up to and including the footer's other fields.
 *
 * <p>They are the last entry of the footer's user metadata, which is left uncompressed: the checksums, the number of bytes that they
 * cover, and a mark. So they are found from the end of the file, before anything is parsed.
 */
final class OrcChecksums
{
    private static final String KEY = "trino-paimon.checksums";
    private static final int BLOCK_BYTES = 64 << 10;
    // Other readers take a footer in chunks of limited size
    private static final int MAX_BLOCKS = 32 << 10;
    private static final long MARK = 0x54504F5243435243L;
    private static final int TRAILER_BYTES = 2 * Long.BYTES;

    private final FileInput input;
    private final long coveredBytes;
    private final Slice checksums;

    private OrcChecksums(FileInput input, long coveredBytes, Slice checksums)
    {
        this.input = input;
        this.coveredBytes = coveredBytes;
        this.checksums = checksums;
    }

    /**
     * Covers nothing in a file by another writer.
     */
    static OrcChecksums of(FileInput input)
            throws IOException
    {
        Slice tail = readBefore(input, input.size(), (int) Math.min(input.size(), 1 + 255 + TRAILER_BYTES));
        int afterTrailer = tail.length() == 0 ? 0 : 1 + tail.getUnsignedByte(tail.length() - 1);
        int trailer = tail.length() - afterTrailer - TRAILER_BYTES;
        if (trailer < 0 || tail.getLong(trailer + Long.BYTES) != MARK) {
            return new OrcChecksums(input, 0, Slices.EMPTY_SLICE);
        }
        long covered = tail.getLong(trailer);
        checkArgument(covered > 0 && covered < input.size(), "its checksums cover an impossible length");
        return new OrcChecksums(input, covered, readBefore(input, input.size() - afterTrailer - TRAILER_BYTES, toIntExact(Math.ceilDiv(covered, BLOCK_BYTES) * Integer.BYTES)));
    }

    /**
     * Reads whole blocks, and checks them.
     */
    void readFully(long position, byte[] buffer, int offset, int length)
            throws IOException
    {
        if (position < 0 || position >= coveredBytes) {
            input.readFully(position, buffer, offset, length);
            return;
        }
        long start = position - position % BLOCK_BYTES;
        long end = Math.max(position + length, Math.min(coveredBytes, Math.ceilDiv(position + length, BLOCK_BYTES) * BLOCK_BYTES));
        Slice blocks = readBefore(input, end, toIntExact(end - start));
        for (long block = start; block < Math.min(end, coveredBytes); block += BLOCK_BYTES) {
            CRC32 checksum = new CRC32();
            checksum.update(blocks.toByteBuffer((int) (block - start), (int) Math.min(BLOCK_BYTES, coveredBytes - block)));
            checkArgument((int) checksum.getValue() == checksums.getInt((int) (block / BLOCK_BYTES) * Integer.BYTES), "the checksum of the bytes from %s does not match", block);
        }
        blocks.getBytes((int) (position - start), buffer, offset, length);
    }

    private static Slice readBefore(FileInput input, long end, int length)
            throws IOException
    {
        return input.read(end - length, length);
    }

    /**
     * Sums up the bytes of a new file as they pass.
     */
    static final class Output
            extends FilterOutputStream
    {
        private final DynamicSliceOutput sums = new DynamicSliceOutput(64);
        private final CRC32 current = new CRC32();
        private long size;

        Output(OutputStream output)
        {
            super(output);
        }

        @Override
        public void write(int value)
                throws IOException
        {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length)
                throws IOException
        {
            out.write(bytes, offset, length);
            for (int done = 0; done < length; ) {
                int part = (int) Math.min(length - done, BLOCK_BYTES - size % BLOCK_BYTES);
                current.update(bytes, offset + done, part);
                done += part;
                size += part;
                if (size % BLOCK_BYTES == 0) {
                    sums.writeInt((int) current.getValue());
                    current.reset();
                }
            }
        }

        /**
         * The field of the footer for all bytes so far, or nothing for a file of over 2 GB.
         */
        byte[] toFooterField()
        {
            if (size / BLOCK_BYTES >= MAX_BLOCKS) {
                return new byte[0];
            }
            DynamicSliceOutput value = new DynamicSliceOutput(64).appendBytes(sums.slice());
            if (size % BLOCK_BYTES != 0) {
                value.writeInt((int) current.getValue());
            }
            value.appendLong(size).appendLong(MARK);
            return OrcProto.Footer.newBuilder().addMetadata(OrcProto.UserMetadataItem.newBuilder().setName(KEY).setValue(ByteString.copyFrom(value.slice().getBytes()))).build().toByteArray();
        }
    }
}
