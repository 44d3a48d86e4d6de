package dev.trinopaimon.plugin.type;

import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.stream.Collectors.joining;

/**
 * Spells a domain like a SQL condition, for plans.
 */
public final class DomainText
{
    private static final int MAX_RANGES = 8;

    private DomainText() {}

    public static String describe(Domain domain)
    {
        if (domain.getValues().isAll()) {
            return "IS NOT NULL";
        }
        if (domain.isOnlyNull()) {
            return "IS NULL";
        }
        if (!domain.getType().isOrderable()) {
            return domain.toString();
        }
        List<Range> ranges = domain.getValues().getRanges().getOrderedRanges();
        List<String> alternatives = new ArrayList<>(ranges.stream().limit(MAX_RANGES).map(DomainText::describe).toList());
        if (ranges.size() > MAX_RANGES) {
            alternatives.add((ranges.size() - MAX_RANGES) + " more");
        }
        if (domain.isNullAllowed()) {
            alternatives.add("IS NULL");
        }
        return alternatives.size() == 1 ? alternatives.getFirst() : "(" + String.join(" OR ", alternatives) + ")";
    }

    private static String describe(Range range)
    {
        Type type = range.getType();
        if (range.isSingleValue()) {
            return "= " + value(type, range.getSingleValue());
        }
        Optional<String> low = range.getLowValue().map(bound -> (range.isLowInclusive() ? ">= " : "> ") + value(type, bound));
        Optional<String> high = range.getHighValue().map(bound -> (range.isHighInclusive() ? "<= " : "< ") + value(type, bound));
        return Stream.concat(low.stream(), high.stream()).collect(joining(", "));
    }

    private static Object value(Type type, Object value)
    {
        return type.getObjectValue(writeNativeValue(type, value), 0);
    }
}
