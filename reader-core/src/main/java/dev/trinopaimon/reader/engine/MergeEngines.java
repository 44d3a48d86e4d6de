package dev.trinopaimon.reader.engine;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.engine.function.ColumnFunctions;
import dev.trinopaimon.reader.engine.function.FunctionTrait;
import io.trino.spi.TrinoException;

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;

/**
 * Makes the engine that a table's options ask for.
 */
public final class MergeEngines
{
    private MergeEngines() {}

    /**
     * Returns the further columns that the engine needs in order to give the wanted ones.
     */
    public static List<DataField> requiredFields(TableSemantics table, List<DataField> wanted)
    {
        if (table.engine() != MergeEngineType.PARTIAL_UPDATE) {
            return ImmutableList.of();
        }
        // Every merge reads the sequence fields, and they may be in a group
        List<DataField> read = ImmutableList.<DataField>builder().addAll(wanted).addAll(table.fieldsListedIn(CoreOptions.SEQUENCE_FIELD)).build();
        return PartialUpdateRules.of(table).orderingColumns(read).stream()
                .filter(column -> wanted.stream().noneMatch(field -> field.id() == column.id()))
                .collect(toImmutableList());
    }

    /**
     * Whether a compaction of only the newer runs could change the result. That is so for a function that forgets removals,
     * and for one in a sequence group that depends on the order of the records.
     */
    public static boolean needsOlderRecords(TableSemantics table)
    {
        ColumnFunctions functions = new ColumnFunctions(table);
        if (table.engine() != MergeEngineType.PARTIAL_UPDATE) {
            return functions.anyColumnHas(FunctionTrait.FORGETS_REMOVALS);
        }
        PartialUpdateRules rules = PartialUpdateRules.of(table);
        return table.schema().fields().stream()
                .filter(column -> rules.groupOf(column).filter(group -> !group.isOrderedBy(column.name())).isPresent())
                .anyMatch(column -> functions.configuredTraits(column).filter(traits -> !traits.contains(FunctionTrait.ORDERLESS_IN_GROUP)).isPresent());
    }

    /**
     * Whether the engine can make something else of a key's only record. A sequence group drops its values if its sequence
     * columns are null, some functions drop blank or repeated elements, and under aggregation a retraction makes a row.
     */
    public static boolean mayChangeLoneRecord(TableSemantics table, boolean retraction)
    {
        ColumnFunctions functions = new ColumnFunctions(table);
        return switch (table.engine()) {
            case DEDUPLICATE, FIRST_ROW -> false;
            case PARTIAL_UPDATE -> !PartialUpdateRules.of(table).groups().isEmpty();
            case AGGREGATION -> retraction || functions.anyColumnHas(FunctionTrait.CHANGES_LONE_VALUE);
        };
    }

    /**
     * Refuses the function of a column only if that column is among the channels.
     *
     * @param channels the columns of the records, which include the {@link #requiredFields}; rows may lack fields,
     *         except within arrays and maps
     */
    public static MergeEngine create(TableSemantics table, List<DataField> channels)
    {
        return switch (table.engine()) {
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
    public static void validate(TableSemantics table)
    {
        if (!table.isKeyed()) {
            return;
        }
        ColumnFunctions functions = new ColumnFunctions(table);
        for (DataField column : table.fieldsListedIn(CoreOptions.SEQUENCE_FIELD)) {
            functions.ownName(column).ifPresent(name -> {
                throw new TrinoException(INVALID_TABLE_PROPERTY, "Invalid aggregate function '%s' for column '%s' of table %s: the column is in 'sequence.field'".formatted(name, column.name(), table.name()));
            });
        }
        MergeEngineType engine = table.engine();
        if (engine.combinesRecords()) {
            // Paimon wants a known name even on a column that never uses it
            table.schema().fields().forEach(column -> functions.configuredName(column).ifPresent(name -> functions.checkKnown(column, name)));
        }
        create(table, table.schema().fields());
    }
}
