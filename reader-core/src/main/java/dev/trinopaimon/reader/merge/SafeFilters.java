package dev.trinopaimon.reader.merge;

import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.predicate.TupleDomain;

import java.util.Collection;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Decides how much of a filter may skip records before they are merged. The engine filters the merged rows again.
 */
public final class SafeFilters
{
    private final RowCodec keys;
    private final TupleDomain<Integer> filter;
    private final TupleDomain<Integer> keyFilter;
    private final boolean newestSequenceNumberWins;

    public SafeFilters(TableSemantics table, TupleDomain<Integer> filter)
    {
        Set<Integer> keyIds = table.schema().keyFields().stream().map(DataField::id).collect(toImmutableSet());
        this.keys = table.keyCodec();
        this.filter = filter;
        this.keyFilter = filter.filter((id, _) -> keyIds.contains(id));
        // In a lookup table a skipped record could uncover one from a deeper level
        this.newestSequenceNumberWins = table.engine().keepsLastRecord()
                && table.options().get(CoreOptions.SEQUENCE_FIELD).isEmpty()
                && !table.needsLookup();
    }

    /**
     * Safe on any file: all records of a key pass or fail together.
     */
    public TupleDomain<Integer> onKeys()
    {
        return keyFilter;
    }

    /**
     * The whole filter is safe on a file that is older than all that it overlaps, if the newest record wins. Such a
     * file hides nothing: a record skipped in it either fails the filter or would have lost to a newer one.
     */
    public TupleDomain<Integer> beforeMerge(LiveFile file, Collection<LiveFile> section)
    {
        if (!newestSequenceNumberWins || filter.equals(keyFilter)) {
            return keyFilter;
        }
        DataFileMeta meta = file.meta();
        boolean oldest = section.stream()
                .map(LiveFile::meta)
                .allMatch(other -> other.minSequenceNumber() > meta.maxSequenceNumber() || other.equals(meta) || !Sections.overlap(keys, meta, other));
        return oldest ? filter : keyFilter;
    }
}
