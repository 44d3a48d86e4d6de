package dev.trinopaimon.format.model;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

import static java.util.Objects.requireNonNull;

/**
 * Bounds and null counts by position. A null bound or an absent count is unknown, and bounds need not be real values.
 *
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/manifest/">Paimon's specification</a>
 */
public record SimpleStats(BinaryRow minValues, BinaryRow maxValues, List<OptionalLong> nullCounts)
{
    public static final SimpleStats EMPTY = new SimpleStats(BinaryRow.EMPTY, BinaryRow.EMPTY, ImmutableList.of());

    public SimpleStats
    {
        requireNonNull(minValues, "minValues is null");
        requireNonNull(maxValues, "maxValues is null");
        nullCounts = ImmutableList.copyOf(nullCounts);
    }

    public static SimpleStats unknown(RowCodec codec)
    {
        BinaryRow nulls = codec.encode(Collections.nCopies(codec.fields().size(), Optional.empty()));
        return new SimpleStats(nulls, nulls, Collections.nCopies(codec.fields().size(), OptionalLong.empty()));
    }
}
