package dev.trinopaimon.files.io;

import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Timestamps;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Restates filters in the types in which files keep their statistics. A result may admit more values, never fewer.
 */
public final class Domains
{
    private Domains() {}

    /**
     * @param bound must not change the order of values, though it may make different ones equal
     */
    public static Domain mapBounds(Domain domain, Type type, UnaryOperator<Object> bound)
    {
        return mapBounds(domain, type, bound, bound);
    }

    public static Domain mapBounds(Domain domain, Type type, UnaryOperator<Object> lowBound, UnaryOperator<Object> highBound)
    {
        List<Range> ranges = new ArrayList<>();
        for (Range range : domain.getValues().getRanges().getOrderedRanges()) {
            Range low = range.getLowValue().map(value -> Range.greaterThanOrEqual(type, lowBound.apply(value))).orElseGet(() -> Range.all(type));
            Range high = range.getHighValue().map(value -> Range.lessThanOrEqual(type, highBound.apply(value))).orElseGet(() -> Range.all(type));
            ranges.add(low.intersect(high).orElseThrow());
        }
        return Domain.create(ValueSet.copyOfRanges(type, ranges), domain.isNullAllowed());
    }

    public static Domain timeAsMillis(Domain domain)
    {
        return mapBounds(domain, IntegerType.INTEGER, picos -> (long) picos / Timestamps.PICOSECONDS_PER_MILLISECOND);
    }

    /**
     * Zero equals negative zero, yet the two hash differently and writers disagree on their order, so a filter that
     * admits zero is given a margin around it.
     */
    public static Domain withBothZeros(Domain domain)
    {
        Type type = domain.getType();
        Range aroundZero = type.equals(RealType.REAL)
                ? Range.range(type, (long) Float.floatToIntBits(-Float.MIN_VALUE), true, (long) Float.floatToIntBits(Float.MIN_VALUE), true)
                : Range.range(type, -Double.MIN_VALUE, true, Double.MIN_VALUE, true);
        Domain zeros = Domain.create(ValueSet.ofRanges(aroundZero), false);
        return domain.overlaps(zeros) ? domain.union(zeros) : domain;
    }
}
