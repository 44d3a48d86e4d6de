package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.maintenance.compaction.UniversalPicker.Pick;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.KeyRanges;
import dev.trinopaimon.reader.merge.LoneRecordFolder;
import dev.trinopaimon.reader.merge.Sections;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Plans how picked runs become one run on the output level. It walks their sections in key order: a file that overlaps
 * no other is lifted without rewriting, and the stretches between such files are merged. It makes one plan.
 */
final class RunMergePlanner
{
    private final TableFiles table;
    private final TableOptions options;
    private final BucketFiles bucket;
    private final List<LiveFile> taken;
    private final List<LiveFile> left;
    private final int outputLevel;
    private final boolean toTop;
    private final boolean alreadyOneRun;
    private final boolean dropRetractions;
    private final ChangelogProducer producer;

    private final List<DataFileMeta> removed = new ArrayList<>();
    private final List<DataFileMeta> lifted = new ArrayList<>();
    private final List<Rewrite> rewrites = new ArrayList<>();

    RunMergePlanner(TableFiles table, BucketFiles bucket, Levels levels, Pick pick, boolean writesChangelog)
    {
        this.table = table;
        this.options = table.options();
        this.bucket = bucket;
        this.taken = levels.taken(pick);
        this.left = levels.left(pick);
        this.outputLevel = pick.outputLevel();
        this.toTop = outputLevel == levels.topLevel();
        this.alreadyOneRun = taken.stream().allMatch(file -> file.meta().level() == outputLevel);
        // A retraction must stay while it hides a deeper record, unless a deletion vector does that or the engine never deletes
        this.dropRetractions = left.isEmpty() || table.semantics().hasDeletionVectors() || table.semantics().engine().keepsFirstRecord();
        this.producer = writesChangelog ? table.semantics().changelog() : ChangelogProducer.NONE;
    }

    Optional<BucketCompaction> plan(long taskSize)
    {
        // Leaving the small files of a finished run alone makes a second compaction a no-op
        long smallSize = alreadyOneRun ? 0 : table.semantics().smallFileSize();
        List<LiveFile> stretch = new ArrayList<>();
        for (List<LiveFile> section : Sections.of(table, taken)) {
            if (section.size() > 1 || section.getFirst().meta().fileSize() < smallSize) {
                stretch.addAll(section);
            }
            else {
                add(stretch);
                stretch.clear();
                add(section);
            }
        }
        add(stretch);
        return removed.isEmpty() ? Optional.empty() : Optional.of(new BucketCompaction(bucket.bucket(), bucket.totalBuckets(), removed, lifted, tasks(taskSize)));
    }

    private void add(List<LiveFile> files)
    {
        if (files.isEmpty()) {
            return;
        }
        List<LiveFile> deeper = deeperFiles(files);
        boolean keep = files.size() == 1 && canKeep(files.getFirst(), deeper);
        if (keep && files.getFirst().meta().level() == outputLevel) {
            return;
        }
        files.forEach(file -> removed.add(file.meta()));
        if (keep) {
            lifted.add(files.getFirst().meta().withLevel(outputLevel));
        }
        boolean changelog = owesChangelog(files);
        if (!keep || changelog || marksDeletions(deeper)) {
            rewrites.add(new Rewrite(files, deeper, KeyRange.ALL, !keep, changelog));
        }
    }

    private List<LiveFile> deeperFiles(List<LiveFile> files)
    {
        if (!table.semantics().needsLookup()) {
            return ImmutableList.of();
        }
        List<LiveFile> level0 = files.stream().filter(file -> file.meta().level() == 0).toList();
        return left.stream().filter(deeper -> level0.stream().anyMatch(file -> Sections.overlap(table.semantics().keyCodec(), file.meta(), deeper.meta()))).toList();
    }

    private boolean canKeep(LiveFile file, List<LiveFile> deeper)
    {
        DataFileMeta meta = file.meta();
        if (options.get(CompactionOptions.FORCE_REWRITE_ALL_FILES) || !format(meta.level()).equals(format(outputLevel)) || (toTop && file.deletions().isPresent())) {
            return false;
        }
        if (dropRetractions && RecordExpiry.of(table).filter(expiry -> expiry.isSeenIn(meta)).isPresent()) {
            return false;
        }
        if (deeper.isEmpty()) {
            // Paimon too moves a file to the top level without folding its records
            return !(dropRetractions && meta.mayHaveRetractions()) && (toTop || !LoneRecordFolder.mayChange(table.semantics(), meta));
        }
        // Only here does a new record replace the deeper one as it stands
        return table.semantics().engine().keepsLastRecord() && options.get(CoreOptions.SEQUENCE_FIELD).isEmpty() && !meta.mayHaveRetractions();
    }

    private String format(int level)
    {
        return options.get(FileOptions.FILE_FORMAT_PER_LEVEL).getOrDefault(level, options.get(FileOptions.FILE_FORMAT));
    }

    private boolean owesChangelog(List<LiveFile> files)
    {
        return switch (producer) {
            case NONE, INPUT -> false;
            case LOOKUP -> files.stream().anyMatch(file -> file.meta().level() == 0);
            case FULL_COMPACTION -> toTop && files.stream().anyMatch(file -> file.meta().level() < outputLevel);
        };
    }

    private boolean marksDeletions(List<LiveFile> deeper)
    {
        return !deeper.isEmpty() && table.semantics().hasDeletionVectors();
    }

    private List<CompactionTask> tasks(long taskSize)
    {
        // Two tasks would each write their own version of a deeper file's deletion vector
        long size = rewrites.stream().anyMatch(rewrite -> marksDeletions(rewrite.deeper())) ? Long.MAX_VALUE : taskSize;
        List<List<Rewrite>> groups = new ArrayList<>();
        long groupSize = size;
        for (Rewrite rewrite : rewrites) {
            long bytes = Levels.totalSize(rewrite.inputs());
            List<KeyRange> ranges = KeyRanges.cut(table, rewrite.inputs(), Ints.saturatedCast(Math.round((double) bytes / size)));
            for (KeyRange range : ranges) {
                if (groupSize >= size || ranges.size() > 1) {
                    groups.add(new ArrayList<>());
                    groupSize = 0;
                }
                groups.getLast().add(rewrite.within(table.semantics(), range));
                groupSize += bytes / ranges.size();
            }
        }
        return groups.stream().map(group -> new CompactionTask(bucket.bucket(), outputLevel, dropRetractions, group)).collect(toImmutableList());
    }
}
