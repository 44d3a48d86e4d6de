package dev.trinopaimon.format.type;

import com.google.common.collect.ImmutableList;

/**
 * Semi-structured values in Parquet's Variant encoding.
 */
public record VariantDataType(boolean nullable)
        implements DataType
{
    static final String NAME = "VARIANT";

    /**
     * The group in which a Parquet file holds values that are not shredded.
     */
    public RowDataType asRow()
    {
        DataType bytes = ScalarType.BYTES.withNullable(false);
        return new RowDataType(ImmutableList.of(DataField.of(0, "value", bytes), DataField.of(1, "metadata", bytes)), nullable);
    }

    @Override
    public VariantDataType withNullable(boolean nullable)
    {
        return new VariantDataType(nullable);
    }

    @Override
    public String toString()
    {
        return TypeText.withNullability(NAME, nullable);
    }
}
