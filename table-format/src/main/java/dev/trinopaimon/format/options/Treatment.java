package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the connector does about an option.
 */
public sealed interface Treatment
{
    /**
     * The connector acts on the option.
     */
    record Applied(String explanation)
            implements Treatment {}

    /**
     * The option is stored for other engines. No operation of the connector loses or misreads anything by passing over it.
     */
    record Irrelevant(String explanation)
            implements Treatment {}

    /**
     * The option asks for something that the connector cannot do, so the operations that it affects fail.
     *
     * @param refusedValues if empty, every value that is not harmless is refused
     * @param explanation the cause, and what the user can do
     */
    record Refused(Set<Operation> operations, List<String> refusedValues, List<String> harmlessValues, String explanation)
            implements Treatment
    {
        public Refused
        {
            operations = Sets.immutableEnumSet(operations);
            refusedValues = ImmutableList.copyOf(refusedValues);
            harmlessValues = ImmutableList.copyOf(harmlessValues);
        }

        Refused(Set<Operation> operations, String explanation)
        {
            this(operations, ImmutableList.of(), ImmutableList.of(), explanation);
        }

        Refused when(String... values)
        {
            return new Refused(operations, ImmutableList.copyOf(values), harmlessValues, explanation);
        }

        Refused unless(String... values)
        {
            return new Refused(operations, refusedValues, ImmutableList.copyOf(values), explanation);
        }

        TableOption<Boolean> whenTrue(String key)
        {
            return unless("false").flag(key, false);
        }

        /**
         * @param value in Paimon's spelling
         */
        boolean refuses(String value)
        {
            return !value.isBlank() && (refusedValues.isEmpty() ? !harmlessValues.contains(value) : refusedValues.contains(value));
        }
    }

    /**
     * What the option does, why it can be passed over, or why it is refused.
     */
    String explanation();

    default <T> TableOption<T> option(String key, OptionType<T> type)
    {
        return new TableOption<>(key, type, Optional.empty(), this);
    }

    default <T> TableOption<T> option(String key, OptionType<T> type, String defaultValue)
    {
        return new TableOption<>(key, type, Optional.of(defaultValue), this);
    }

    default TableOption<Boolean> flag(String key, boolean defaultValue)
    {
        return option(key, OptionTypes.BOOLEAN, String.valueOf(defaultValue));
    }
}
