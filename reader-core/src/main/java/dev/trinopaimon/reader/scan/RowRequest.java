package dev.trinopaimon.reader.scan;

import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.merge.MergeCache;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;

/**
 * What a query wants of each of its tasks.
 *
 * @param fields one per channel
 * @param filter a hint by field id: rows that fail it may
 *         be returned
 * @param partial whether the query may stop after a few rows
 */
public record RowRequest(List<DataField> fields, TupleDomain<Integer> filter, boolean partial, MergeCache cache)
{
    public static RowRequest uncached(List<DataField> fields, TupleDomain<Integer> filter)
    {
        return new RowRequest(fields, filter, false, MergeCache.NONE);
    }
}
