package dev.trinopaimon.reader.engine;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.engine.function.ColumnFunctions;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;

/**
 * Makes the engine that a table's options ask for.
 */
public final class MergeEngines
{
    private static final Set<String> ORDERLESS_IN_GROUPS = ImmutableSet.of(ColumnFunctions.LAST_VALUE, "sum", "product", "min", "max", "bool_and", "bool_or", "rbm32", "rbm64", "hll_sketch", "theta_sketch");

    private static final Set<String> CLEANING_FUNCTIONS = ImmutableSet.of("listagg", "collect", "merge_map_with_keytime", "nested_update", "nested_partial_update");

    private MergeEngines() {}

    /**
     * Returns the further columns that the engine needs in order to give the wanted ones.
     */
    public static List<DataField> requiredFields(Table table, List<DataField> wanted)
    {
        if (table.options().get(CoreOptions.MERGE_ENGINE) != MergeEngineType.PARTIAL_UPDATE) {
            return ImmutableList.of();
        }
        // Every merge reads the sequence fields, and they may be in a group
        List<DataField> read = ImmutableList.<DataField>builder().addAll(wanted).addAll(table.fieldsListedIn(CoreOptions.SEQUENCE_FIELD)).build();
        return PartialUpdateRules.of(table).orderingColumns(read).stream()
                .filter(column -> wanted.stream().noneMatch(field -> field.id() == column.id()))
                .collect(toImmutableList());
    }

    /**
     * Whether a function gives another result if newer records are combined first: one that forgets the map entries it was
     * told to remove, or one in a sequence group that depends on the order in which records meet it.
     */
    public static boolean needsOlderRecords(Table table)
    {
        ColumnFunctions functions = new ColumnFunctions(table);
        if (table.options().get(CoreOptions.MERGE_ENGINE) != MergeEngineType.PARTIAL_UPDATE) {
            return table.schema().fields().stream().anyMatch(column -> functions.configuredName(column).equals(Optional.of("merge_map_with_keytime")));
        }
        PartialUpdateRules rules = PartialUpdateRules.of(table);
        return table.schema().fields().stream()
                .filter(column -> rules.groupOf(column).filter(group -> !group.isOrderedBy(column.name())).isPresent())
                .anyMatch(column -> functions.configuredName(column).filter(name -> !ORDERLESS_IN_GROUPS.contains(name)).isPresent());
    }

    /**
     * Whether the engine can make something else of a key's only record. A sequence group drops its values if its sequence
     * columns are null, some functions drop blank or repeated elements, and under aggregation a retraction makes a row.
     */
    public static boolean mayChangeLoneRecord(Table table, boolean retraction)
    {
        ColumnFunctions functions = new ColumnFunctions(table);
        return switch (table.options().get(CoreOptions.MERGE_ENGINE)) {
            case DEDUPLICATE, FIRST_ROW -> false;
            case PARTIAL_UPDATE -> !PartialUpdateRules.of(table).groups().isEmpty();
            case AGGREGATION -> retraction || table.schema().fields().stream().flatMap(column -> functions.configuredName(column).stream()).anyMatch(CLEANING_FUNCTIONS::contains);
        };
    }

    /**
     * Refuses the function of a column only if that column is among the channels.
     *
     * @param channels the columns of the records, which include the {@link #requiredFields}; rows may lack fields,
     *         except within arrays and maps
     */
    public static MergeEngine create(Table table, List<DataField> channels)
    {
        return switch (table.options().get(CoreOptions.MERGE_ENGINE)) {
            case DEDUPLICATE -> new DeduplicateEngine(table.options().get(CoreOptions.IGNORE_DELETE));
            case FIRST_ROW -> new FirstRowEngine(table.name(), table.options().get(CoreOptions.IGNORE_DELETE));
            case PARTIAL_UPDATE -> new PartialUpdateEngine(table, channels);
            case AGGREGATION -> new AggregationEngine(table, channels);
        };
    }

    /**
     * Refuses a definition whose functions, function parameters, sequence groups or remove-record options could not
     * merge its records. Reads no file, so the table need not exist yet.
     */
    public static void validate(Table table)
    {
        if (!table.schema().hasPrimaryKey()) {
            return;
        }
        ColumnFunctions functions = new ColumnFunctions(table);
        for (DataField column : table.fieldsListedIn(CoreOptions.SEQUENCE_FIELD)) {
            functions.ownName(column).ifPresent(name -> {
                throw new TrinoException(INVALID_TABLE_PROPERTY, "Invalid aggregate function '%s' for column '%s' of table %s: the column is in 'sequence.field'".formatted(name, column.name(), table.name()));
            });
        }
        MergeEngineType engine = table.options().get(CoreOptions.MERGE_ENGINE);
        if (engine == MergeEngineType.PARTIAL_UPDATE || engine == MergeEngineType.AGGREGATION) {
            // Paimon wants a known name even on a column that never uses it
            table.schema().fields().forEach(column -> functions.configuredName(column).ifPresent(name -> functions.checkKnown(column, name)));
        }
        create(table, table.schema().fields());
    }
}
