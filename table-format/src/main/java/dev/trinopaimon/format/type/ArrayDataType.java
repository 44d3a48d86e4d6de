package dev.trinopaimon.format.type;

import java.util.OptionalInt;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * @param length present for a VECTOR, whose values all have this many elements and no null among them
 */
public record ArrayDataType(DataType element, boolean nullable, OptionalInt length)
        implements DataType
{
    public ArrayDataType
    {
        checkArgument(length.orElse(1) > 0, "a vector must have at least one element");
    }

    public ArrayDataType(DataType element, boolean nullable)
    {
        this(element, nullable, OptionalInt.empty());
    }

    public static boolean isVector(DataType type)
    {
        return type instanceof ArrayDataType array && array.length.isPresent();
    }

    public ArrayDataType withElement(DataType element)
    {
        return new ArrayDataType(element, nullable, length);
    }

    @Override
    public ArrayDataType withNullable(boolean nullable)
    {
        return new ArrayDataType(element, nullable, length);
    }

    @Override
    public String toString()
    {
        return TypeText.withNullability(length.isPresent() ? "VECTOR<%s, %s>".formatted(element, length.orElseThrow()) : "ARRAY<" + element + ">", nullable);
    }
}
