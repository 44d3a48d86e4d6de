package dev.trinopaimon.reader.engine;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.type.DataField;

import java.util.List;
import java.util.Set;

/**
 * Columns of a partial update that change together, in the order of their own sequence columns.
 *
 * @param members includes the ordering columns
 * @param removesRow whether a delete that is the group's newest record removes the whole row
 */
record SequenceGroup(String option, List<DataField> ordering, Set<String> members, boolean removesRow)
{
    SequenceGroup
    {
        ordering = ImmutableList.copyOf(ordering);
        members = ImmutableSet.copyOf(members);
    }

    boolean isOrderedBy(String column)
    {
        return ordering.stream().anyMatch(field -> field.name().equals(column));
    }
}
