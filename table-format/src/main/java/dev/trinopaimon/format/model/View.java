package dev.trinopaimon.format.model;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.type.DataField;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static java.util.Objects.requireNonNull;

/**
 * A view, with the parts that Paimon's catalogs store for one.
 *
 * @param query in the SQL of the engine that made the view
 * @param dialects the query by engine name
 */
public record View(List<DataField> fields, String query, Map<String, String> dialects, Optional<String> comment, Map<String, String> options)
{
    public View
    {
        fields = ImmutableList.copyOf(fields);
        requireNonNull(query, "query is null");
        dialects = ImmutableMap.copyOf(dialects);
        requireNonNull(comment, "comment is null");
        options = ImmutableMap.copyOf(options);
    }
}
