package dev.trinopaimon.plugin.write;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorTableHandle;

import java.util.List;
import java.util.Set;

/**
 * @param assignedFields for each SET clause, the ids of the columns that it names
 */
public record PaimonMergeHandle(PaimonTableHandle table, WriteTarget target, List<Set<Integer>> assignedFields)
        implements ConnectorMergeTableHandle
{
    @Override
    public ConnectorTableHandle getTableHandle()
    {
        return table;
    }

    /**
     * The columns that any SET clause names.
     */
    static Set<Integer> union(List<Set<Integer>> assignedFields)
    {
        return ImmutableSet.copyOf(Iterables.concat(assignedFields));
    }
}
