package dev.trinopaimon.reader.engine.function;

import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.type.DataType;

import java.util.Set;

/**
 * One of Paimon's aggregate functions, before it is applied to a column.
 */
record AggregateFunction(String name, Binder binder, Set<FunctionTrait> traits)
{
    interface Binder
    {
        /**
         * @throws IllegalArgumentException if the type or the options do not suit the function
         */
        Accumulator.Factory bind(DataType type, FunctionOptions options);
    }

    AggregateFunction
    {
        traits = ImmutableSet.copyOf(traits);
    }
}
