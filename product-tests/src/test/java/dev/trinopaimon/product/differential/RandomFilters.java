package dev.trinopaimon.product.differential;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypeRoot;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

import static java.util.stream.Collectors.joining;

/**
 * Random SQL conditions, each with its own evaluation on rows of plain Java values.
 */
public final class RandomFilters
{
    private static final Map<String, IntPredicate> COMPARISONS = ImmutableMap.of(
            "=", order -> order == 0,
            "<", order -> order < 0,
            "<=", order -> order <= 0,
            ">", order -> order > 0,
            ">=", order -> order >= 0);

    private final Choices choose;
    private final List<ColumnPath> paths;
    private final Function<ColumnPath, Object> constants;

    /**
     * In this order, AND is the lesser and OR the greater of two results.
     */
    public enum Truth
    {
        FALSE,
        UNKNOWN,
        TRUE;

        static Truth of(boolean value)
        {
            return value ? TRUE : FALSE;
        }
    }

    public record Filter(String sql, Function<List<?>, Truth> evaluation)
    {
        public static final Filter ALL = new Filter("true", _ -> Truth.TRUE);

        public boolean matches(List<?> row)
        {
            return evaluation.apply(row) == Truth.TRUE;
        }

        Filter and(Filter other)
        {
            return new Filter("(%s AND %s)".formatted(sql, other.sql), row -> Comparators.min(evaluation.apply(row), other.evaluation.apply(row)));
        }

        Filter or(Filter other)
        {
            return new Filter("(%s OR %s)".formatted(sql, other.sql), row -> Comparators.max(evaluation.apply(row), other.evaluation.apply(row)));
        }

        Filter not()
        {
            return new Filter("(NOT %s)".formatted(sql), row -> switch (evaluation.apply(row)) {
                case FALSE -> Truth.TRUE;
                case UNKNOWN -> Truth.UNKNOWN;
                case TRUE -> Truth.FALSE;
            });
        }
    }

    /**
     * @param constants gives values that are not null to compare a path with
     */
    public RandomFilters(Choices choose, List<ColumnPath> paths, Function<ColumnPath, Object> constants)
    {
        this.choose = choose;
        this.paths = ImmutableList.copyOf(paths);
        this.constants = constants;
    }

    public Filter next()
    {
        return switch (choose.between(0, 9)) {
            case 0, 1 -> nextTerm().and(next());
            case 2 -> nextTerm().or(nextTerm());
            default -> nextTerm();
        };
    }

    /**
     * A point lookup, which is what prunes buckets.
     */
    public Filter equalTo(List<ColumnPath> columns, List<?> row)
    {
        return columns.stream()
                .map(path -> path.valueIn(row) == null ? isNull(path) : comparison(path, "=", path.valueIn(row)))
                .reduce(Filter.ALL, Filter::and);
    }

    private Filter nextTerm()
    {
        Filter term = nextTerm(choose.of(paths));
        return choose.oneIn(5) ? term.not() : term;
    }

    private Filter nextTerm(ColumnPath path)
    {
        if (!SqlValues.hasLiteral(path.type()) || choose.oneIn(7)) {
            return isNull(path);
        }
        return switch (choose.between(0, 8)) {
            case 0, 1 -> comparison(path, "=", constants.apply(path));
            case 2 -> in(path, "");
            // A subquery is a join, and so a dynamic filter
            case 3 -> in(path, path.type().is(DataTypeFamily.APPROXIMATE_NUMERIC) ? "" : "VALUES ");
            case 4 -> comparison(path, ">=", constants.apply(path)).and(comparison(path, "<", constants.apply(path)));
            case 5 -> path.type().is(DataTypeRoot.VARCHAR) ? startsWith(path) : isNull(path).or(in(path, ""));
            default -> comparison(path, choose.of(ImmutableList.copyOf(COMPARISONS.keySet())), constants.apply(path));
        };
    }

    private static Filter isNull(ColumnPath path)
    {
        return new Filter("(%s IS NULL)".formatted(path.sql()), row -> Truth.of(path.valueIn(row) == null));
    }

    private static Filter comparison(ColumnPath path, String operator, Object constant)
    {
        return onValue(path, operator + " " + SqlValues.literal(path.type(), constant), value -> holds(path, value, operator, constant));
    }

    private Filter in(ColumnPath path, String prefix)
    {
        List<Object> list = choose.repeat(2, 4, () -> constants.apply(path));
        if (list.stream().anyMatch(constant -> constant instanceof Float number && number == 0)) {
            // Trino's own IN tells the two zeros of a real apart
            return comparison(path, "=", list.getFirst());
        }
        String literals = list.stream().map(constant -> SqlValues.literal(path.type(), constant)).collect(joining(", "));
        return onValue(path, "IN (%s%s)".formatted(prefix, literals), value -> list.stream().anyMatch(constant -> holds(path, value, "=", constant)));
    }

    private Filter startsWith(ColumnPath path)
    {
        String prefix = ((String) constants.apply(path)).codePoints().limit(choose.between(1, 18)).mapToObj(Character::toString).collect(joining());
        return onValue(path, "LIKE %s ESCAPE '!'".formatted(SqlValues.quote(prefix.replaceAll("[%_!]", "!$0") + "%")), value -> ((String) value).startsWith(prefix));
    }

    private static boolean holds(ColumnPath path, Object value, String operator, Object constant)
    {
        return SqlValues.compare(path.type(), value, constant).stream().anyMatch(COMPARISONS.get(operator));
    }

    private static Filter onValue(ColumnPath path, String condition, Predicate<Object> test)
    {
        return new Filter("(%s %s)".formatted(path.sql(), condition), row -> path.valueIn(row) == null ? Truth.UNKNOWN : Truth.of(test.test(path.valueIn(row))));
    }
}
