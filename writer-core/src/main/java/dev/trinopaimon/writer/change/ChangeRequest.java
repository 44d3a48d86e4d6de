package dev.trinopaimon.writer.change;

import com.google.common.collect.ImmutableSet;

import java.util.Set;

/**
 * What an UPDATE, DELETE or MERGE asks of its writers.
 *
 * @param assigned the ids of the columns that some SET clause names
 * @param mayBypassChangelog whether to go ahead with a change that the table's changelog cannot carry
 */
public record ChangeRequest(Set<Integer> assigned, boolean mayBypassChangelog)
{
    public static final String BYPASS_PROPERTY = "allow_changes_without_changelog";
    public static final ChangeRequest PLAIN = new ChangeRequest(ImmutableSet.of(), false);
}
