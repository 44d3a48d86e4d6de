package dev.trinopaimon.format.type;

import java.util.function.Predicate;

/**
 * The columns that data files of primary-key tables hold besides the table's own.
 */
public final class SystemFields
{
    public static final String KEY_PREFIX = "_KEY_";
    public static final DataField SEQUENCE_NUMBER = DataField.of(Integer.MAX_VALUE - 1, "_SEQUENCE_NUMBER", ScalarType.of(ScalarKind.BIGINT).withNullable(false));
    public static final DataField VALUE_KIND = DataField.of(Integer.MAX_VALUE - 2, "_VALUE_KIND", ScalarType.of(ScalarKind.TINYINT).withNullable(false));
    /**
     * Not stored: readers supply the physical position of each row in its file.
     */
    public static final DataField ROW_POSITION = DataField.of(Integer.MAX_VALUE - 100, "$pos", ScalarType.of(ScalarKind.BIGINT).withNullable(false));

    private static final int KEY_ID_OFFSET = Integer.MAX_VALUE / 2;

    private SystemFields() {}

    public static DataField keyCopyOf(DataField field)
    {
        return DataField.of(field.id() + KEY_ID_OFFSET, KEY_PREFIX + field.name(), field.type());
    }

    /**
     * The name under which a file holds a column. A file in thin mode has no key copies, and the column itself stands in.
     */
    public static String storedName(DataField column, Predicate<String> fileHas)
    {
        boolean keyCopy = column.id() >= KEY_ID_OFFSET && column.name().startsWith(KEY_PREFIX);
        return keyCopy && !fileHas.test(column.name()) ? column.name().substring(KEY_PREFIX.length()) : column.name();
    }
}
