package dev.trinopaimon.files.parquet;

import dev.trinopaimon.files.blocks.RunningBounds;
import dev.trinopaimon.files.blocks.ValuePositions;
import dev.trinopaimon.format.type.ScalarKind;
import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.apache.parquet.format.Encoding;

import java.io.IOException;
import java.util.Arrays;

import static io.airlift.slice.SizeOf.sizeOf;

/**
 * Collects the values and levels of one leaf column and encodes them page by page.
 */
final class ColumnChunkWriter
{
    private final LeafColumn column;
    private final PlainEncoding encoding;
    private final PageEncoder pages;
    private final long maxPageBytes;
    private final ByteSink values = new ByteSink();
    private final IntArrayList definitions = new IntArrayList();
    private final IntArrayList repetitions = new IntArrayList();

    private EncodedChunk chunk;
    private ValueDictionary dictionary;
    private boolean usesDictionary;
    private RunningBounds pageBounds;
    private int entryCount;
    private int valueCount;
    private int rowCount;
    // Of the pages so far, for estimating the size of the open one
    private long plainBytes = 1;
    private long storedBytes = 1;

    ColumnChunkWriter(LeafColumn column, PageEncoder pages, long maxPageBytes)
    {
        this.maxPageBytes = maxPageBytes;
        this.column = column;
        this.encoding = new PlainEncoding(column.type());
        this.pages = pages;
        this.chunk = new EncodedChunk(column, encoding);
        this.dictionary = new ValueDictionary(encoding.width());
        this.usesDictionary = allowsDictionary();
        this.pageBounds = chunk.newBounds();
    }

    /**
     * Writes a whole column of scalars. Its definition levels are not listed until the page has a null.
     */
    void writeFlat(Block block)
    {
        int[] positions = ValuePositions.nonNull(block);
        int count = block.getPositionCount();
        if (positions.length < count || !definitions.isEmpty()) {
            int listed = definitions.size();
            definitions.size(entryCount + count);
            int[] levels = definitions.elements();
            Arrays.fill(levels, listed, entryCount, 1);
            for (int position = 0; position < count; position++) {
                levels[entryCount + position] = block.isNull(position) ? 0 : 1;
            }
        }
        addValues(block.getUnderlyingValueBlock(), positions, count);
    }

    void writeNested(Block block, NestingLevels levels)
    {
        int count = levels.positions().length;
        definitions.addElements(definitions.size(), levels.definitions());
        if (column.maxRepetitionLevel() > 0) {
            repetitions.addElements(repetitions.size(), levels.repetitions());
        }
        int[] positions = Arrays.stream(levels.positions()).filter(position -> position != NestingLevels.ABSENT).map(block::getUnderlyingValuePosition).toArray();
        addValues(block.getUnderlyingValueBlock(), positions, count);
    }

    /**
     * Follows each batch, since only between rows may a page end.
     */
    void endBatch(int rows, boolean endsPage)
            throws IOException
    {
        rowCount += rows;
        long heldBytes = values.size() + (long) Integer.BYTES * (definitions.size() + repetitions.size());
        if (endsPage || values.size() + entryCount / Byte.SIZE >= pages.settings().pageSize() || heldBytes >= maxPageBytes) {
            finishPage();
        }
    }

    EncodedChunk finishChunk()
            throws IOException
    {
        finishPage();
        if (dictionary.size() > 0) {
            chunk.setDictionaryPage(pages.dictionaryPage(dictionary));
        }
        EncodedChunk finished = chunk;
        chunk = new EncodedChunk(column, encoding);
        dictionary = new ValueDictionary(encoding.width());
        usesDictionary = allowsDictionary();
        return finished;
    }

    long estimatedSize()
    {
        return chunk.storedBytes() + dictionary.entries().size() + (long) (values.size() * Math.min(1, (double) storedBytes / plainBytes));
    }

    /**
     * The finished pages before their compression, and the dictionary as it is in memory.
     */
    long rawSize()
    {
        return chunk.uncompressedBytes() + dictionary.retainedBytes();
    }

    long retainedBytes()
    {
        return chunk.storedBytes() + dictionary.retainedBytes() + sizeOf(values.array()) + sizeOf(definitions.elements()) + sizeOf(repetitions.elements());
    }

    private boolean allowsDictionary()
    {
        // The first version of the format has none for booleans and values of fixed length
        return pages.settings().dictionaries() && (encoding.width() == PlainEncoding.VARIABLE_WIDTH || encoding.width() == Integer.BYTES || encoding.width() == Long.BYTES);
    }

    private void addValues(ValueBlock block, int[] positions, int entries)
    {
        encoding.encode(block, positions, values);
        pageBounds.add(block, positions, entries - positions.length);
        valueCount += positions.length;
        entryCount += entries;
    }

    private void finishPage()
            throws IOException
    {
        if (rowCount == 0) {
            return;
        }
        pages.startPage();
        pages.addLevels(repetitions, entryCount, column.maxRepetitionLevel());
        pages.addLevels(definitions, entryCount, column.maxDefinitionLevel());
        Encoding valueEncoding = Encoding.PLAIN;
        if (column.type().kind() == ScalarKind.BOOLEAN) {
            pages.addBooleans(values);
        }
        // A dictionary must serve the first page and cannot be empty, so a chunk that starts with only nulls has none
        else if (usesDictionary && (valueCount > 0 || dictionary.size() > 0) && pages.addDictionaryIds(dictionary, values, valueCount)) {
            valueEncoding = Encoding.PLAIN_DICTIONARY;
        }
        else {
            if (usesDictionary && dictionary.size() == 0) {
// Frees the tables of the failed attempt
                dictionary = new ValueDictionary(encoding.width());
            }
            usesDictionary = false;
            pages.addPlain(values);
        }
        EncodedPage page = pages.finishDataPage(entryCount, valueEncoding);
        chunk.addDataPage(page, rowCount, pageBounds);
        plainBytes += values.size();
        storedBytes += page.storedSize();

        values.truncate(0);
        definitions.clear();
        repetitions.clear();
        pageBounds = chunk.newBounds();
        entryCount = 0;
        valueCount = 0;
        rowCount = 0;
    }
}
