package dev.trinopaimon.format.type;

/**
 * A type whose values cannot be decoded here, such as GEOMETRY. Its JSON is kept so that schema changes preserve it.
 */
public record OpaqueType(String name, String json, boolean nullable)
        implements DataType
{
    @Override
    public OpaqueType withNullable(boolean nullable)
    {
        return new OpaqueType(name, json, nullable);
    }

    @Override
    public String toString()
    {
        return TypeText.withNullability(name, nullable);
    }
}
