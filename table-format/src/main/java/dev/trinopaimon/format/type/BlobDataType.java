package dev.trinopaimon.format.type;

/**
 * Large binary values, which lie outside the table's ordinary files. Readers give a {@code BlobDescriptor} for each, and {@code
 * BlobContents} fetches the bytes. Only a whole column has this type.
 */
public record BlobDataType(boolean nullable)
        implements DataType
{
    static final String NAME = "BLOB";

    /**
     * The type in which an ordinary file holds the descriptors.
     */
    public ScalarType asBytes()
    {
        return ScalarType.BYTES.withNullable(nullable);
    }

    @Override
    public BlobDataType withNullable(boolean nullable)
    {
        return new BlobDataType(nullable);
    }

    @Override
    public String toString()
    {
        return TypeText.withNullability(NAME, nullable);
    }
}
