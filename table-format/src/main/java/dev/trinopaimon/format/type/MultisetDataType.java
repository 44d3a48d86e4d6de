package dev.trinopaimon.format.type;

public record MultisetDataType(DataType element, boolean nullable)
        implements DataType
{
    /**
     * Files store a multiset as a map from element to count.
     */
    public MapDataType asMap()
    {
        return new MapDataType(element, ScalarType.of(ScalarKind.INT).withNullable(false), nullable);
    }

    @Override
    public MultisetDataType withNullable(boolean nullable)
    {
        return new MultisetDataType(element, nullable);
    }

    @Override
    public String toString()
    {
        return TypeText.withNullability("MULTISET<" + element + ">", nullable);
    }
}
