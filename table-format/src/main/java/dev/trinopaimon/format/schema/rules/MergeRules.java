package dev.trinopaimon.format.schema.rules;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.schema.TableSchema;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;

import java.util.List;
import java.util.Set;

/**
 * The rules for how merge engines, sequence fields, changelogs and deletion vectors go together. Each merge engine
 * checks its own options.
 */
final class MergeRules
{
    static final String DEFAULT_FUNCTION = "fields.default-aggregate-function";
    static final String DELTA_COMMITS = "full-compaction.delta-commits";

    private static final String PRODUCER = CoreOptions.CHANGELOG_PRODUCER.key();
    private static final String SEQUENCE_FIELD = CoreOptions.SEQUENCE_FIELD.key();
    private static final String READ_OVERWRITE = "streaming-read-overwrite";
    private static final String SNAPSHOT_ORDERING = "sequence.snapshot-ordering";
    private static final String TIME_FIELD = "record-level.time-field";
    private static final Set<ScalarKind> TIME_FIELD_KINDS = Sets.immutableEnumSet(ScalarKind.INT, ScalarKind.BIGINT, ScalarKind.TIMESTAMP, ScalarKind.TIMESTAMP_LTZ);

    private MergeRules() {}

    static void check(Definition table)
    {
        checkChangelog(table);
        checkSequenceFields(table);
        for (String key : ImmutableList.of(READ_OVERWRITE, SNAPSHOT_ORDERING, "table-read.sequence-number.enabled")) {
            table.refuseIf(table.isEnabled(key) && !table.schema().hasPrimaryKey(), key, "needs a primary key");
        }
        checkColumnKind(table, TIME_FIELD, TIME_FIELD_KINDS, "an integer, bigint or timestamp");
        checkColumnKind(table, "rowkind.field", Sets.immutableEnumSet(ScalarKind.CHAR, ScalarKind.VARCHAR), "a varchar");
    }

    private static void checkChangelog(Definition table)
    {
        ChangelogProducer producer = table.get(CoreOptions.CHANGELOG_PRODUCER);
        boolean firstRow = table.get(CoreOptions.MERGE_ENGINE) == MergeEngineType.FIRST_ROW;
        table.refuseIf(producer != ChangelogProducer.NONE && !table.schema().hasPrimaryKey(), PRODUCER, "needs a primary key");
        table.refuseIf(firstRow && producer != ChangelogProducer.NONE && producer != ChangelogProducer.LOOKUP, PRODUCER, "must be 'none' or 'lookup' with the first-row merge engine");
        table.refuseIf(producer == ChangelogProducer.LOOKUP && table.has(DELTA_COMMITS), DELTA_COMMITS, "cannot be combined with the 'lookup' changelog producer");
        table.refuseIf((producer == ChangelogProducer.LOOKUP || producer == ChangelogProducer.FULL_COMPACTION) && table.isEnabled(READ_OVERWRITE), READ_OVERWRITE, "needs the changelog producer 'none' or 'input'");
        if (table.get(CoreOptions.DELETION_VECTORS)) {
            table.refuseIf(producer == ChangelogProducer.FULL_COMPACTION, CoreOptions.DELETION_VECTORS.key(), "cannot be combined with the 'full-compaction' changelog producer");
            table.refuseIf(firstRow, CoreOptions.DELETION_VECTORS.key(), "cannot be combined with the first-row merge engine");
        }
    }

    private static void checkSequenceFields(Definition table)
    {
        TableSchema schema = table.schema();
        List<String> columns = table.get(CoreOptions.SEQUENCE_FIELD);
        table.refuseIf(table.isEnabled(SNAPSHOT_ORDERING) && (!columns.isEmpty() || !table.get(WriteOptions.WRITE_ONLY)), SNAPSHOT_ORDERING, "needs 'write_only' and no 'sequence_field'");
        if (columns.isEmpty()) {
            return;
        }
        table.refuseIf(ImmutableSet.copyOf(columns).size() < columns.size(), SEQUENCE_FIELD, "lists a column twice");
        table.refuseIf(table.get(CoreOptions.MERGE_ENGINE) == MergeEngineType.FIRST_ROW, SEQUENCE_FIELD, "cannot be combined with the first-row merge engine");
        table.refuseIf(schema.hasPrimaryKey() && !schema.primaryKeys().containsAll(schema.partitionKeys()), SEQUENCE_FIELD, "needs a primary key that includes all partition columns");
        for (String column : columns) {
            table.refuseIf(table.has(functionKey(column)), functionKey(column), "cannot aggregate a sequence field");
        }
    }

    private static void checkColumnKind(Definition table, String key, Set<ScalarKind> kinds, String expected)
    {
        if (table.has(key)) {
            boolean suits = table.schema().findField(table.options().get(key)).filter(field -> field.type() instanceof ScalarType type && kinds.contains(type.kind())).isPresent();
            table.refuseIf(!suits, key, "must name %s column".formatted(expected));
        }
    }

    private static String functionKey(String column)
    {
        return "fields.%s.aggregate-function".formatted(column);
    }
}
