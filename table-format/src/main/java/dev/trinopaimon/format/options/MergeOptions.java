package dev.trinopaimon.format.options;

import java.util.List;

import static dev.trinopaimon.format.options.OptionTypes.FUNCTION;
import static dev.trinopaimon.format.options.OptionTypes.INT;
import static dev.trinopaimon.format.options.OptionTypes.NESTED_FIELDS;
import static dev.trinopaimon.format.options.OptionTypes.TEXT;
import static dev.trinopaimon.format.options.OptionTypes.UNTRIMMED_COLUMNS;
import static dev.trinopaimon.format.options.OptionTypes.oneOf;
import static dev.trinopaimon.format.options.TableOption.Trait.IMMUTABLE;

/**
 * The options of the partial-update and aggregation engines.
 */
public final class MergeOptions
{
    public enum NullKeys
    {
        MERGE, IGNORE, ERROR,
    }

    public static final TableOption<Boolean> PARTIAL_UPDATE_REMOVE_ON_DELETE = TableOption.flag("partial-update.remove-record-on-delete", false, "A delete record removes the whole row").with(IMMUTABLE);
    public static final TableOption<List<String>> PARTIAL_UPDATE_REMOVE_ON_SEQUENCE_GROUP = TableOption.of("partial-update.remove-record-on-sequence-group", UNTRIMMED_COLUMNS, "Sequence columns whose groups let a delete record remove the whole row").with(IMMUTABLE);
    public static final TableOption<String> DEFAULT_AGGREGATE_FUNCTION = TableOption.of("fields.default-aggregate-function", FUNCTION, "Function of the columns that name none");
    public static final TableOption<Boolean> AGGREGATION_REMOVE_ON_DELETE = TableOption.flag("aggregation.remove-record-on-delete", false, "A delete record removes the whole row").with(IMMUTABLE);

    public static final TableOption<List<String>> SEQUENCE_GROUP = TableOption.of("fields.<column>.sequence-group", UNTRIMMED_COLUMNS, "Columns that are updated only when these sequence columns advance");
    public static final TableOption<String> AGGREGATE_FUNCTION = TableOption.of("fields.<column>.aggregate-function", FUNCTION, "Function that combines the values of the column");
    public static final TableOption<Boolean> IGNORE_RETRACT = TableOption.flag("fields.<column>.ignore-retract", false, "Delete and update-before records leave the column as it is");
    public static final TableOption<Boolean> DISTINCT = TableOption.flag("fields.<column>.distinct", false, "The functions collect and listagg keep each value once");
    public static final TableOption<String> LIST_DELIMITER = TableOption.of("fields.<column>.list-agg-delimiter", TEXT, ",", "Text that listagg puts between values");
    public static final TableOption<Boolean> SUM_FAILS_ON_OVERFLOW = TableOption.flag("fields.<column>.sum.fail-on-overflow", false, "An integer sum fails instead of wrapping around");
    public static final TableOption<Boolean> PRODUCT_FAILS_ON_OVERFLOW = TableOption.flag("fields.<column>.product.fail-on-overflow", false, "An integer product fails instead of wrapping around");
    public static final TableOption<List<String>> NESTED_KEY = TableOption.of("fields.<column>.nested-key", NESTED_FIELDS, "Fields that identify a row within the array");
    public static final TableOption<NullKeys> NESTED_NULL_KEYS = TableOption.of("fields.<column>.nested-key-null-strategy", oneOf(NullKeys.class), "merge", "What a null in a nested key does: merge, ignore or error");
    public static final TableOption<List<String>> NESTED_SEQUENCE = TableOption.of("fields.<column>.nested-sequence-field", NESTED_FIELDS, "Fields that order the rows of one nested key");
    public static final TableOption<Integer> COUNT_LIMIT = TableOption.of("fields.<column>.count-limit", INT, String.valueOf(Integer.MAX_VALUE), "Most rows that nested_update keeps");
    public static final TableOption<String> MAP_TIME_FIELD = TableOption.of("fields.<column>.ts-field", TEXT.naming(ColumnSyntax.NESTED_FIELDS), "Field that orders the values of merge_map_with_keytime; by default the last");

    private MergeOptions() {}
}
