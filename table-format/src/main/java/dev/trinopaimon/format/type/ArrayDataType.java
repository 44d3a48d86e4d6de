package dev.trinopaimon.format.type;

public record ArrayDataType(DataType element, boolean nullable)
        implements DataType
{
    @Override
    public ArrayDataType withNullable(boolean nullable)
    {
        return new ArrayDataType(element, nullable);
    }

    @Override
    public String toString()
    {
        return TypeText.withNullability("ARRAY<" + element + ">", nullable);
    }
}
