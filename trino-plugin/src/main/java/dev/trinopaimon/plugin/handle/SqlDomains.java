package dev.trinopaimon.plugin.handle;

import com.google.common.math.LongMath;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.plugin.type.SqlBlocks;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.CharType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;

import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_NANOSECOND;

/**
 * Turns filters on SQL values into filters on stored values that keep at least the same rows.
 */
public final class SqlDomains
{
    private static final int MAX_RANGES = 1000;

    private SqlDomains() {}

    /**
     * Keeps the domains of scalar columns, by field id.
     */
    public static TupleDomain<Integer> toStorage(TupleDomain<PaimonColumnHandle> filter)
    {
        return filter.filter((column, _) -> column.id() >= 0 && column.type() instanceof ScalarType)
                .simplify(MAX_RANGES)
                .transformDomains((column, domain) -> Domain.create(toStorage((ScalarType) column.type(), domain.getValues()), domain.isNullAllowed()))
                .transformKeys(PaimonColumnHandle::id);
    }

    /**
     * A prefix that is longer than its column, as in {@code code LIKE 'long%'}, gives bounds that the engine fails to print
     * in a plan. It leaves the condition as it was written if none of it is pushed down.
     */
    public static boolean arePrintable(TupleDomain<?> filter)
    {
        return filter.getDomains().stream().flatMap(domains -> domains.values().stream()).noneMatch(domain -> domain.getType() instanceof VarcharType text && !text.isUnbounded()
                && domain.getValues().getRanges().getOrderedRanges().stream()
                .flatMap(range -> Stream.concat(range.getLowValue().stream(), range.getHighValue().stream()))
                .anyMatch(bound -> SliceUtf8.countCodePoints((Slice) bound) > text.getBoundedLength()));
    }

    private static ValueSet toStorage(ScalarType type, ValueSet values)
    {
        Type storageType = StorageTypes.of(type);
        if (values.getType().equals(storageType) && type.kind() != ScalarKind.TIMESTAMP_LTZ) {
            return values;
        }
        if (values.isNone()) {
            return ValueSet.none(storageType);
        }
        if (values.isAll() || (values.getType() instanceof CharType && !values.isDiscreteSet())) {
            return ValueSet.all(storageType);
        }
        return ValueSet.ofRanges(values.getRanges().getOrderedRanges().stream().map(range -> toStorage(type, storageType, range)).collect(toImmutableList()));
    }

    private static Range toStorage(ScalarType type, Type storageType, Range range)
    {
        if (range.getType() instanceof CharType) {
            // The value followed by any number of spaces sorts below the value followed by the next character
            Slice value = (Slice) range.getSingleValue();
            return Range.range(storageType, value, true, utf8Slice(value.toStringUtf8() + "!"), false);
        }
        Range above = range.getLowValue()
                .map(low -> inStoredZone(storageType, low))
                .map(low -> range.isLowInclusive() ? Range.greaterThanOrEqual(storageType, low) : Range.greaterThan(storageType, low))
                .orElseGet(() -> Range.all(storageType));
        Range below = range.getHighValue()
                .map(high -> inStoredZone(storageType, high))
                .map(high -> range.isHighInclusive() ? upToLastStoredValue(type, storageType, high) : Range.lessThan(storageType, high))
                .orElseGet(() -> Range.all(storageType));
        return above.intersect(below).orElse(above);
    }

    /**
     * Keys are compared by their bits, which include the zone.
     */
    private static Object inStoredZone(Type storageType, Object value)
    {
        return storageType instanceof TimestampWithTimeZoneType ? EpochTime.fromNative(storageType, value).toNative(storageType) : value;
    }

    private static Range upToLastStoredValue(ScalarType type, Type storageType, Object value)
    {
        if (!SqlBlocks.hasUndeclaredDigits(type)) {
            return Range.lessThanOrEqual(storageType, value);
        }
        long storedUnit = LongMath.pow(10, 9 - Math.max(3, Math.ceilDiv(type.precision(), 3) * 3));
        long hiddenNanos = LongMath.pow(10, 9 - type.precision()) - storedUnit;
        if (type.kind() == ScalarKind.TIME) {
            return Range.lessThanOrEqual(storageType, (Long) value + hiddenNanos * PICOSECONDS_PER_NANOSECOND);
        }
        return Range.lessThanOrEqual(storageType, EpochTime.fromInstant(EpochTime.fromNative(storageType, value).toInstant().plusNanos(hiddenNanos)).toNative(storageType));
    }
}
