package dev.trinopaimon.benchmark.data;

import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;

/**
 * An inclusive filter on one column. The bounds are in Paimon's internal representation.
 */
public record Range(Column column, Object low, Object high)
{
    public String sql()
    {
        if (low.equals(high)) {
            return "%s = %s".formatted(column.sqlName(), literal(low));
        }
        return "%s BETWEEN %s AND %s".formatted(column.sqlName(), literal(low), literal(high));
    }

    Predicate predicate(PredicateBuilder builder)
    {
        int field = builder.indexOf(column.sqlName());
        return low.equals(high) ? builder.equal(field, low) : builder.between(field, low, high);
    }

    private static String literal(Object value)
    {
        return switch (value) {
            case Timestamp timestamp -> "TIMESTAMP '%s'".formatted(timestamp.toString().replace('T', ' '));
            case Decimal decimal -> decimal.toBigDecimal().toPlainString();
            default -> value.toString();
        };
    }
}
