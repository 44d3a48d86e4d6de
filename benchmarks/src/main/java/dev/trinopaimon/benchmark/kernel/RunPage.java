package dev.trinopaimon.benchmark.kernel;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.LazyPage;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.reader.engine.RecordPage;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TinyintType.TINYINT;

/**
 * A decoded page of a sorted run. A record's value depends on its run, so a sum shows which record won.
 */
record RunPage(int run, Block[] keys, Block values)
{
    private static final int SIZE = 8192;

    static List<RunPage> of(KeyType keyType, int run, long[] keys)
    {
        ImmutableList.Builder<RunPage> pages = ImmutableList.builder();
        for (int start = 0; start < keys.length; start += SIZE) {
            long[] numbers = Arrays.copyOfRange(keys, start, Math.min(keys.length, start + SIZE));
            pages.add(new RunPage(run, keyType.blocks(numbers), KeyType.block(BIGINT, numbers, number -> number + run)));
        }
        return pages.build();
    }

    int size()
    {
        return values.getPositionCount();
    }

    /**
     * In the merger's channels: the wanted value, the key, the sequence number and the kind.
     */
    RecordPage toRecords()
    {
        Block[] channels = ImmutableList.<Block>builder()
                .add(values)
                .add(keys)
                .add(RunLengthEncodedBlock.create(BIGINT, (long) run, size()))
                .add(RunLengthEncodedBlock.create(TINYINT, (long) RowKind.INSERT, size()))
                .build()
                .toArray(Block[]::new);
        return new RecordPage(new LazyPage(size(), channels.length, channel -> channels[channel]), new RecordPage.Origin(Optional.empty(), 0, run, run, false));
    }
}
