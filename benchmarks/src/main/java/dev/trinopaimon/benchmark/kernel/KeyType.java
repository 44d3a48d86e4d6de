package dev.trinopaimon.benchmark.kernel;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.function.LongFunction;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * The keys of the kernel benchmarks. Each is made from a number, and they sort as their numbers do.
 */
public enum KeyType
{
    BIGINT_KEY,
    STRING_KEY,
    TWO_COLUMN_KEY;

    List<DataField> fields()
    {
        DataField first = DataField.of(0, "first_key", switch (this) {
            case BIGINT_KEY -> ScalarType.of(ScalarKind.BIGINT);
            case STRING_KEY -> ScalarType.STRING;
            case TWO_COLUMN_KEY -> ScalarType.of(ScalarKind.INT);
        });
        return this == TWO_COLUMN_KEY ? ImmutableList.of(first, DataField.of(1, "second_key", ScalarType.of(ScalarKind.BIGINT))) : ImmutableList.of(first);
    }

    Block[] blocks(long[] numbers)
    {
        return switch (this) {
            case BIGINT_KEY -> new Block[] {block(BIGINT, numbers, number -> number)};
            case STRING_KEY -> new Block[] {block(VARCHAR, numbers, number -> utf8Slice("order-" + (1_000_000_000 + number)))};
            case TWO_COLUMN_KEY -> new Block[] {block(INTEGER, numbers, number -> number / 10), block(BIGINT, numbers, number -> number)};
        };
    }

    /**
     * The baselines' comparison, written out for each type so that they pay for no indirection.
     */
    int compare(Block[] left, int leftPosition, Block[] right, int rightPosition)
    {
        return switch (this) {
            case BIGINT_KEY -> Long.compare(BIGINT.getLong(left[0], leftPosition), BIGINT.getLong(right[0], rightPosition));
            case STRING_KEY -> VARCHAR.getSlice(left[0], leftPosition).compareTo(VARCHAR.getSlice(right[0], rightPosition));
            case TWO_COLUMN_KEY -> {
                int first = Integer.compare(INTEGER.getInt(left[0], leftPosition), INTEGER.getInt(right[0], rightPosition));
                yield first != 0 ? first : Long.compare(BIGINT.getLong(left[1], leftPosition), BIGINT.getLong(right[1], rightPosition));
            }
        };
    }

    static Block block(Type type, long[] numbers, LongFunction<Object> values)
    {
        BlockBuilder builder = type.createBlockBuilder(null, numbers.length);
        for (long number : numbers) {
            writeNativeValue(type, builder, values.apply(number));
        }
        return builder.build();
    }
}
