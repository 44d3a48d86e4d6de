package dev.trinopaimon.format.schema.rules;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.options.IrrelevantOptions;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.options.MergeOptions;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;

import java.util.List;
import java.util.Set;

import static dev.trinopaimon.format.options.CompactionOptions.FULL_COMPACTION_DELTA_COMMITS;
import static dev.trinopaimon.format.options.CoreOptions.CHANGELOG_PRODUCER;
import static dev.trinopaimon.format.options.CoreOptions.SEQUENCE_FIELD;
import static dev.trinopaimon.format.options.IrrelevantOptions.STREAMING_READ_OVERWRITE;
import static dev.trinopaimon.format.options.RefusedOptions.SNAPSHOT_ORDERING;

/**
 * The rules for how merge engines, sequence fields, changelogs and deletion vectors go together. Each merge engine
 * checks its own options.
 */
final class MergeRules
{
    private static final Set<ScalarKind> TIME_FIELD_KINDS = Sets.immutableEnumSet(ScalarKind.INT, ScalarKind.BIGINT, ScalarKind.TIMESTAMP, ScalarKind.TIMESTAMP_LTZ);

    private MergeRules() {}

    static void check(Definition table)
    {
        checkChangelog(table);
        checkSequenceFields(table);
        for (TableOption<Boolean> option : ImmutableList.of(STREAMING_READ_OVERWRITE, SNAPSHOT_ORDERING, IrrelevantOptions.AUDIT_LOG_SEQUENCE)) {
            table.refuseIf(table.get(option) && !table.schema().hasPrimaryKey(), option, "needs a primary key");
        }
        table.refuseIf(table.has(ExpiryOptions.RECORD_EXPIRE_TIME) && table.schema().hasPrimaryKey() && !table.has(ExpiryOptions.RECORD_TIME_FIELD), ExpiryOptions.RECORD_EXPIRE_TIME, "needs 'record_level_time_field'");
        checkColumnKind(table, ExpiryOptions.RECORD_TIME_FIELD, TIME_FIELD_KINDS, "an integer, bigint or timestamp");
        checkColumnKind(table, WriteOptions.ROW_KIND_FIELD, Sets.immutableEnumSet(ScalarKind.CHAR, ScalarKind.VARCHAR), "a varchar");
    }

    private static void checkChangelog(Definition table)
    {
        ChangelogProducer producer = table.get(CHANGELOG_PRODUCER);
        boolean firstRow = table.get(CoreOptions.MERGE_ENGINE) == MergeEngineType.FIRST_ROW;
        table.refuseIf(producer != ChangelogProducer.NONE && !table.schema().hasPrimaryKey(), CHANGELOG_PRODUCER, "needs a primary key");
        table.refuseIf(firstRow && producer != ChangelogProducer.NONE && producer != ChangelogProducer.LOOKUP, CHANGELOG_PRODUCER, "must be 'none' or 'lookup' with the first-row merge engine");
        table.refuseIf(producer == ChangelogProducer.LOOKUP && table.has(FULL_COMPACTION_DELTA_COMMITS), FULL_COMPACTION_DELTA_COMMITS, "cannot be combined with the 'lookup' changelog producer");
        table.refuseIf((producer == ChangelogProducer.LOOKUP || producer == ChangelogProducer.FULL_COMPACTION) && table.get(STREAMING_READ_OVERWRITE), STREAMING_READ_OVERWRITE, "needs the changelog producer 'none' or 'input'");
        if (table.get(CoreOptions.DELETION_VECTORS)) {
            table.refuseIf(producer == ChangelogProducer.FULL_COMPACTION, CoreOptions.DELETION_VECTORS.key(), "cannot be combined with the 'full-compaction' changelog producer");
            table.refuseIf(firstRow, CoreOptions.DELETION_VECTORS.key(), "cannot be combined with the first-row merge engine");
        }
    }

    private static void checkSequenceFields(Definition table)
    {
        TableSchema schema = table.schema();
        List<String> columns = table.get(SEQUENCE_FIELD);
        table.refuseIf(table.get(SNAPSHOT_ORDERING) && (!columns.isEmpty() || !table.get(WriteOptions.WRITE_ONLY)), SNAPSHOT_ORDERING, "needs 'write_only' and no 'sequence_field'");
        if (columns.isEmpty()) {
            return;
        }
        table.refuseIf(ImmutableSet.copyOf(columns).size() < columns.size(), SEQUENCE_FIELD, "lists a column twice");
        table.refuseIf(table.get(CoreOptions.MERGE_ENGINE) == MergeEngineType.FIRST_ROW, SEQUENCE_FIELD, "cannot be combined with the first-row merge engine");
        table.refuseIf(schema.hasPrimaryKey() && !schema.primaryKeys().containsAll(schema.partitionKeys()), SEQUENCE_FIELD, "needs a primary key that includes all partition columns");
        for (String column : columns) {
            TableOption<String> function = MergeOptions.AGGREGATE_FUNCTION.forColumn(column);
            table.refuseIf(table.has(function), function, "cannot aggregate a sequence field");
        }
    }

    private static void checkColumnKind(Definition table, TableOption<String> option, Set<ScalarKind> kinds, String expected)
    {
        if (table.has(option)) {
            boolean suits = table.find(option).flatMap(table.schema()::findField).filter(field -> field.type() instanceof ScalarType type && kinds.contains(type.kind())).isPresent();
            table.refuseIf(!suits, option, "must name %s column".formatted(expected));
        }
    }
}
