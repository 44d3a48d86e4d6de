package dev.trinopaimon.format.index.file;

import com.google.common.collect.ImmutableList;
import com.google.common.hash.Hashing;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The header that locates the indexes of one data file by column name and index type. It ends with a spare area that Paimon's
 * readers pass over. Ours keep a mark there, the CRC-32 of each index, and that of the header.
 *
 * @see <a
 *         href="https://paimon.apache.org/docs/master/concepts/spec/fileindex/">Paimon's specification</a>
 */
final class IndexContainer
{
    private static final long MAGIC = 1493475289347502L;
    private static final int VERSION = 1;
    private static final int CHECKSUMS_MARK = 0x43524331;

    /**
     * @param start from the beginning of the container; negative if the index was given no value
     */
    record Entry(String column, String indexType, int start, int length, OptionalInt checksum)
    {
        /**
         * @param input at the start of the index
         */
        byte[] read(InputStream input)
                throws IOException
        {
            byte[] content = input.readNBytes(length);
            checkArgument(content.length == length, "it is cut short");
            checkArgument(checksum.isEmpty() || checksum.orElseThrow() == checksumOf(content), "the checksum of its %s index does not match", indexType);
            return content;
        }
    }

    private IndexContainer() {}

    /**
     * @param indexes by column and index type
     */
    static byte[] write(Map<String, Map<String, byte[]>> indexes)
            throws IOException
    {
        // The header holds its own size, which does not depend on that value
        ByteArrayOutputStream output = header(indexes, header(indexes, 0).size());
        indexes.values().forEach(ofColumn -> ofColumn.values().forEach(output::writeBytes));
        return output.toByteArray();
    }

    /**
     * Returns no entries for a version that is unknown.
     */
    static List<Entry> readHeader(InputStream container)
            throws IOException
    {
        CheckedInputStream checked = new CheckedInputStream(container, new CRC32());
        DataInputStream input = new DataInputStream(checked);
        checkArgument(input.readLong() == MAGIC, "it is not a file index");
        if (input.readInt() != VERSION) {
            return ImmutableList.of();
        }
        input.readInt();
        List<Entry> entries = new ArrayList<>();
        for (int columns = input.readInt(); columns > 0; columns--) {
            String column = input.readUTF();
            for (int indexes = input.readInt(); indexes > 0; indexes--) {
                entries.add(new Entry(column, input.readUTF(), input.readInt(), input.readInt(), OptionalInt.empty()));
            }
        }
        if (input.readInt() != spareSize(entries.size()) || input.readInt() != CHECKSUMS_MARK) {
            return entries;
        }
        ImmutableList.Builder<Entry> verifiable = ImmutableList.builder();
        for (Entry entry : entries) {
            verifiable.add(new Entry(entry.column(), entry.indexType(), entry.start(), entry.length(), OptionalInt.of(input.readInt())));
        }
        checkArgument((int) checked.getChecksum().getValue() == input.readInt(), "the checksum of its header does not match");
        return verifiable.build();
    }

    private static ByteArrayOutputStream header(Map<String, Map<String, byte[]>> indexes, int headerSize)
            throws IOException
    {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream output = new DataOutputStream(bytes);
        output.writeLong(MAGIC);
        output.writeInt(VERSION);
        output.writeInt(headerSize);
        output.writeInt(indexes.size());
        int start = headerSize;
        List<byte[]> contents = new ArrayList<>();
        for (Map.Entry<String, Map<String, byte[]>> column : indexes.entrySet()) {
            output.writeUTF(column.getKey());
            output.writeInt(column.getValue().size());
            for (Map.Entry<String, byte[]> index : column.getValue().entrySet()) {
                output.writeUTF(index.getKey());
                output.writeInt(start);
                output.writeInt(index.getValue().length);
                start += index.getValue().length;
                contents.add(index.getValue());
            }
        }
        output.writeInt(spareSize(contents.size()));
        output.writeInt(CHECKSUMS_MARK);
        for (byte[] content : contents) {
            output.writeInt(checksumOf(content));
        }
        output.writeInt(checksumOf(bytes.toByteArray()));
        return bytes;
    }

    private static int spareSize(int indexCount)
    {
        return (indexCount + 2) * Integer.BYTES;
    }

    private static int checksumOf(byte[] content)
    {
        return Hashing.crc32().hashBytes(content).asInt();
    }
}
