package dev.trinopaimon.format.schema;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.OptionTable;
import dev.trinopaimon.format.options.RefusedOptions;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.options.TableOption.Trait;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.Table;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.stream.Stream;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;

/**
 * Refuses the changes of options that would give a table's existing files another meaning, whatever they hold.
 * A change from an invalid value is a repair, and always passes.
 */
public final class OptionChanges
{
    // Paimon lets these change, and then cannot find the files of the partitions that it spells anew
    private static final List<TableOption<?>> PARTITION_SPELLING = ImmutableList.of(CoreOptions.PARTITION_LEGACY_NAME, CoreOptions.PARTITION_DEFAULT_NAME);

    private final TableOptions before;
    private final TableOptions after;

    private OptionChanges(TableOptions before, TableOptions after)
    {
        this.before = before;
        this.after = after;
    }

    public static void check(Table before, TableSemantics after)
    {
        OptionChanges changes = new OptionChanges(before.options(), after.options());
        changes.refuseChange(RefusedOptions.TYPE, "cannot change");
        before.snapshots().latest().ifPresent(_ -> changes.checkWithData(!before.schema().partitionKeys().isEmpty()));
    }

    private void checkWithData(boolean partitioned)
    {
        for (TableOption<?> option : OptionTable.ALL) {
            if ((option.is(Trait.IMMUTABLE) && !option.is(Trait.NOT_AN_OPTION)) || (partitioned && PARTITION_SPELLING.contains(option))) {
                refuseChange(option, "cannot change once the table has been written to");
            }
        }
        if (Stream.of(before, after).anyMatch(options -> options.withoutInvalid().get(CoreOptions.BUCKET) == CoreOptions.DYNAMIC_BUCKET)) {
            refuseChange(CoreOptions.BUCKET, "cannot change to or from -1 once the table has been written to");
        }
        TableOptions valid = before.withoutInvalid();
        Stream.of(CoreOptions.IGNORE_DELETE, WriteOptions.IGNORE_UPDATE_BEFORE)
                .filter(valid::get)
                .forEach(option -> refuseChange(option, "cannot be turned off, because the ignored records would take effect"));
        if (!valid.get(CoreOptions.DELETION_VECTORS_MODIFIABLE)) {
            refuseChange(CoreOptions.DELETION_VECTORS, "cannot change once the table has been written to, unless '%s' is true".formatted(CoreOptions.DELETION_VECTORS_MODIFIABLE.key()));
        }
    }

    private <T> void refuseChange(TableOption<T> option, String reason)
    {
        // A new invalid value is reported by the schema's rules
        if (!before.holdsInvalid(option) && !after.holdsInvalid(option) && !before.find(option).or(option::defaultValue).equals(after.find(option).or(option::defaultValue))) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Cannot alter table %s: %s %s".formatted(before.table(), OptionTable.describe(option.key()), reason));
        }
    }
}
