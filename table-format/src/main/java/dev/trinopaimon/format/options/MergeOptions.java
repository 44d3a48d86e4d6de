package dev.trinopaimon.format.options;

/**
 * The options of the partial-update and aggregation engines.
 */
public final class MergeOptions
{
    public static final TableOption<Boolean> PARTIAL_UPDATE_REMOVE_ON_DELETE = TableOption.flag("partial-update.remove-record-on-delete", false, "A delete record removes the whole row");
    public static final TableOption<String> PARTIAL_UPDATE_REMOVE_ON_SEQUENCE_GROUP = TableOption.of("partial-update.remove-record-on-sequence-group", OptionValues::parseText, "Sequence columns whose groups let a delete record remove the whole row");
    public static final TableOption<String> DEFAULT_AGGREGATE_FUNCTION = TableOption.of("fields.default-aggregate-function", OptionValues::parseText, "Function of the columns that name none");
    public static final TableOption<Boolean> AGGREGATION_REMOVE_ON_DELETE = TableOption.flag("aggregation.remove-record-on-delete", false, "A delete record removes the whole row");

    private MergeOptions() {}
}
