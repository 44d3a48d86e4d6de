package dev.trinopaimon.reader.engine;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.theta.UpdatableThetaSketch;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.DecimalType;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.RoaringBitmap32;
import org.apache.paimon.utils.RoaringBitmap64;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Columns with a random aggregate function, and values that collide often enough to exercise it.
 */
public final class RandomFunctions
{
    public static final List<String> NAMES = ImmutableList.of(
            "last_value",
            "last_non_null_value",
            "first_value",
            "first_non_null_value",
            "first_not_null_value",
            "min",
            "max",
            "bool_and",
            "bool_or",
            "sum",
            "product",
            "listagg",
            "collect",
            "merge_map",
            "merge_map_with_keytime",
            "nested_update",
            "nested_partial_update",
            "rbm32",
            "rbm64",
            "hll_sketch",
            "theta_sketch");

    private static final Set<String> RETRACTABLE = ImmutableSet.of("last_value", "last_non_null_value", "sum", "product", "collect", "merge_map", "nested_update");
    private static final List<DataType> NUMBERS = RandomValues.SCALAR_TYPES.stream().filter(type -> type.is(DataTypeFamily.NUMERIC)).toList();

    private final Random random;
    private final RandomValues values;
    private final Supplier<DataType> scalarTypes;
    private final Supplier<DataType> anyTypes;
    private final boolean mayFail;

    /**
     * @param parameters options without their {@code fields.<column>.} prefix
     */
    public record FunctionColumn(RandomColumn column, Map<String, String> parameters, boolean retractable) {}

    private record Source(DataType type, Supplier<Object> values, boolean unordered) {}

    /**
     * @param mayFail whether to include values on which a function fails, as by overflow
     */
    public RandomFunctions(Random random, Supplier<DataType> scalarTypes, Supplier<DataType> anyTypes, boolean mayFail)
    {
        this.random = random;
        this.values = new RandomValues(random);
        this.scalarTypes = scalarTypes;
        this.anyTypes = anyTypes;
        this.mayFail = mayFail;
    }

    /**
     * @param grouped whether the column will be in a sequence group
     */
    public FunctionColumn next(String name, String function, boolean grouped)
    {
        Map<String, String> parameters = new LinkedHashMap<>();
        parameters.put("aggregate-function", function);
        Source source = switch (function) {
            case "min", "max" -> plain(scalarTypes.get());
            case "bool_and", "bool_or" -> plain(DataTypes.BOOLEAN());
            case "sum", "product" -> numbers(function, parameters);
            case "listagg" -> lists(parameters);
            case "collect" -> collected(parameters);
            case "merge_map" -> maps(few(scalarTypes.get().notNull()), plain(anyTypes.get()));
            case "merge_map_with_keytime" -> timedMaps(parameters);
            case "nested_update", "nested_partial_update" -> nestedTables(function.equals("nested_update"), grouped, parameters);
            case "rbm32", "rbm64", "hll_sketch", "theta_sketch" -> new Source(DataTypes.BYTES(), () -> serialized(function), false);
            default -> plain(anyTypes.get());
        };
        RandomColumn column = new RandomColumn(name, source.type(), () -> random.nextInt(5) == 0 ? null : source.values().get(), source.unordered());
        return new FunctionColumn(column, parameters, RETRACTABLE.contains(function));
    }

    /**
     * A column with so few values that they tie, as sequence columns should.
     */
    public RandomColumn sequenceColumn(String name)
    {
        Source source = few(scalarTypes.get());
        return new RandomColumn(name, source.type(), source.values(), false);
    }

    private Source plain(DataType type)
    {
        return new Source(type, () -> values.next(type), false);
    }

    private Source few(DataType type)
    {
        List<Object> pool = Stream.generate(() -> values.next(type)).limit(5).toList();
        return new Source(type, () -> pick(pool), false);
    }

    private Source numbers(String function, Map<String, String> parameters)
    {
        boolean product = function.equals("product");
        DataType type = pick(NUMBERS);
        if (mayFail) {
            maybe(parameters, function + ".fail-on-overflow", "true");
        }
        boolean neverFails = type.is(DataTypeFamily.APPROXIMATE_NUMERIC) || (!product && type.is(DataTypeFamily.INTEGER_NUMERIC));
        if (neverFails || (mayFail && random.nextBoolean())) {
            return plain(type);
        }
        if (type instanceof DecimalType decimal) {
            // Quotients by these factors are finite
            List<String> choices = product ? ImmutableList.of("1", "-1", "2", "0.5", "1.25", "-40") : ImmutableList.of("0", "1", "-1", "2.25", "-3.5");
            return new Source(type, () -> new BigDecimal(pick(choices)).setScale(decimal.getScale(), RoundingMode.UP), false);
        }
        // Larger factors can truncate or wrap to zero, which a later retraction divides by
        return new Source(type, () -> mayFail ? random.nextInt(-4, 5) : pick(ImmutableList.of(1, -1)), false);
    }

    private Source lists(Map<String, String> parameters)
    {
        maybe(parameters, "list-agg-delimiter", pick(ImmutableList.of(";", "aa", "", "é")));
        maybe(parameters, "distinct", "true");
        List<String> pieces = ImmutableList.of("a", "b", "é", ",", ";", " ", "\t", "\u2003", "\u00a0");
        return new Source(DataTypes.STRING(), () -> String.join("", several(() -> pick(pieces))), false);
    }

    private Source collected(Map<String, String> parameters)
    {
        boolean distinct = maybe(parameters, "distinct", "true");
        DataType type = Stream.generate(anyTypes).filter(candidate -> !hasBoxedMapValues(candidate)).findFirst().orElseThrow();
        // Paimon's 'distinct' throws NullPointerException when it compares a row with a null one
        Source elements = few(distinct && type.is(DataTypeRoot.ROW) ? type.notNull() : type);
        return new Source(DataTypes.ARRAY(type), () -> several(elements.values()), distinct && type.is(DataTypeFamily.PREDEFINED));
    }

    /**
     * Paimon compares such map values by the identity of their boxes, so its result depends on the JVM's box cache.
     */
    private static boolean hasBoxedMapValues(DataType type)
    {
        return switch (type) {
            case MapType map -> map.getValueType().isAnyOf(DataTypeRoot.SMALLINT, DataTypeRoot.INTEGER, DataTypeRoot.BIGINT, DataTypeRoot.DATE, DataTypeRoot.TIME_WITHOUT_TIME_ZONE)
                    || hasBoxedMapValues(map.getValueType());
            case ArrayType array -> hasBoxedMapValues(array.getElementType());
            case RowType row -> row.getFieldTypes().stream().anyMatch(RandomFunctions::hasBoxedMapValues);
            default -> false;
        };
    }

    private Source maps(Source keys, Source entries)
    {
        return new Source(DataTypes.MAP(keys.type().nullable(), entries.type()), () -> {
            Map<String, Object> distinctKeys = new LinkedHashMap<>();
            several(keys.values()).forEach(key -> distinctKeys.put(TextRows.formatValue(key), key));
            Map<Object, Object> map = new LinkedHashMap<>();
            distinctKeys.values().forEach(key -> map.put(key, entries.values().get()));
            return map;
        }, false);
    }

    private Source timedMaps(Map<String, String> parameters)
    {
        // The last two are in one order as UTF-8 and in the other as UTF-16
        List<String> times = Arrays.asList(null, "1", "10", "2", "\uff5e", "😀");
        Source time = new Source(DataTypes.STRING(), () -> pick(times), false);
        maybe(parameters, "ts-field", "f0");
        return maps(few(scalarTypes.get().notNull()), rows(ImmutableList.of(time, plain(scalarTypes.get()), time)));
    }

    private Source nestedTables(boolean wholeRows, boolean grouped, Map<String, String> parameters)
    {
        boolean keyed = !wholeRows || random.nextInt(3) > 0;
        if (keyed) {
            parameters.put("nested-key", pick(ImmutableList.of("f0", "f1, f0")));
            maybe(parameters, "nested-key-null-strategy", pick(mayFail ? ImmutableList.of("merge", "ignore", "error") : ImmutableList.of("merge", "ignore")));
        }
        if (wholeRows && keyed) {
            maybe(parameters, "nested-sequence-field", pick(ImmutableList.of("f2", "f2,f1")));
        }
        // For an older record of a group, the limit cuts the stored rows in the order of Paimon's hash table
        if (wholeRows && !(keyed && grouped)) {
            maybe(parameters, "count-limit", String.valueOf(random.nextInt(1, 5)));
        }
        Source rows = rows(ImmutableList.of(few(scalarTypes.get()), few(DataTypes.BOOLEAN()), few(scalarTypes.get())));
        return new Source(DataTypes.ARRAY(rows.type()), () -> several(rows.values()), keyed);
    }

    private Source rows(List<Source> fields)
    {
        DataType type = DataTypes.ROW(fields.stream().map(Source::type).toArray(DataType[]::new));
        return new Source(type, () -> random.nextInt(8) == 0 ? null : fields.stream().map(field -> field.values().get()).toList(), false);
    }

    private byte[] serialized(String function)
    {
        // Now and then enough values for a sketch to start estimating and a bitmap to change containers
        int count = random.nextInt(40) == 0 ? 5000 : random.nextInt(20);
        int[] items = random.ints(count, 0, pick(ImmutableList.of(50, 6000, Integer.MAX_VALUE))).toArray();
        try {
            return switch (function) {
                case "rbm32" -> RoaringBitmap32.bitmapOf(Arrays.stream(items).map(item -> item % 200_000).toArray()).serialize();
                case "rbm64" -> RoaringBitmap64.bitmapOf(Arrays.stream(items).mapToLong(item -> (item % 7 * 0x3000_0000_0000_0001L) + item % 200_000).toArray()).serialize();
                case "hll_sketch" -> {
                    HllSketch sketch = new HllSketch(random.nextInt(8, 13), pick(Arrays.asList(TgtHllType.values())));
                    Arrays.stream(items).forEach(sketch::update);
                    yield sketch.toCompactByteArray();
                }
                default -> {
                    UpdatableThetaSketch sketch = UpdatableThetaSketch.builder().build();
                    Arrays.stream(items).forEach(sketch::update);
                    yield sketch.compact().toByteArray();
                }
            };
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean maybe(Map<String, String> parameters, String name, String value)
    {
        boolean chosen = random.nextBoolean();
        if (chosen) {
            parameters.put(name, value);
        }
        return chosen;
    }

    private <T> List<T> several(Supplier<T> source)
    {
        return Stream.generate(source).limit(random.nextInt(5)).toList();
    }

    private <T> T pick(List<T> choices)
    {
        return choices.get(random.nextInt(choices.size()));
    }
}
