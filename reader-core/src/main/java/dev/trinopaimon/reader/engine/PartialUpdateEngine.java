package dev.trinopaimon.reader.engine;

import dev.trinopaimon.format.PaimonErrorCode;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.options.MergeOptions;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.engine.function.ColumnFunction;
import dev.trinopaimon.reader.engine.function.ColumnFunctions;
import dev.trinopaimon.reader.engine.function.RecordGroups;
import dev.trinopaimon.reader.engine.function.Step;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;

/**
 * Lets each record fill in the columns that it has. The row kinds give every record a {@link Step} for the row; a
 * sequence group refines those steps for its own columns, and each column is then folded on its own.
 */
final class PartialUpdateEngine
        implements MergeEngine
{
    private final TableName table;
    private final PartialUpdateRules rules;
    private final List<Integer> channelIds;
    private final List<ColumnFunction> functions;
    private final List<Optional<SequenceGroup>> channelGroups;

    PartialUpdateEngine(TableSemantics table, List<DataField> channels)
    {
        this.table = table.name();
        this.rules = PartialUpdateRules.of(table);
        this.channelIds = channels.stream().map(DataField::id).collect(toImmutableList());
        this.channelGroups = channels.stream().map(rules::groupOf).collect(toImmutableList());
        this.functions = channels.stream().map(column -> functionOf(table, column, rules.groupOf(column))).collect(toImmutableList());
        for (DataField column : rules.orderingColumns(channels)) {
            checkArgument(channelIds.contains(column.id()), "Required column is not among the channels: %s", column.name());
        }
    }

    @Override
    public int choose(KeyRecords records)
    {
        return FOLD;
    }

    @Override
    public boolean onlyPicks(int channel)
    {
        // The columns that order a group are compared
        return channelGroups.get(channel).isEmpty() && functions.get(channel).takesLastValue();
    }

    @Override
    public FoldedRecords fold(RecordGroups groups)
    {
        Batch batch = new Batch(groups);
        return new FoldedRecords(batch.kinds, batch::foldColumn);
    }

    private static ColumnFunction functionOf(TableSemantics table, DataField column, Optional<SequenceGroup> group)
    {
        ColumnFunctions functions = new ColumnFunctions(table);
        if (table.schema().primaryKeys().contains(column.name())) {
            return functions.ungrouped(column);
        }
        if (group.isPresent() && group.orElseThrow().isOrderedBy(column.name())) {
            return functions.grouped(column, true);
        }
        Optional<String> name = functions.configuredName(column);
        if (group.isPresent()) {
            return name.map(function -> functions.named(column, function)).orElseGet(() -> functions.grouped(column, false));
        }
        if (name.isPresent() && !name.orElseThrow().equals(ColumnFunctions.LAST_NON_NULL_VALUE)) {
            functions.checkKnown(column, name.orElseThrow());
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Invalid aggregate function '%s' for column '%s' of table %s: in a partial-update table it needs a sequence group"
                    .formatted(name.orElseThrow(), column.name(), table.name()));
        }
        return functions.ungrouped(column);
    }

    private final class Batch
    {
        private final RecordGroups records;
        private final int[] offsets;
        private final ValueBlock[] columns = new ValueBlock[functions.size()];
        private final byte[] rowSteps;
        private final byte[] kinds;
        private final Map<SequenceGroup, byte[]> groupSteps = new HashMap<>();

        Batch(RecordGroups records)
        {
            this.records = records;
            this.offsets = records.offsets();
            this.rowSteps = new byte[offsets[records.keyCount()]];
            this.kinds = new byte[records.keyCount()];
            boolean hasDeletes = IntStream.range(0, rowSteps.length).anyMatch(position -> records.kinds()[position] == RowKind.DELETE);
            GroupOrder[] removingGroups = rules.groups().stream().filter(group -> hasDeletes && group.removesRow()).map(this::orderOf).toArray(GroupOrder[]::new);
            for (int key = 0; key < kinds.length; key++) {
                kinds[key] = planKey(offsets[key], offsets[key + 1], removingGroups) ? RowKind.INSERT : RowKind.DELETE;
            }
        }

        Block foldColumn(int channel)
        {
            byte[] steps = channelGroups.get(channel).map(group -> groupSteps.computeIfAbsent(group, this::stepsOf)).orElse(rowSteps);
            return functions.get(channel).fold(records, column(channel), steps);
        }

        /**
         * Fills in the steps of a key's records, and returns whether the key has a row. Later records build on the values
         * of a removal. A row that a group removed returns only with a record that is the newest of a removing group.
         */
        private boolean planKey(int start, int end, GroupOrder[] removingGroups)
        {
            for (GroupOrder group : removingGroups) {
                group.startKey();
            }
            boolean added = false;
            boolean removed = false;
            for (int position = start; position < end; position++) {
                byte kind = records.kinds()[position];
                byte step = RowKind.isRetraction(kind) ? retractionStep(position == start) : Step.ADD;
                boolean decides = advance(removingGroups, position, step) || rules.removeOnDelete();
                if (step == Step.ADD) {
                    added = true;
                    removed &= !decides;
                }
                else if (decides && kind == RowKind.DELETE) {
                    removed = true;
                    step = Step.REPLACE;
                    advance(removingGroups, position, step);
                }
                rowSteps[position] = step;
            }
            return added && !removed;
        }

        /**
         * Later records build on the values of a retraction that comes first, even of an ignored one.
         */
        private byte retractionStep(boolean first)
        {
            byte step = first ? Step.REPLACE : 0;
            if (rules.ignoreDelete() || rules.removeOnDelete()) {
                return step;
            }
            if (rules.groups().isEmpty()) {
                throw new TrinoException(PaimonErrorCode.PAIMON_MERGE_ERROR, "Cannot merge the records of table %s: the partial-update engine takes delete and update-before records only with 'ignore-delete', '%s' or a sequence group"
                        .formatted(table, MergeOptions.PARTIAL_UPDATE_REMOVE_ON_DELETE.key()));
            }
            return (byte) (step | Step.RETRACT);
        }

        /**
         * Returns whether the record adds to or retracts from one of the groups as its newest.
         */
        private static boolean advance(GroupOrder[] groups, int position, byte step)
        {
            boolean newest = false;
            for (GroupOrder group : groups) {
                byte groupStep = group.advance(position, step);
                newest |= (groupStep & (Step.ADD | Step.RETRACT)) != 0 && (groupStep & Step.OLDER) == 0;
            }
            return newest;
        }

        private byte[] stepsOf(SequenceGroup group)
        {
            GroupOrder order = orderOf(group);
            byte[] steps = new byte[rowSteps.length];
            for (int key = 0; key < records.keyCount(); key++) {
                order.startKey();
                for (int position = offsets[key]; position < offsets[key + 1]; position++) {
                    steps[position] = order.advance(position, rowSteps[position]);
                }
            }
            return steps;
        }

        private GroupOrder orderOf(SequenceGroup group)
        {
            return new GroupOrder(group, field -> column(channelIds.indexOf(field.id())));
        }

        private ValueBlock column(int channel)
        {
            if (columns[channel] == null) {
                columns[channel] = records.columns().apply(channel);
            }
            return columns[channel];
        }
    }
}
