package dev.trinopaimon.format.index.file;

import com.google.common.collect.ImmutableList;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The header that locates the indexes of one data file by column name and index type.
 *
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/fileindex/">Paimon's specification</a>
 */
final class IndexContainer
{
    private static final long MAGIC = 1493475289347502L;
    private static final int VERSION = 1;

    /**
     * @param start from the beginning of the container; negative if the index was given no value
     */
    record Entry(String column, String indexType, int start, int length) {}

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
    static List<Entry> readHeader(DataInputStream input)
            throws IOException
    {
        checkArgument(input.readLong() == MAGIC, "it is not a file index");
        if (input.readInt() != VERSION) {
            return ImmutableList.of();
        }
        input.skipNBytes(Integer.BYTES);
        ImmutableList.Builder<Entry> entries = ImmutableList.builder();
        for (int columns = input.readInt(); columns > 0; columns--) {
            String column = input.readUTF();
            for (int indexes = input.readInt(); indexes > 0; indexes--) {
                entries.add(new Entry(column, input.readUTF(), input.readInt(), input.readInt()));
            }
        }
        return entries.build();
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
        for (Map.Entry<String, Map<String, byte[]>> column : indexes.entrySet()) {
            output.writeUTF(column.getKey());
            output.writeInt(column.getValue().size());
            for (Map.Entry<String, byte[]> index : column.getValue().entrySet()) {
                output.writeUTF(index.getKey());
                output.writeInt(start);
                output.writeInt(index.getValue().length);
                start += index.getValue().length;
            }
        }
        // The length of a spare area
        output.writeInt(0);
        return bytes;
    }
}
