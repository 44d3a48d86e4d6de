package dev.trinopaimon.maintenance.compaction;

import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.TableOptions;

import java.util.List;
import java.util.Optional;

/**
 * Universal compaction: chooses how many of a bucket's newest runs to merge, and the level of the result.
 * <p>
 * Runs are listed newest first: each file of level 0, then each higher level. A pick is always a prefix of that list and
 * takes all of level 0, and its result goes just above the first run that it leaves. So a lower level is always newer.
 */
public record UniversalPicker(int trigger, int maxAmplificationPercent, int sizeRatioPercent, long totalSizeThreshold, long incrementalSizeThreshold)
{
    public record Run(int level, long size) {}

    public record Pick(int runCount, int outputLevel) {}

    public static UniversalPicker of(TableOptions options)
    {
        return new UniversalPicker(
                options.get(CompactionOptions.COMPACTION_TRIGGER),
                options.get(CompactionOptions.MAX_SIZE_AMPLIFICATION),
                options.get(CompactionOptions.SIZE_RATIO),
                options.find(CompactionOptions.TOTAL_SIZE_THRESHOLD).orElse(0L),
                options.find(CompactionOptions.INCREMENTAL_SIZE_THRESHOLD).orElse(Long.MAX_VALUE));
    }

    public Optional<Pick> pick(List<Run> runs, int topLevel)
    {
        if (runs.size() < 2) {
            return Optional.empty();
        }
        long total = size(runs);
        long oldest = runs.getLast().size();
        long belowTop = runs.getLast().level() == topLevel ? total - oldest : total;
        if (total < totalSizeThreshold || belowTop > incrementalSizeThreshold) {
            return Optional.of(new Pick(runs.size(), topLevel));
        }
        if (runs.size() < trigger) {
            return Optional.empty();
        }
        if ((total - oldest) * 100.0 > (double) maxAmplificationPercent * oldest) {
            return Optional.of(new Pick(runs.size(), topLevel));
        }
        if (isSimilar(runs.getFirst().size(), runs.get(1))) {
            return Optional.of(takeAtLeast(2, runs, topLevel));
        }
        if (runs.size() > trigger) {
            return Optional.of(takeAtLeast(runs.size() - trigger + 1, runs, topLevel));
        }
        return Optional.empty();
    }

    /**
     * The least that leaves level 0 empty.
     */
    public Optional<Pick> pickLevel0(List<Run> runs, int topLevel)
    {
        return runs.isEmpty() || runs.getFirst().level() > 0 ? Optional.empty() : Optional.of(takeAtLeast(1, runs, topLevel));
    }

    private Pick takeAtLeast(int minimum, List<Run> runs, int topLevel)
    {
        int count = minimum;
        long taken = size(runs.subList(0, count));
        // The result needs a free level between 0 and the first run left, so levels 0 and 1 are never left
        while (count < runs.size() && (runs.get(count).level() <= 1 || isSimilar(taken, runs.get(count)))) {
            taken += runs.get(count).size();
            count++;
        }
        return new Pick(count, count == runs.size() ? topLevel : runs.get(count).level() - 1);
    }

    private boolean isSimilar(long taken, Run next)
    {
        return next.size() * 100.0 <= taken * (100.0 + sizeRatioPercent);
    }

    private static long size(List<Run> runs)
    {
        return runs.stream().mapToLong(Run::size).sum();
    }
}
