package dev.trinopaimon.format.schema;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.KnownOptions;
import dev.trinopaimon.format.options.TableOption;
import io.trino.spi.TrinoException;

import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;

/**
 * Refuses the changes of options that would give a table's existing files another meaning, whatever they hold.
 */
public final class OptionChanges
{
    private static final Set<String> IMMUTABLE = ImmutableSet.of(
            "aggregation.remove-record-on-delete",
            "blob-descriptor-field",
            "blob-field",
            "blob-view-field",
            "bucket-function.type",
            "bucket-key",
            "data-evolution.enabled",
            "data-file.path-directory",
            "dynamic-bucket.initial-buckets",
            "force-lookup",
            "index-file-in-data-file-dir",
            "merge-engine",
            "partial-update.remove-record-on-delete",
            "partial-update.remove-record-on-sequence-group",
            "pk-clustering-override",
            "primary-key.nullable",
            "row-tracking.enabled",
            "rowkind.field",
            "sequence.snapshot-ordering");
    // Paimon lets these change, and then cannot find the files of the partitions that it spells anew
    private static final Set<String> PARTITION_SPELLING = ImmutableSet.of(CoreOptions.PARTITION_LEGACY_NAME.key(), CoreOptions.PARTITION_DEFAULT_NAME.key());
    private static final String IGNORE_UPDATE_BEFORE = "ignore-update-before";

    private final Table before;
    private final Table after;

    private OptionChanges(Table before, Table after)
    {
        this.before = before;
        this.after = after;
    }

    public static void check(Table before, Table after)
    {
        OptionChanges changes = new OptionChanges(before, after);
        changes.refuseIf(changes.changes("type"), "type", "cannot change");
        before.snapshots().latest().ifPresent(_ -> changes.checkWithData());
    }

    private void checkWithData()
    {
        for (String key : before.schema().partitionKeys().isEmpty() ? IMMUTABLE : Sets.union(IMMUTABLE, PARTITION_SPELLING)) {
            refuseIf(changes(key), key, "cannot change once the table has been written to");
        }
        if (changes(CoreOptions.BUCKET.key())) {
            boolean dynamic = Stream.of(before, after).anyMatch(table -> table.options().get(CoreOptions.BUCKET) == CoreOptions.DYNAMIC_BUCKET);
            refuseIf(dynamic, CoreOptions.BUCKET.key(), "cannot change to or from -1 once the table has been written to");
        }
        String revives = "cannot be turned off, because the ignored records would take effect";
        refuseIf(before.options().get(CoreOptions.IGNORE_DELETE) && !after.options().get(CoreOptions.IGNORE_DELETE), CoreOptions.IGNORE_DELETE.key(), revives);
        refuseIf(before.options().isEnabled(IGNORE_UPDATE_BEFORE) && !after.options().isEnabled(IGNORE_UPDATE_BEFORE), IGNORE_UPDATE_BEFORE, revives);

        String vectors = CoreOptions.DELETION_VECTORS.key();
        refuseIf(changes(vectors) && !before.options().get(CoreOptions.DELETION_VECTORS_MODIFIABLE), vectors, "cannot change once the table has been written to, unless '%s' is true".formatted(CoreOptions.DELETION_VECTORS_MODIFIABLE.key()));
    }

    private boolean changes(String key)
    {
        return !Objects.equals(before.schema().options().get(key), after.schema().options().get(key)) && !meaning(before, key).equals(meaning(after, key));
    }

    private static Optional<?> meaning(Table table, String key)
    {
        return KnownOptions.find(key)
                .<Optional<?>>map(option -> effectiveValue(table, option))
                .orElseGet(() -> Optional.ofNullable(table.schema().options().get(key)));
    }

    private static <T> Optional<T> effectiveValue(Table table, TableOption<T> option)
    {
        return table.options().find(option).or(option::defaultValue);
    }

    private void refuseIf(boolean condition, String key, String reason)
    {
        if (condition) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Cannot alter table %s: %s %s".formatted(before.name(), KnownOptions.describe(key), reason));
        }
    }
}
