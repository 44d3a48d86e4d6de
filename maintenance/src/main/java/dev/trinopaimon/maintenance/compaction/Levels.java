package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.TableOptions;

import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

/**
 * The LSM tree of a bucket.
 *
 * @param runs newest first: each file of level 0, then the files of each higher level
 */
public record Levels(List<List<LiveFile>> runs, int topLevel)
{
    public static final Comparator<LiveFile> OLDEST_FIRST = comparing(LiveFile::meta, comparingLong(DataFileMeta::maxSequenceNumber).thenComparingLong(DataFileMeta::minSequenceNumber));

    public Levels
    {
        runs = ImmutableList.copyOf(runs);
    }

    public static Levels of(TableOptions options, List<LiveFile> files)
    {
        NavigableMap<Integer, List<LiveFile>> levels = new TreeMap<>(Multimaps.asMap(Multimaps.index(files, file -> file.meta().level())));
        ImmutableList.Builder<List<LiveFile>> runs = ImmutableList.builder();
        levels.getOrDefault(0, ImmutableList.of()).stream().sorted(OLDEST_FIRST.reversed()).forEach(file -> runs.add(ImmutableList.of(file)));
        runs.addAll(levels.tailMap(0, false).values());
        return new Levels(runs.build(), Math.max(CompactionOptions.topLevel(options), levels.isEmpty() ? 0 : levels.lastKey()));
    }

    public List<UniversalPicker.Run> sizes()
    {
        return runs.stream().map(run -> new UniversalPicker.Run(run.getFirst().meta().level(), totalSize(run))).collect(toImmutableList());
    }

    public UniversalPicker.Pick everything()
    {
        return new UniversalPicker.Pick(runs.size(), topLevel);
    }

    public List<LiveFile> taken(UniversalPicker.Pick pick)
    {
        return ImmutableList.copyOf(Iterables.concat(runs.subList(0, pick.runCount())));
    }

    List<LiveFile> left(UniversalPicker.Pick pick)
    {
        return ImmutableList.copyOf(Iterables.concat(runs.subList(pick.runCount(), runs.size())));
    }

    public static long totalSize(List<LiveFile> files)
    {
        return files.stream().mapToLong(file -> file.meta().fileSize()).sum();
    }
}
