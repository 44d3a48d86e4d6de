package dev.trinopaimon.reader.scan;

import dev.trinopaimon.format.model.SimpleStats;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.type.ScalarType;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * What statistics tell about one column of some rows. Anything absent is unknown.
 */
public record ColumnBounds(Optional<Object> min, Optional<Object> max, OptionalLong nullCount, long rowCount)
{
    static ColumnBounds unknown(long rowCount)
    {
        return new ColumnBounds(Optional.empty(), Optional.empty(), OptionalLong.empty(), rowCount);
    }

    static ColumnBounds of(SimpleStats stats, int position, ScalarType type, long rowCount)
    {
        if (position < 0 || position >= stats.minValues().fieldCount() || position >= stats.maxValues().fieldCount()) {
            return unknown(rowCount);
        }
        return new ColumnBounds(
                RowCodec.value(stats.minValues(), position, type),
                RowCodec.value(stats.maxValues(), position, type),
                position < stats.nullCounts().size() ? stats.nullCounts().get(position) : OptionalLong.empty(),
                rowCount);
    }

    ColumnBounds withValues(Optional<Object> min, Optional<Object> max)
    {
        return new ColumnBounds(min, max, nullCount, rowCount);
    }

    boolean mayMatch(Domain domain)
    {
        if (domain.isNullAllowed() && nullCount.orElse(1) != 0) {
            return true;
        }
        if (domain.getValues().isNone() || (nullCount.isPresent() && nullCount.orElseThrow() == rowCount)) {
            return false;
        }
        // NaN, which bounds need not cover, is in no domain but that of all values
        Type type = domain.getType();
        if (domain.getValues().isAll() || isNaN(type, min) || isNaN(type, max)) {
            return true;
        }
        Range above = min.map(value -> Range.greaterThanOrEqual(type, withZeroSign(type, value, -0.0f))).orElseGet(() -> Range.all(type));
        Range below = max.map(value -> Range.lessThanOrEqual(type, withZeroSign(type, value, 0.0f))).orElseGet(() -> Range.all(type));
        // Bounds that contradict each other come from a writer that ordered values differently
        return above.intersect(below).map(range -> domain.getValues().overlaps(ValueSet.ofRanges(range))).orElse(true);
    }

    private static boolean isNaN(Type type, Optional<Object> value)
    {
        return value.isPresent() && TypeUtils.isFloatingPointNaN(type, value.orElseThrow());
    }

    private static Object withZeroSign(Type type, Object value, float zero)
    {
        if (value instanceof Double number && number == 0) {
            return (double) zero;
        }
        if (type instanceof RealType && Float.intBitsToFloat(((Long) value).intValue()) == 0) {
            return (long) Float.floatToIntBits(zero);
        }
        return value;
    }
}
