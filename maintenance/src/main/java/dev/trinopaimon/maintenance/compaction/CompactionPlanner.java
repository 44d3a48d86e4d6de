package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.maintenance.compaction.UniversalPicker.Pick;
import dev.trinopaimon.reader.engine.MergeEngines;
import dev.trinopaimon.reader.scan.ReadSupport;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

/**
 * Decides, from metadata alone, what a compaction does to a bucket.
 */
final class CompactionPlanner
{
    private final TableFiles table;
    private final boolean writesChangelog;
    private final long taskSize;

    /**
     * @param writesChangelog whether to write the changelog that the table's producer asks for
     * @param taskSize the bytes of input at which the work on a bucket is cut into another task
     */
    CompactionPlanner(TableFiles table, boolean writesChangelog, long taskSize)
    {
        this.table = requireNonNull(table, "table is null");
        this.writesChangelog = writesChangelog;
        this.taskSize = taskSize;
    }

    static CompactionPlanner forOneThread(TableFiles table, boolean writesChangelog)
    {
        return new CompactionPlanner(table, writesChangelog, Long.MAX_VALUE);
    }

    /**
     * Returns nothing if there is nothing to do. Only an append table has several compactions of one bucket.
     */
    List<BucketCompaction> plan(BucketFiles bucket, Strategy strategy)
    {
        return switch (table.semantics().structure()) {
            case LSM_TREE -> planLevels(bucket, strategy);
            case APPENDED_FILES -> SmallFilePicker.of(table.semantics()).pick(bucket.files(), strategy).stream().map(group -> concatenate(bucket, group)).collect(toImmutableList());
            case COLUMN_FILES -> RangePicker.pick(table.semantics(), bucket.files(), strategy).stream()
                    .map(ranges -> concatenate(bucket, ranges.stream().flatMap(range -> range.files().stream()).filter(file -> !file.meta().isBlobFile()).toList()))
                    .collect(toImmutableList());
        };
    }

    private List<BucketCompaction> planLevels(BucketFiles bucket, Strategy strategy)
    {
        Levels levels = Levels.of(table.options(), bucket.files());
        if (strategy == Strategy.FULL || isOptimizationDue(levels)) {
            return merge(bucket, levels, levels.everything());
        }
        boolean liftsLevel0 = table.semantics().needsLookup() || table.options().get(CompactionOptions.FORCE_UP_LEVEL_0);
        return UniversalPicker.of(table.options()).pick(levels.sizes(), levels.topLevel())
                .map(pick -> merge(bucket, levels, pick))
                .orElseGet(() -> liftsLevel0 ? planLevel0(bucket) : ImmutableList.of());
    }

    /**
     * Plans the least that empties level 0 of a primary-key table.
     */
    List<BucketCompaction> planLevel0(BucketFiles bucket)
    {
        Levels levels = Levels.of(table.options(), bucket.files());
        return UniversalPicker.of(table.options()).pickLevel0(levels.sizes(), levels.topLevel()).map(pick -> merge(bucket, levels, pick)).orElse(ImmutableList.of());
    }

    /**
     * Whether some of a key's records can be merged first, and the result with the rest later, without changing its row.
     * A combined record has one kind and one sequence value. So it forgets what a retraction took from older records,
     * and that an absent record belongs between two of its own.
     */
    static boolean mergesInParts(TableSemantics table, List<LiveFile> files)
    {
        return !table.engine().combinesRecords() || (table.fieldsListedIn(CoreOptions.SEQUENCE_FIELD).isEmpty()
                && !MergeEngines.needsOlderRecords(table)
                && files.stream().noneMatch(file -> file.meta().mayHaveRetractions()));
    }

    /**
     * The newest file of the top level dates the last full compaction. Files are dated by the wall clock.
     */
    private boolean isOptimizationDue(Levels levels)
    {
        Optional<Duration> interval = table.options().find(CompactionOptions.OPTIMIZATION_INTERVAL);
        if (interval.isEmpty() || levels.runs().size() < 2) {
            return false;
        }
        long now = LocalDateTime.now(table.semantics().zone()).toInstant(ZoneOffset.UTC).toEpochMilli();
        return levels.runs().getLast().stream()
                .map(LiveFile::meta)
                .filter(file -> file.level() == levels.topLevel())
                .flatMapToLong(file -> file.creationTime().stream())
                .allMatch(created -> Duration.ofMillis(now - created).compareTo(interval.orElseThrow()) >= 0);
    }

    private List<BucketCompaction> merge(BucketFiles bucket, Levels levels, Pick pick)
    {
        // A lookup table brings in the deeper records anyway
        Pick exactPick = table.semantics().needsLookup() || mergesInParts(table.semantics(), levels.taken(pick)) ? pick : levels.everything();
        return new RunMergePlanner(table, bucket, levels, exactPick, writesChangelog).plan(taskSize).stream().collect(toImmutableList());
    }

    private BucketCompaction concatenate(BucketFiles bucket, List<LiveFile> files)
    {
        files.forEach(file -> ReadSupport.check(table, file.meta()));
        List<DataFileMeta> replaced = files.stream().map(LiveFile::meta).filter(file -> !file.isDedicated()).toList();
        CompactionTask task = new CompactionTask(bucket.bucket(), 0, false, ImmutableList.of(Rewrite.concatenating(files)));
        return new BucketCompaction(bucket.bucket(), bucket.totalBuckets(), replaced, ImmutableList.of(), ImmutableList.of(task));
    }
}
