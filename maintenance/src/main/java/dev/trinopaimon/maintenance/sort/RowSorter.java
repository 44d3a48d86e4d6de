package dev.trinopaimon.maintenance.sort;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.writer.buffer.SortingBuffer;
import dev.trinopaimon.writer.buffer.SpillFile;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.spi.Page;
import io.trino.spi.type.BigintType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * An external sort of rows by a number that comes with each, and then by some of their columns. It borrows the write
 * buffer and the merge of primary-key tables, by describing the rows as such a table.
 */
public final class RowSorter
        implements AutoCloseable
{
    private static final ScalarType NUMBER = ScalarType.of(ScalarKind.BIGINT).withNullable(false);
    // A column of the buffer is a single array
    private static final long MAX_BUFFER_SIZE = 1L << 30;

    private final int channelCount;
    private final long bufferSize;
    private final SpillFile spillFile;
    private final SortingBuffer buffer;

    private long rowCount;

    public enum Ties
    {
        KEEP_ARRIVAL_ORDER,
        KEEP_LAST,
    }

    public RowSorter(TableFiles table, List<DataField> channels, int[] sortChannels, Ties ties, SortSettings settings)
    {
        List<DataField> fields = new ArrayList<>();
        Stream.concat(channels.stream().map(DataField::type), Stream.of(NUMBER, NUMBER))
                .forEach(type -> fields.add(DataField.of(fields.size(), "channel" + fields.size(), type)));
        IntList keyChannels = new IntArrayList(sortChannels);
        keyChannels.add(0, channels.size());
        if (ties == Ties.KEEP_ARRIVAL_ORDER) {
            keyChannels.add(channels.size() + 1);
        }
        List<String> keys = keyChannels.intStream().mapToObj(channel -> fields.get(channel).name()).collect(toImmutableList());
        TableSchema schema = new TableSchema(TableSchema.CURRENT_VERSION, 0, fields, fields.size(), ImmutableList.of(), keys, ImmutableMap.of(), Optional.empty(), 0);

        this.channelCount = channels.size();
        this.bufferSize = Longs.min(table.options().get(WriteOptions.BUFFER_SIZE), settings.maxBufferSize(), MAX_BUFFER_SIZE);
        this.spillFile = new SpillFile(table.name(), settings.spillDirectory());
        this.buffer = new SortingBuffer(new Merger(table.under(schema), fields), spillFile, 0, _ -> {});
    }

    void add(Page rows, long[] places)
    {
        int count = rows.getPositionCount();
        Page numbered = rows
                .appendColumn(Blocks.ofLongs(places))
                .appendColumn(Blocks.ofLongs(LongStream.range(rowCount, rowCount + count).toArray()));
        buffer.append(Pages.withKind(numbered, RowKind.INSERT));
        rowCount += count;
        if (buffer.retainedBytes() > bufferSize) {
            buffer.spill();
        }
    }

    /**
     * Its pages have further channels, which {@link #rowsOf} and {@link #placeOf} take apart.
     */
    PageReader sorted(AggregatedMemoryContext memory)
    {
        return buffer.take(new ReadContext(memory, new ReadMetrics()));
    }

    Page rowsOf(Page sorted)
    {
        return Pages.firstChannels(sorted, channelCount);
    }

    long placeOf(Page sorted, int position)
    {
        return BigintType.BIGINT.getLong(sorted.getBlock(channelCount), position);
    }

    long rowCount()
    {
        return rowCount;
    }

    long retainedBytes()
    {
        return buffer.retainedBytes();
    }

    @Override
    public void close()
    {
        spillFile.close();
    }
}
