package dev.trinopaimon.format.semantics;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.options.RefusedOptions;
import dev.trinopaimon.format.options.TableOptions;
import io.airlift.json.JsonCodec;

import java.util.List;
import java.util.Map;

/**
 * What a REST catalog lets this client see of a table with {@code query-auth.enabled}. They travel as an option that the catalog imposes.
 *
 * @param filters Paimon's predicates as JSON, all of which a row must pass
 * @param masks Paimon's transforms as JSON, by column
 * @param limitsColumns whether some column may not be read at all
 */
public record CatalogRules(List<String> filters, Map<String, String> masks, boolean limitsColumns)
{
    public static final CatalogRules NONE = new CatalogRules(ImmutableList.of(), ImmutableMap.of(), false);
    private static final String OPTION = "trino.catalog-rules";
    private static final JsonCodec<CatalogRules> CODEC = JsonCodec.jsonCodec(CatalogRules.class);

    public CatalogRules
    {
        filters = ImmutableList.copyOf(filters);
        masks = ImmutableMap.copyOf(masks);
    }

    public static boolean restrict(TableOptions table)
    {
        return !table.values().getOrDefault(OPTION, "").isEmpty();
    }

    public static CatalogRules of(TableOptions table)
    {
        return restrict(table) ? CODEC.fromJson(table.values().get(OPTION)) : NONE;
    }

    /**
     * Once its rules are known, the table is no longer refused as a whole.
     */
    public Map<String, String> toOptions()
    {
        return ImmutableMap.of(RefusedOptions.QUERY_AUTHORIZATION.key(), "false", OPTION, equals(NONE) ? "" : CODEC.toJson(this));
    }

    /**
     * Whether applying these rules also applies the others.
     */
    public boolean cover(CatalogRules others)
    {
        return filters.containsAll(others.filters) && masks.entrySet().containsAll(others.masks.entrySet()) && !others.limitsColumns;
    }

    /**
     * Whether a report on these columns of all rows could show what the rules hide.
     */
    public boolean hideAnyOf(List<String> columns)
    {
        return !filters.isEmpty() || columns.stream().anyMatch(column -> limitsColumns || masks.containsKey(column));
    }
}
