package dev.trinopaimon.reader.evolution;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.options.OptionTable;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.schema.ColumnOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.VariantDataType;
import dev.trinopaimon.reader.cast.Casts;
import dev.trinopaimon.reader.engine.MergeEngines;
import dev.trinopaimon.reader.engine.function.ColumnFunctions;
import dev.trinopaimon.reader.engine.function.FunctionTrait;
import dev.trinopaimon.reader.scan.ReadSupport;
import io.trino.spi.TrinoException;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Finds the differences between two definitions of a table under which a snapshot's files would read as other rows.
 */
public final class RuleChanges
{
    private static final String NEEDS_COMPACTION = " can change only right after a full compaction, or the stored records would merge into other rows";
    private static final Pattern MERGE_OPTION = Pattern.compile("(?!stats-mode|default-value|sequence-group|map\\.).+");

    private final Table before;
    private final Table after;
    private final Supplier<List<BucketFiles>> buckets;

    private RuleChanges(Table before, Table after, Snapshot snapshot)
    {
        this.before = before;
        this.after = after;
        this.buckets = Suppliers.memoize(() -> SnapshotFiles.buckets(before, snapshot, _ -> true));
    }

    /**
     * Returns the reason to refuse the change, if there is one.
     */
    public static Optional<String> findObstacle(Table before, Table after, Snapshot snapshot)
    {
        if (!isReadable(before.files()) || !isReadable(after.files())) {
            return Optional.empty();
        }
        RuleChanges changes = new RuleChanges(before, after, snapshot);
        return changes.changedMergeRule().filter(_ -> !changes.isFullyCompacted()).map(subject -> subject + NEEDS_COMPACTION).or(changes::changedReadRule);
    }

    /**
     * A table that cannot be read shows no rows that could change, and users must be able to repair its options.
     */
    private static boolean isReadable(TableFiles table)
    {
        try {
            ReadSupport.check(table);
            MergeEngines.validate(table.semantics());
            return true;
        }
        catch (TrinoException _) {
            return false;
        }
    }

    private Optional<String> changedMergeRule()
    {
        if (differs(table -> table.semantics().hasDeletionVectors())) {
            return describe(CoreOptions.DELETION_VECTORS);
        }
        if (!before.semantics().isKeyed()) {
            return Optional.empty();
        }
        if (differs(table -> table.options().get(CoreOptions.IGNORE_DELETE)) && files().anyMatch(DataFileMeta::mayHaveRetractions)) {
            return describe(CoreOptions.IGNORE_DELETE);
        }
        // With lookups, a record above level 0 already includes the key's older records. Without them it does not.
        if (differs(table -> table.semantics().needsLookup()) && !after.semantics().engine().keepsLastRecord()) {
            return describe(CoreOptions.CHANGELOG_PRODUCER);
        }
        if (differs(table -> ids(table.semantics().fieldsListedIn(CoreOptions.SEQUENCE_FIELD)))) {
            return describe(CoreOptions.SEQUENCE_FIELD);
        }
        if (differs(table -> table.options().get(CoreOptions.SEQUENCE_ORDER)) && !after.options().get(CoreOptions.SEQUENCE_FIELD).isEmpty()) {
            return describe(CoreOptions.SEQUENCE_ORDER);
        }
        return before.schema().fields().stream()
                .flatMap(old -> after.schema().findField(old.id()).flatMap(column -> changedColumnRule(old, column)).filter(_ -> isStored(old)).stream())
                .findFirst();
    }

    private Optional<String> changedColumnRule(DataField old, DataField column)
    {
        if (!foldingRules(before.semantics(), old).equals(foldingRules(after.semantics(), column))) {
            return Optional.of("the aggregate function or sequence group of column '%s'".formatted(column.name()));
        }
        // Records are cast before they are compared or combined
        boolean castsValues = old.type() instanceof ScalarType from && column.type() instanceof ScalarType to && !Casts.keepsValues(from, to);
        return castsValues && mergeDependsOnValues(old) ? Optional.of("the type of column '%s'".formatted(column.name())) : Optional.empty();
    }

    private Optional<String> changedReadRule()
    {
        if (after.semantics().hidesLevelZero() && !before.semantics().hidesLevelZero() && files().anyMatch(file -> file.level() == 0)) {
            return describe(CoreOptions.DELETION_VECTORS_MERGE_ON_READ).map(subject -> subject + " can be turned off only after a compaction, or the newest rows would be hidden");
        }
        if (differs(table -> table.options().get(FileOptions.ORC_LEGACY_ZONED_TIMESTAMPS))
                && before.schema().fields().stream().anyMatch(field -> hasZonedTimestamps(field.type()))
                && files().anyMatch(DataFileMeta::isOrc)) {
            return describe(FileOptions.ORC_LEGACY_ZONED_TIMESTAMPS).map(subject -> subject + " cannot change while ORC files hold zoned timestamps, which would shift");
        }
        return Optional.empty();
    }

    private static Map<String, Object> foldingRules(TableSemantics table, DataField column)
    {
        Map<String, Object> rules = new HashMap<>();
        MergeEngineType engine = table.engine();
        if (!engine.combinesRecords() || table.schema().primaryKeys().contains(column.name())) {
            return rules;
        }
        String prefix = "fields.%s.".formatted(column.name());
        table.options().values().forEach((key, value) -> {
            if (key.startsWith(prefix) && MERGE_OPTION.matcher(key.substring(prefix.length())).matches()) {
                rules.put(key.substring(prefix.length()), value);
            }
            if (isGroup(key) && Iterables.contains(Iterables.concat(ColumnOptions.columnsInKey(key), ColumnOptions.columnsInValue(key, value)), column.name())) {
                rules.put("sequence-group", ColumnOptions.columnsInKey(key).stream().map(name -> table.schema().findField(name).map(DataField::id)).collect(toImmutableList()));
            }
        });
        rules.put("aggregate-function", new ColumnFunctions(table).configuredName(column).orElse(rules.containsKey("sequence-group") ? ColumnFunctions.LAST_VALUE : ColumnFunctions.LAST_NON_NULL_VALUE));
        return rules;
    }

    private boolean mergeDependsOnValues(DataField column)
    {
        return before.semantics().fieldsListedIn(CoreOptions.SEQUENCE_FIELD).contains(column)
                || before.options().values().keySet().stream().anyMatch(key -> isGroup(key) && ColumnOptions.columnsInKey(key).contains(column.name()))
                || new ColumnFunctions(before.semantics()).configuredTraits(column)
                .filter(traits -> !traits.contains(FunctionTrait.TAKES_FIRST) && !traits.contains(FunctionTrait.TAKES_LAST))
                .isPresent();
    }

    private boolean isStored(DataField column)
    {
        return files().map(DataFileMeta::schemaId).distinct().anyMatch(id -> before.schema(id).findField(column.id()).isPresent());
    }

    private boolean isFullyCompacted()
    {
        for (BucketFiles bucket : buckets.get()) {
            int level = bucket.files().getFirst().meta().level();
            for (LiveFile file : bucket.files()) {
                boolean merged = level > 0 && file.meta().level() == level && !file.meta().mayHaveRetractions();
                if (file.deletions().isPresent() || (before.semantics().isKeyed() && !merged)) {
                    return false;
                }
            }
        }
        return true;
    }

    private Stream<DataFileMeta> files()
    {
        return buckets.get().stream().flatMap(bucket -> bucket.files().stream()).map(LiveFile::meta);
    }

    private boolean differs(Function<Table, Object> rule)
    {
        return !rule.apply(before).equals(rule.apply(after));
    }

    private static boolean hasZonedTimestamps(DataType type)
    {
        return switch (type) {
            case ScalarType scalar -> scalar.kind() == ScalarKind.TIMESTAMP_LTZ;
            case ArrayDataType array -> hasZonedTimestamps(array.element());
            case MapDataType map -> hasZonedTimestamps(map.key()) || hasZonedTimestamps(map.value());
            case MultisetDataType multiset -> hasZonedTimestamps(multiset.element());
            case RowDataType row -> row.fields().stream().anyMatch(field -> hasZonedTimestamps(field.type()));
            case VariantDataType _, BlobDataType _, OpaqueType _ -> false;
        };
    }

    private static boolean isGroup(String key)
    {
        return key.endsWith(".sequence-group");
    }

    private static List<Integer> ids(List<DataField> fields)
    {
        return Lists.transform(fields, DataField::id);
    }

    private static Optional<String> describe(TableOption<?> option)
    {
        return Optional.of(OptionTable.describe(option.key()));
    }
}
