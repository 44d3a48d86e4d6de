package dev.trinopaimon.reader.merge;

import dev.trinopaimon.files.blocks.ValueOrder;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.List;

import static io.trino.spi.type.TypeUtils.writeNativeValue;

/**
 * Finds the part of a sorted page that lies in a {@link KeyRange}, and between the extremes that a filter allows the
 * first key column. Files skip only whole pages by that filter, which in a small run are much wider than it.
 */
final class KeyBounds
{
    private final ValueOrder order;
    private final List<Bound> lows = new ArrayList<>();
    private final List<Bound> highs = new ArrayList<>();

    /**
     * The place just before a value, or just after it.
     */
    private record Bound(Block value, boolean after) {}

    KeyBounds(TableSemantics table, KeyRange range, TupleDomain<Integer> filter)
    {
        RowCodec codec = KeyRange.boundCodec(table);
        DataField field = codec.fields().getFirst();
        Type type = field.storageType();
        this.order = ValueOrder.of(type);
        range.lowInclusive().ifPresent(bound -> lows.add(new Bound(codec.toPage(bound).getBlock(0), false)));
        range.highExclusive().ifPresent(bound -> highs.add(new Bound(codec.toPage(bound).getBlock(0), false)));

        // SQL orders floating-point zeros and NaN differently from keys
        if (filter.isNone() || type instanceof RealType || type instanceof DoubleType) {
            return;
        }
        Domain domain = filter.getDomain(field.id(), type);
        if (domain.getValues().isNone()) {
            return;
        }
        Range span = domain.getValues().getRanges().getSpan();
        // Nulls come first
        if (!span.isLowUnbounded() && !domain.isNullAllowed()) {
            lows.add(new Bound(writeNativeValue(type, span.getLowBoundedValue()), !span.isLowInclusive()));
        }
        if (!span.isHighUnbounded()) {
            highs.add(new Bound(writeNativeValue(type, span.getHighBoundedValue()), span.isHighInclusive()));
        }
    }

    int start(Block firstKeyColumn)
    {
        int start = 0;
        for (Bound low : lows) {
            start = Math.max(start, countBefore(firstKeyColumn, low));
        }
        return start;
    }

    int end(Block firstKeyColumn)
    {
        int end = firstKeyColumn.getPositionCount();
        for (Bound high : highs) {
            end = Math.min(end, countBefore(firstKeyColumn, high));
        }
        return end;
    }

    private int countBefore(Block column, Bound bound)
    {
        int from = 0;
        int to = column.getPositionCount();
        while (from < to) {
            int middle = (from + to) >>> 1;
            int side = order.compareNullsFirst(column, middle, bound.value(), 0);
            if (side < 0 || (side == 0 && bound.after())) {
                from = middle + 1;
            }
            else {
                to = middle;
            }
        }
        return from;
    }
}
