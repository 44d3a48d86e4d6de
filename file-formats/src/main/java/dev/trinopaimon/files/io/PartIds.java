package dev.trinopaimon.files.io;

import dev.trinopaimon.format.type.DataField;

/**
 * The parts of collections have no ids in a schema. Files derive them from the enclosing field's id and the depth below it.
 */
public record PartIds(int fieldId, int depth)
{
    private static final int BASE = Integer.MAX_VALUE / 4;
    private static final int IDS_PER_FIELD = 1024;

    public static PartIds of(DataField field)
    {
        return new PartIds(field.id(), 1);
    }

    public PartIds nested()
    {
        return new PartIds(fieldId, depth + 1);
    }

    public int keyId()
    {
        return BASE - fieldId * IDS_PER_FIELD - depth;
    }

    /**
     * Also the id of an array's element.
     */
    public int valueId()
    {
        return BASE + fieldId * IDS_PER_FIELD + depth;
    }
}
