package dev.trinopaimon.format.type;

public record MapDataType(DataType key, DataType value, boolean nullable)
        implements DataType
{
    @Override
    public MapDataType withNullable(boolean nullable)
    {
        return new MapDataType(key, value, nullable);
    }

    @Override
    public String toString()
    {
        return TypeText.withNullability("MAP<" + key + ", " + value + ">", nullable);
    }
}
