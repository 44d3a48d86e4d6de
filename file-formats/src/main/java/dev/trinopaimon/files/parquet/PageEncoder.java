package dev.trinopaimon.files.parquet;

import com.google.common.primitives.Ints;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

import java.io.IOException;

import static io.airlift.slice.SizeOf.sizeOf;

/**
 * Assembles and compresses one page at a time, in buffers that all columns of a file share.
 */
final class PageEncoder
{
    private final ParquetSettings settings;
    private final PageCompressor compressor;
    private final ByteSink page = new ByteSink();
    private int[] ids = new int[0];

    PageEncoder(ParquetSettings settings)
    {
        this.settings = settings;
        this.compressor = new PageCompressor(settings.codec(), settings.zstdLevel());
    }

    ParquetSettings settings()
    {
        return settings;
    }

    long retainedBytes()
    {
        return sizeOf(page.array()) + sizeOf(ids) + compressor.retainedBytes();
    }

    void startPage()
    {
        page.truncate(0);
    }

    /**
     * @param levels empty if all are at the maximum
     */
    void addLevels(IntArrayList levels, int count, int maxLevel)
    {
        if (maxLevel == 0) {
            return;
        }
        int lengthOffset = page.reserve(Integer.BYTES);
        if (levels.isEmpty()) {
            RunLengthEncoding.writeRepeated(maxLevel, count, RunLengthEncoding.bitWidth(maxLevel), page);
        }
        else {
            RunLengthEncoding.encode(levels.elements(), count, RunLengthEncoding.bitWidth(maxLevel), page);
        }
        ByteSink.setInt(page.array(), lengthOffset, page.size() - lengthOffset - Integer.BYTES);
    }

    void addPlain(ByteSink values)
    {
        page.append(values.array(), 0, values.size());
    }

    void addBooleans(ByteSink values)
    {
        for (int start = 0; start < values.size(); start += Byte.SIZE) {
            int bits = 0;
            for (int index = start; index < Math.min(start + Byte.SIZE, values.size()); index++) {
                bits |= values.array()[index] << (index - start);
            }
            page.appendByte(bits);
        }
    }

    /**
     * Returns false, and adds nothing, if the dictionary gives up.
     */
    boolean addDictionaryIds(ValueDictionary dictionary, ByteSink values, int count)
    {
        ids = Ints.ensureCapacity(ids, count, 0);
        if (!dictionary.encode(values, count, ids)) {
            return false;
        }
        int bitWidth = Math.max(1, RunLengthEncoding.bitWidth(dictionary.size() - 1));
        page.appendByte(bitWidth);
        RunLengthEncoding.encode(ids, count, bitWidth, page);
        return true;
    }

    EncodedPage finishDataPage(int entryCount, Encoding valueEncoding)
            throws IOException
    {
        byte[] content = compressor.compress(page);
        PageHeader header = new PageHeader(PageType.DATA_PAGE, page.size(), content.length)
                .setData_page_header(new DataPageHeader(entryCount, valueEncoding, Encoding.RLE, Encoding.RLE));
        return EncodedPage.of(header, content);
    }

    EncodedPage dictionaryPage(ValueDictionary dictionary)
            throws IOException
    {
        byte[] content = compressor.compress(dictionary.entries());
        PageHeader header = new PageHeader(PageType.DICTIONARY_PAGE, dictionary.entries().size(), content.length)
                .setDictionary_page_header(new DictionaryPageHeader(dictionary.size(), Encoding.PLAIN_DICTIONARY));
        return EncodedPage.of(header, content);
    }
}
