package dev.trinopaimon.maintenance.upkeep;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.DoneOptions;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.store.ManifestStore;
import dev.trinopaimon.format.store.SuccessFile;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.expire.PartitionTimes;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

/**
 * Tells schedulers that a partition is complete, with a file {@code _SUCCESS} in its folder.
 */
public final class DonePartitions
{
    private final Table table;

    public DonePartitions(Table table)
    {
        this.table = requireNonNull(table, "table is null");
    }

    /**
     * Marks those of the candidates that have files, and returns their number.
     */
    public long markAmong(Predicate<BinaryRow> candidates)
    {
        table.semantics().checkAllows(Operation.CHANGE_FILES);
        if (table.schema().partitionKeys().isEmpty()) {
            throw TableErrors.unsupported(table.name(), "mark partitions of", "it is not partitioned");
        }
        if (!table.options().get(DoneOptions.ACTIONS).equals(ImmutableList.of(DoneOptions.SUCCESS_FILE))) {
            throw TableErrors.unsupported(table.name(), "mark partitions of", "option '%s' asks for more than '%s'. Use Flink or Spark".formatted(DoneOptions.ACTIONS.key(), DoneOptions.SUCCESS_FILE));
        }
        return mark(table.snapshots().latest().map(snapshot -> SnapshotFiles.partitions(table, snapshot, candidates)).orElse(ImmutableSet.of()));
    }

    public boolean isMarked(BinaryRow partition)
    {
        return fileOf(partition).lastWritten().isPresent();
    }

    long mark(Set<BinaryRow> partitions)
    {
        for (BinaryRow partition : partitions) {
            try {
                fileOf(partition).write();
            }
            catch (IOException e) {
                throw TableErrors.writeFailure(table.name(), fileOf(partition).location(), e);
            }
        }
        return partitions.size();
    }

    /**
     * The partitions that are done because the snapshots gave them rows.
     */
    Set<BinaryRow> doneBy(List<Snapshot> written)
    {
        if (!writesFiles() || !table.options().get(DoneOptions.AFTER_WRITE)) {
            return ImmutableSet.of();
        }
        ManifestStore manifests = table.manifests();
        return manifests.readEntries(written.stream().flatMap(snapshot -> manifests.readList(snapshot.deltaManifestList()).stream()))
                .filter(entry -> entry.kind() == FileKind.ADD)
                .map(entry -> entry.bucket().partition())
                .collect(toImmutableSet());
    }

    /**
     * The partitions that have fallen idle, and were not marked since they last got a file.
     */
    Set<BinaryRow> idle()
    {
        Optional<Duration> idleTime = table.options().find(DoneOptions.IDLE_TIME);
        Optional<Duration> period = table.options().find(DoneOptions.PERIOD);
        if (!writesFiles() || idleTime.isEmpty() || period.isEmpty()) {
            return ImmutableSet.of();
        }
        Map<BinaryRow, Instant> lastWrites = new HashMap<>();
        table.snapshots().latest().ifPresent(snapshot -> SnapshotFiles.liveEntries(table, snapshot, _ -> true).forEach(entry -> lastWrites.merge(entry.bucket().partition(), entry.file().createdAt(table.semantics().zone()).orElse(Instant.EPOCH), Comparators::max)));
        PartitionTimes starts = new PartitionTimes(table.semantics());
        Instant quietSince = Instant.now().minus(idleTime.orElseThrow());
        return lastWrites.keySet().stream()
                .filter(partition -> !lastWrites.get(partition).isAfter(quietSince))
                .filter(partition -> starts.of(partition).filter(start -> instantOf(start.plus(period.orElseThrow())).isBefore(quietSince)).isPresent())
                .filter(partition -> fileOf(partition).lastWritten().filter(marked -> !marked.isBefore(lastWrites.get(partition))).isEmpty())
                .collect(toImmutableSet());
    }

    private boolean writesFiles()
    {
        return !table.schema().partitionKeys().isEmpty() && table.options().get(DoneOptions.ACTIONS).contains(DoneOptions.SUCCESS_FILE);
    }

    private Instant instantOf(LocalDateTime time)
    {
        return time.atZone(table.semantics().zone()).toInstant();
    }

    private SuccessFile fileOf(BinaryRow partition)
    {
        return new SuccessFile(table.name(), table.location().storage(), table.paths().root().appendPath(table.semantics().partitionNames().path(partition)).appendPath("_SUCCESS"));
    }
}
