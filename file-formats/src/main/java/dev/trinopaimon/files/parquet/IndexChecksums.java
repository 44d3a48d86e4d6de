package dev.trinopaimon.files.parquet;

import com.google.common.collect.ImmutableSortedMap;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;

import java.util.HexFormat;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.zip.CRC32;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Strings.nullToEmpty;
import static java.lang.Math.toIntExact;

/**
 * Parquet has no checksums for page indexes, and a wrong bound or row number there makes a filter lose rows. Our footers
 * list one for each index, in the order of the indexes' offsets.
 */
public final class IndexChecksums
{
    static final IndexChecksums NONE = new IndexChecksums(ImmutableSortedMap.of());

    private static final String KEY = "trino-paimon.page-index-checksums";
    private static final int DIGITS = 8;

    private final NavigableMap<Long, Index> indexes;

    private record Index(int length, int checksum) {}

    private IndexChecksums(NavigableMap<Long, Index> indexes)
    {
        this.indexes = indexes;
    }

    /**
     * @param bytes all indexes of the file, which start at {@code start}
     */
    public static void addTo(FileMetaData footer, long start, byte[] bytes)
    {
        StringBuilder digits = new StringBuilder();
        lengthsByOffset(footer).forEach((offset, length) -> digits.append(HexFormat.of().toHexDigits(checksum(bytes, toIntExact(offset - start), length))));
        footer.addToKey_value_metadata(new KeyValue(KEY).setValue(digits.toString()));
    }

    static IndexChecksums of(FileMetaData footer)
    {
        if (!footer.isSetKey_value_metadata() || !FooterChecksum.isOurs(nullToEmpty(footer.getCreated_by()))) {
            return NONE;
        }
        NavigableMap<Long, Index> indexes = new TreeMap<>();
        footer.getKey_value_metadata().stream().filter(entry -> entry.getKey().equals(KEY)).forEach(entry -> lengthsByOffset(footer).forEach((offset, length) -> {
            int from = indexes.size() * DIGITS;
            indexes.put(offset, new Index(length, HexFormat.fromHexDigits(entry.getValue(), from, from + DIGITS)));
        }));
        return new IndexChecksums(indexes);
    }

    /**
     * Checks the indexes that lie within bytes which were read from {@code position}.
     */
    void verify(long position, byte[] buffer, int bufferOffset, int bufferLength)
    {
        indexes.subMap(position, position + bufferLength).forEach((offset, index) -> {
            int skipped = toIntExact(offset - position);
            checkArgument(
                    index.length() > bufferLength - skipped || checksum(buffer, bufferOffset + skipped, index.length()) == index.checksum(),
                    "the checksum of a page index does not match");
        });
    }

    private static NavigableMap<Long, Integer> lengthsByOffset(FileMetaData footer)
    {
        NavigableMap<Long, Integer> lengths = new TreeMap<>();
        footer.getRow_groups().stream().flatMap(rowGroup -> rowGroup.getColumns().stream()).forEach(chunk -> {
            if (chunk.isSetColumn_index_offset()) {
                lengths.put(chunk.getColumn_index_offset(), chunk.getColumn_index_length());
            }
            lengths.put(chunk.getOffset_index_offset(), chunk.getOffset_index_length());
        });
        return lengths;
    }

    private static int checksum(byte[] bytes, int offset, int length)
    {
        CRC32 checksum = new CRC32();
        checksum.update(bytes, offset, length);
        return (int) checksum.getValue();
    }
}
