package dev.trinopaimon.reader.engine;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.MergeOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;

/**
 * The checked options of a partial-update table.
 */
record PartialUpdateRules(List<SequenceGroup> groups, boolean ignoreDelete, boolean removeOnDelete)
{
    private static final Pattern GROUP_OPTION = Pattern.compile("fields\\.(.+)\\.sequence-group", Pattern.DOTALL);
    // Paimon does not trim these names
    private static final Splitter NAMES = Splitter.on(',').omitEmptyStrings();

    PartialUpdateRules
    {
        groups = ImmutableList.copyOf(groups);
    }

    static PartialUpdateRules of(TableSemantics table)
    {
        TableOptions options = table.options();
        List<String> removingColumns = options.find(MergeOptions.PARTIAL_UPDATE_REMOVE_ON_SEQUENCE_GROUP).orElse(ImmutableList.of());
        List<SequenceGroup> groups = new ArrayList<>();
        for (String key : ImmutableSortedSet.copyOf(options.values().keySet())) {
            Matcher option = GROUP_OPTION.matcher(key);
            if (option.matches()) {
                SequenceGroup group = options.find(MergeOptions.SEQUENCE_GROUP.forColumn(option.group(1)), members -> parseGroup(table.schema(), key, option.group(1), members, removingColumns)).orElseThrow();
                checkSupported(table.name(), group, groups);
                groups.add(group);
            }
        }

        PartialUpdateRules rules = new PartialUpdateRules(groups, options.get(CoreOptions.IGNORE_DELETE), options.get(MergeOptions.PARTIAL_UPDATE_REMOVE_ON_DELETE));
        String removeOnGroup = MergeOptions.PARTIAL_UPDATE_REMOVE_ON_SEQUENCE_GROUP.key();
        String removeOnDelete = MergeOptions.PARTIAL_UPDATE_REMOVE_ON_DELETE.key();
        for (String column : removingColumns) {
            check(groups.stream().anyMatch(group -> group.isOrderedBy(column)), table, removeOnGroup, "column '%s' orders no sequence group".formatted(column));
        }
        check(!rules.ignoreDelete() || removingColumns.isEmpty(), table, removeOnGroup, "it conflicts with 'ignore-delete'");
        check(!rules.removeOnDelete() || !rules.ignoreDelete(), table, removeOnDelete, "it conflicts with 'ignore-delete'");
        check(!rules.removeOnDelete() || groups.isEmpty(), table, removeOnDelete, "it conflicts with sequence groups; use '%s'".formatted(removeOnGroup));
        return rules;
    }

    Optional<SequenceGroup> groupOf(DataField column)
    {
        return groups.stream().filter(group -> group.members().contains(column.name())).findFirst();
    }

    /**
     * The columns that order the groups of the given ones, and those that decide whether a row exists.
     */
    List<DataField> orderingColumns(List<DataField> columns)
    {
        return groups.stream()
                .filter(group -> group.removesRow() || columns.stream().anyMatch(column -> group.members().contains(column.name())))
                .flatMap(group -> group.ordering().stream())
                .distinct()
                .collect(toImmutableList());
    }

    private static SequenceGroup parseGroup(TableSchema schema, String key, String orderingNames, List<String> memberNames, List<String> removingColumns)
    {
        List<String> ordering = NAMES.splitToList(orderingNames);
        checkArgument(!ordering.isEmpty(), "the group has no sequence column");
        Set<String> members = new LinkedHashSet<>();
        for (String name : memberNames) {
            checkArgument(members.add(name), "column '%s' is listed twice", name);
        }
        checkArgument(!members.isEmpty(), "the group has no columns");
        members.addAll(ordering);
        for (DataField member : schema.fieldsNamed(ImmutableList.copyOf(members))) {
            checkArgument(!schema.primaryKeys().contains(member.name()), "column '%s' is part of the primary key", member.name());
        }
        return new SequenceGroup(key, schema.fieldsNamed(ordering), members, ordering.stream().anyMatch(removingColumns::contains));
    }

    private static void checkSupported(TableName table, SequenceGroup group, List<SequenceGroup> others)
    {
        for (DataField column : group.ordering()) {
            if (!(column.type() instanceof ScalarType)) {
                throw TableErrors.unsupported(table, "merge", "'%s' orders by column '%s' of type %s, which is not a scalar".formatted(group.option(), column.name(), column.type()));
            }
        }
        // Paimon lets groups share a sequence column, but its result then depends on the hash order of the options
        for (SequenceGroup other : others) {
            Set<String> shared = Sets.intersection(other.members(), group.members());
            if (!shared.isEmpty()) {
                throw TableErrors.unsupported(table, "merge", "column '%s' is in both '%s' and '%s'".formatted(shared.iterator().next(), other.option(), group.option()));
            }
        }
    }

    private static void check(boolean valid, TableSemantics table, String option, String reason)
    {
        if (!valid) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Invalid option '%s' of table %s: %s".formatted(option, table.name(), reason));
        }
    }
}
