package dev.trinopaimon.reader.engine;

import dev.trinopaimon.format.testing.TextRows;
import org.apache.paimon.types.DataType;

import java.util.List;
import java.util.function.Supplier;

import static java.util.Comparator.comparing;

/**
 * A column and a source of plain Java values for it.
 *
 * @param unordered whether it is an array whose order Paimon leaves to a hash table
 */
public record RandomColumn(String name, DataType type, Supplier<Object> values, boolean unordered)
{
    /**
     * Makes values that differ only in an undefined order equal.
     */
    public Object canonical(Object value)
    {
        return unordered && value instanceof List<?> elements ? elements.stream().sorted(comparing(TextRows::formatValue)).toList() : value;
    }
}
