package dev.trinopaimon.reader.engine.function;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Sets;
import dev.trinopaimon.files.blocks.ValueOrder;
import dev.trinopaimon.format.options.MergeOptions;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.trinopaimon.format.options.MergeOptions.NESTED_KEY;
import static dev.trinopaimon.format.options.MergeOptions.NESTED_SEQUENCE;
import static dev.trinopaimon.reader.engine.function.FunctionTrait.CHANGES_LONE_VALUE;
import static dev.trinopaimon.reader.engine.function.FunctionTrait.FORGETS_REMOVALS;
import static dev.trinopaimon.reader.engine.function.FunctionTrait.ORDERLESS_IN_GROUP;
import static dev.trinopaimon.reader.engine.function.FunctionTrait.TAKES_FIRST;
import static dev.trinopaimon.reader.engine.function.FunctionTrait.TAKES_LAST;

/**
 * Paimon's aggregate functions by name, with their traits and the types and parameters that each takes.
 */
final class BuiltInFunctions
{
    private static final Set<ScalarKind> INTEGERS = Sets.immutableEnumSet(ScalarKind.TINYINT, ScalarKind.SMALLINT, ScalarKind.INT, ScalarKind.BIGINT);

    private static final Map<String, AggregateFunction> FUNCTIONS = Stream.<AggregateFunction>builder()
            .add(function("last_value", (_, _) -> (values, keys) -> new PickingAccumulator.Last(values, keys, false), TAKES_LAST, ORDERLESS_IN_GROUP))
            .add(function("last_non_null_value", (_, _) -> (values, keys) -> new PickingAccumulator.Last(values, keys, true), TAKES_LAST))
            .add(function("first_value", (_, _) -> (values, keys) -> new PickingAccumulator.First(values, keys, false), TAKES_FIRST))
            .add(function("first_non_null_value", (_, _) -> (values, keys) -> new PickingAccumulator.First(values, keys, true), TAKES_FIRST))
            .add(function("first_not_null_value", (_, _) -> (values, keys) -> new PickingAccumulator.First(values, keys, true), TAKES_FIRST))
            .add(function("primary-key", (_, _) -> PickingAccumulator.Every::new))
            .add(function("min", (type, _) -> extreme(type, false), ORDERLESS_IN_GROUP))
            .add(function("max", (type, _) -> extreme(type, true), ORDERLESS_IN_GROUP))
            .add(function("bool_and", (type, _) -> extreme(requireKind(type, ScalarKind.BOOLEAN), false), ORDERLESS_IN_GROUP))
            .add(function("bool_or", (type, _) -> extreme(requireKind(type, ScalarKind.BOOLEAN), true), ORDERLESS_IN_GROUP))
            .add(function("sum", (type, options) -> arithmetic(type, false, options.get(MergeOptions.SUM_FAILS_ON_OVERFLOW)), ORDERLESS_IN_GROUP))
            .add(function("product", (type, options) -> arithmetic(type, true, options.get(MergeOptions.PRODUCT_FAILS_ON_OVERFLOW)), ORDERLESS_IN_GROUP))
            .add(function("listagg", BuiltInFunctions::listAggregation, CHANGES_LONE_VALUE))
            .add(function("collect", BuiltInFunctions::collect, CHANGES_LONE_VALUE))
            .add(function("merge_map", (type, _) -> mergeMap(type, OptionalInt.empty())))
            .add(function("merge_map_with_keytime", BuiltInFunctions::mergeMapWithKeyTime, CHANGES_LONE_VALUE, FORGETS_REMOVALS))
            .add(function("nested_update", BuiltInFunctions::nestedUpdate, CHANGES_LONE_VALUE))
            .add(function("nested_partial_update", BuiltInFunctions::nestedPartialUpdate, CHANGES_LONE_VALUE))
            .add(function("rbm32", (type, _) -> union(type, SerializedUnion::uniteBitmaps32), ORDERLESS_IN_GROUP))
            .add(function("rbm64", (type, _) -> union(type, SerializedUnion::uniteBitmaps64), ORDERLESS_IN_GROUP))
            .add(function("hll_sketch", (type, _) -> union(type, SerializedUnion::uniteHllSketches), ORDERLESS_IN_GROUP))
            .add(function("theta_sketch", (type, _) -> union(type, SerializedUnion::uniteThetaSketches), ORDERLESS_IN_GROUP))
            .build()
            .collect(ImmutableSortedMap.toImmutableSortedMap(Comparator.naturalOrder(), AggregateFunction::name, Function.identity()));

    private BuiltInFunctions() {}

    static Optional<AggregateFunction> find(String name)
    {
        return Optional.ofNullable(FUNCTIONS.get(name));
    }

    static Set<String> names()
    {
        return FUNCTIONS.keySet();
    }

    private static AggregateFunction function(String name, AggregateFunction.Binder binder, FunctionTrait... traits)
    {
        return new AggregateFunction(name, binder, ImmutableSet.copyOf(traits));
    }

    private static Accumulator.Factory extreme(DataType type, boolean greatest)
    {
        checkType(type instanceof ScalarType, "a scalar type", type);
        ValueOrder order = ValueOrder.of(StorageTypes.of(type));
        return (values, keys) -> new PickingAccumulator.Extreme(values, keys, order, greatest);
    }

    private static Accumulator.Factory arithmetic(DataType type, boolean product, boolean failOnOverflow)
    {
        Type storageType = StorageTypes.of(type);
        if (type instanceof ScalarType scalar && INTEGERS.contains(scalar.kind())) {
            return (values, keys) -> new IntegerAccumulator(storageType, product, failOnOverflow, values, keys);
        }
        if (storageType instanceof DecimalType decimal) {
            if (product) {
                return (values, keys) -> new DecimalProduct(decimal, values, keys);
            }
            return (values, keys) -> decimal.isShort() ? new ShortDecimalSum(decimal, values, keys) : new LongDecimalSum(decimal, values, keys);
        }
        checkType(storageType instanceof RealType || storageType instanceof DoubleType, "a number", type);
        return (values, keys) -> new FloatingAccumulator(storageType, product, values, keys);
    }

    private static Accumulator.Factory listAggregation(DataType type, FunctionOptions options)
    {
        checkType(type.withNullable(true).equals(ScalarType.STRING), "a string without a length limit", type);
        Slice delimiter = Slices.utf8Slice(options.get(MergeOptions.LIST_DELIMITER));
        boolean distinct = options.get(MergeOptions.DISTINCT);
        return (values, keys) -> new ListAggregation(delimiter, distinct, values, keys);
    }

    private static Accumulator.Factory collect(DataType type, FunctionOptions options)
    {
        checkType(type instanceof ArrayDataType, "an array", type);
        ArrayType arrayType = (ArrayType) StorageTypes.of(type);
        boolean distinct = options.get(MergeOptions.DISTINCT);
        // Paimon exempts collect from reordering, but 'ignore-retract' wraps the function and loses that exemption
        boolean prependOlder = options.get(MergeOptions.IGNORE_RETRACT);
        return (values, keys) -> new Collect(arrayType, distinct, prependOlder, values, keys);
    }

    private static Accumulator.Factory mergeMap(DataType type, OptionalInt timeField)
    {
        checkType(type instanceof MapDataType, "a map", type);
        MapType mapType = (MapType) StorageTypes.of(type);
        return (values, keys) -> new MergeMap(mapType, timeField, values, keys);
    }

    private static Accumulator.Factory mergeMapWithKeyTime(DataType type, FunctionOptions options)
    {
        checkType(type instanceof MapDataType map && map.value() instanceof RowDataType value && value.fields().size() >= 2, "a map of rows with two or more fields", type);
        RowDataType row = (RowDataType) ((MapDataType) type).value();
        int timeField = options.find(MergeOptions.MAP_TIME_FIELD, name -> FunctionOptions.indexOf(row, name)).orElse(row.fields().size() - 1);
        DataField time = row.fields().get(timeField);
        checkType(time.storageType() instanceof VarcharType, "a string in the time field '%s'".formatted(time.name()), time.type());
        return mergeMap(type, OptionalInt.of(timeField));
    }

    private static Accumulator.Factory nestedUpdate(DataType type, FunctionOptions options)
    {
        RowDataType row = nestedRow(type);
        ArrayType arrayType = (ArrayType) StorageTypes.of(type);
        NestedKey key = nestedKey(row, options);
        int limit = options.get(MergeOptions.COUNT_LIMIT);
        if (key.fields().isEmpty()) {
            for (TableOption<?> option : ImmutableList.of(MergeOptions.NESTED_NULL_KEYS, NESTED_SEQUENCE)) {
                checkArgument(options.find(option, Function.identity()).isEmpty(), "'%s' needs '%s'", options.key(option), options.key(NESTED_KEY));
            }
            return (values, keys) -> new NestedAppend(arrayType, limit, values, keys);
        }
        List<Integer> sequenceFields = options.nestedFields(NESTED_SEQUENCE, row);
        for (int field : sequenceFields) {
            DataType sequenceType = row.fields().get(field).type();
            checkType(sequenceType instanceof ScalarType, "scalar fields in '%s'".formatted(options.key(NESTED_SEQUENCE)), sequenceType);
        }
        return (values, keys) -> new NestedUpsert(arrayType, key, sequenceFields, limit, values, keys);
    }

    private static Accumulator.Factory nestedPartialUpdate(DataType type, FunctionOptions options)
    {
        NestedKey key = nestedKey(nestedRow(type), options);
        checkArgument(!key.fields().isEmpty(), "it needs '%s'", options.key(NESTED_KEY));
        ArrayType arrayType = (ArrayType) StorageTypes.of(type);
        return (values, keys) -> new NestedPartialUpdate(arrayType, key, values, keys);
    }

    private static RowDataType nestedRow(DataType type)
    {
        checkType(type instanceof ArrayDataType array && array.element() instanceof RowDataType, "an array of rows", type);
        return (RowDataType) ((ArrayDataType) type).element();
    }

    private static NestedKey nestedKey(RowDataType row, FunctionOptions options)
    {
        return new NestedKey(
                (RowType) StorageTypes.of(row),
                options.nestedFields(NESTED_KEY, row),
                options.get(MergeOptions.NESTED_NULL_KEYS));
    }

    private static Accumulator.Factory union(DataType type, SerializedUnion.Union union)
    {
        requireKind(type, ScalarKind.VARBINARY);
        return (values, keys) -> new SerializedUnion(union, values, keys);
    }

    private static DataType requireKind(DataType type, ScalarKind kind)
    {
        checkType(type instanceof ScalarType scalar && scalar.kind() == kind, kind.name(), type);
        return type;
    }

    private static void checkType(boolean suitable, String expected, DataType type)
    {
        checkArgument(suitable, "it takes %s, not %s", expected, type);
    }
}
