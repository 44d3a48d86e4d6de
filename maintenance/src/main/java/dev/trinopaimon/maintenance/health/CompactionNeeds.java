package dev.trinopaimon.maintenance.health;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.compaction.IdlePartitions;
import dev.trinopaimon.maintenance.compaction.Strategy;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Decides how much of each partition a routine run compacts.
 */
public final class CompactionNeeds
{
    // The table's own triggers deal with the other findings
    private static final Set<Verdict> NEED_FULL_COMPACTION = Sets.immutableEnumSet(Verdict.TOO_MANY_SMALL_FILES, Verdict.TOO_MANY_DELETES, Verdict.EXPIRED_RECORDS);

    private CompactionNeeds() {}

    /**
     * Leaves out the partitions that a streaming job compacts itself. It would fail over on finding its files gone.
     */
    public static Map<BinaryRow, Strategy> of(Table table)
    {
        if (table.semantics().findRefusal(Operation.COMPACT).isPresent()) {
            return ImmutableMap.of();
        }
        boolean jobCompacts = !table.options().get(WriteOptions.WRITE_ONLY) && !table.semantics().layout().postponesRows() && StreamingWriters.isActive(table);
        Predicate<BinaryRow> free = jobCompacts ? IdlePartitions.among(table, _ -> true, StreamingWriters.SILENCE) : _ -> true;
        // Streaming readers of such a table see a change only after a full compaction
        boolean logsInFull = table.semantics().isKeyed() && table.semantics().changelog() == ChangelogProducer.FULL_COMPACTION;
        Map<BinaryRow, Strategy> needs = new HashMap<>();
        for (BucketHealth bucket : TableHealth.of(table)) {
            BinaryRow partition = bucket.figures().bucket().partition();
            if (logsInFull || bucket.findings().stream().map(Finding::verdict).anyMatch(NEED_FULL_COMPACTION::contains)) {
                needs.put(partition, Strategy.FULL);
            }
            needs.putIfAbsent(partition, Strategy.MINOR);
        }
        return Maps.filterKeys(needs, free::test);
    }
}
