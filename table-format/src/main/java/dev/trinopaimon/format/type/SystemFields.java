package dev.trinopaimon.format.type;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.function.Predicate;

/**
 * The columns that data files hold besides the table's own.
 */
public final class SystemFields
{
    public static final String KEY_PREFIX = "_KEY_";
    public static final DataField SEQUENCE_NUMBER = DataField.of(Integer.MAX_VALUE - 1, "_SEQUENCE_NUMBER", ScalarType.of(ScalarKind.BIGINT).withNullable(false));
    public static final DataField VALUE_KIND = DataField.of(Integer.MAX_VALUE - 2, "_VALUE_KIND", ScalarType.of(ScalarKind.TINYINT).withNullable(false));

    // Under row tracking. A file that lacks one of them, or holds a null there, has its value in its manifest entry.
    public static final DataField ROW_ID = DataField.of(Integer.MAX_VALUE - 5, "_ROW_ID", ScalarType.of(ScalarKind.BIGINT));
    public static final DataField ROW_VERSION = SEQUENCE_NUMBER.withType(ScalarType.of(ScalarKind.BIGINT));
    public static final List<DataField> ROW_TRACKING = ImmutableList.of(ROW_ID, ROW_VERSION);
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

    /**
     * Whether the id is that of the row id or the sequence number.
     */
    public static boolean tracksRows(int fieldId)
    {
        return fieldId == ROW_ID.id() || fieldId == ROW_VERSION.id();
    }
}
