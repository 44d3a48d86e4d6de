package dev.trinopaimon.plugin.write;

import dev.trinopaimon.format.model.SnapshotProperties;
import io.airlift.slice.Slice;

import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static com.google.common.collect.Iterables.getOnlyElement;
import static io.airlift.slice.Slices.utf8Slice;

/**
 * Which kinds of change the sinks of a statement have seen. The engine plans UPDATE and DELETE as MERGE, and does not say which it
 * was.
 */
final class MergeEffects
{
    // No other fragment starts with it
    private static final char MARK = '#';

    private final Set<SnapshotProperties.RowOperation> seen = EnumSet.noneOf(SnapshotProperties.RowOperation.class);

    static boolean isEffects(Slice fragment)
    {
        return fragment.getByte(0) == MARK;
    }

    /**
     * A MERGE that only updated or only deleted counts as that.
     */
    static SnapshotProperties.RowOperation operationOf(Collection<Slice> fragments)
    {
        Set<String> names = fragments.stream().filter(MergeEffects::isEffects).map(fragment -> fragment.toStringUtf8().substring(1)).collect(toImmutableSet());
        return names.size() == 1 ? SnapshotProperties.RowOperation.valueOf(getOnlyElement(names)) : SnapshotProperties.RowOperation.MERGE;
    }

    void note(SnapshotProperties.RowOperation operation)
    {
        seen.add(operation);
    }

    List<Slice> toFragments()
    {
        return seen.stream().map(operation -> utf8Slice(MARK + operation.name())).toList();
    }
}
