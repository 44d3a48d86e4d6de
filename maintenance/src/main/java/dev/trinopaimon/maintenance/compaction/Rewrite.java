package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.reader.merge.KeyRange;

import java.util.List;
import java.util.function.Predicate;

import static java.util.Objects.requireNonNull;

/**
 * One pass over files. Those of an append table are concatenated; those of a primary-key table are merged.
 *
 * @param deeper files beyond the output level that may hold earlier records of the inputs' keys; they are only looked up
 * @param writesData false if the one input moves to the output level as it is, so that the pass only finds what it changes
 */
public record Rewrite(List<LiveFile> inputs, List<LiveFile> deeper, KeyRange range, boolean writesData, boolean writesChangelog)
{
    public Rewrite
    {
        inputs = LiveFile.withoutStats(inputs);
        deeper = LiveFile.withoutStats(deeper);
        requireNonNull(range, "range is null");
    }

    static Rewrite concatenating(List<LiveFile> inputs)
    {
        return new Rewrite(inputs, ImmutableList.of(), KeyRange.ALL, true, false);
    }

    Rewrite within(TableSemantics table, KeyRange part)
    {
        Predicate<LiveFile> overlaps = file -> part.overlaps(table, file.meta());
        return new Rewrite(inputs.stream().filter(overlaps).toList(), deeper.stream().filter(overlaps).toList(), part, writesData, writesChangelog);
    }
}
