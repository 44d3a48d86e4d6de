package dev.trinopaimon.reader.engine;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.testing.RandomValues;
import org.apache.paimon.types.DataType;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The value columns and options of a random primary-key table, for one merge engine.
 */
public final class RandomEngine
{
    private final Random random;
    private final Supplier<String> names;
    private final Supplier<DataType> anyTypes;
    private final RandomFunctions functions;
    private final boolean mayFail;
    private final boolean retractions;
    private final List<RandomColumn> columns = new ArrayList<>();
    private final Map<String, String> options = new LinkedHashMap<>();

    /**
     * @param mayFail whether to include what makes a merge fail, such as retractions that the options do not allow
     */
    public RandomEngine(Random random, MergeEngineType engine, Supplier<String> names, Supplier<DataType> scalarTypes, Supplier<DataType> anyTypes, boolean mayFail)
    {
        this.random = random;
        this.names = names;
        this.anyTypes = anyTypes;
        this.functions = new RandomFunctions(random, scalarTypes, anyTypes, mayFail);
        this.mayFail = mayFail;
        this.retractions = random.nextInt(4) > 0;

        options.put("merge-engine", OptionValues.spelling(engine));
        addPlainColumns(random.nextInt(1, 4));
        switch (engine) {
            case DEDUPLICATE -> setIf(random.nextInt(5) == 0, "ignore-delete");
            case FIRST_ROW -> setIf(needsGuard(), "ignore-delete");
            case PARTIAL_UPDATE -> definePartialUpdate();
            case AGGREGATION -> defineAggregation();
        }
        Collections.shuffle(columns, random);
    }

    public List<RandomColumn> columns()
    {
        return ImmutableList.copyOf(columns);
    }

    public Map<String, String> options()
    {
        return ImmutableMap.copyOf(options);
    }

    /**
     * Whether the table is meant to get delete and update-before records.
     */
    public boolean takesRetractions()
    {
        return retractions;
    }

    /**
     * Orders the records of a key by one or two new columns.
     */
    public void addSequenceFields()
    {
        options.put("sequence.field", String.join(",", addSequenceColumns()));
        options.put("sequence.field.sort-order", random.nextBoolean() ? "ascending" : "descending");
    }

    private void definePartialUpdate()
    {
        List<String> removable = new ArrayList<>();
        for (int remaining = random.nextInt(4); remaining > 0; remaining--) {
            List<String> ordering = addSequenceColumns();
            List<String> members = new ArrayList<>(addPlainColumns(1));
            IntStream.range(0, random.nextInt(3)).forEach(_ -> members.add(addFunctionColumn(true, true)));
            options.put("fields.%s.sequence-group".formatted(String.join(",", ordering)), String.join(",", members));
            if (random.nextInt(3) == 0) {
                removable.add(ordering.get(random.nextInt(ordering.size())));
            }
        }
        if (!removable.isEmpty()) {
            options.put("partial-update.remove-record-on-sequence-group", String.join(",", removable));
        }
        else if (options.keySet().stream().anyMatch(key -> key.endsWith(".sequence-group"))) {
            setIf(random.nextInt(4) == 0, "ignore-delete");
        }
        else {
            setIf(needsGuard(), random.nextInt(3) == 0 ? "ignore-delete" : "partial-update.remove-record-on-delete");
        }
        if (random.nextInt(6) == 0) {
            options.put("fields.default-aggregate-function", "last_non_null_value");
        }
    }

    private void defineAggregation()
    {
        boolean removeOnDelete = random.nextInt(3) == 0;
        setIf(removeOnDelete, "aggregation.remove-record-on-delete");
        IntStream.range(0, random.nextInt(1, 5)).forEach(_ -> addFunctionColumn(false, !removeOnDelete));
        if (random.nextInt(4) == 0) {
            options.put("fields.default-aggregate-function", "last_value");
        }
    }

    /**
     * With {@code aggregation.remove-record-on-delete}, only deletes are safe for functions that cannot retract.
     */
    public boolean takesUpdateBefore()
    {
        return retractions && (mayFail || !options.containsKey("aggregation.remove-record-on-delete"));
    }

    private String addFunctionColumn(boolean grouped, boolean mayIgnoreRetract)
    {
        String name = names.get();
        RandomFunctions.FunctionColumn function = functions.next(name, RandomFunctions.NAMES.get(random.nextInt(RandomFunctions.NAMES.size())), grouped);
        columns.add(function.column());
        function.parameters().forEach((key, value) -> options.put("fields.%s.%s".formatted(name, key), value));
        setIf(mayIgnoreRetract && (function.retractable() ? random.nextInt(5) == 0 : needsGuard()), "fields.%s.ignore-retract".formatted(name));
        return name;
    }

    private List<String> addPlainColumns(int count)
    {
        RandomValues values = new RandomValues(random);
        return add(count, name -> {
            DataType type = anyTypes.get();
            return new RandomColumn(name, type, () -> random.nextInt(5) == 0 ? null : values.next(type), false);
        });
    }

    private List<String> addSequenceColumns()
    {
        return add(random.nextInt(1, 3), functions::sequenceColumn);
    }

    private List<String> add(int count, Function<String, RandomColumn> factory)
    {
        List<String> added = Stream.generate(names).limit(count).toList();
        added.forEach(name -> columns.add(factory.apply(name)));
        return added;
    }

    private boolean needsGuard()
    {
        return retractions && !(mayFail && random.nextInt(8) == 0);
    }

    private void setIf(boolean condition, String option)
    {
        if (condition) {
            options.put(option, "true");
        }
    }
}
