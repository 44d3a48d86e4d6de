package dev.trinopaimon.product.differential;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.semantics.Layout;

import java.util.Arrays;
import java.util.Map;

/**
 * The kinds of table that every run of the random tests must meet.
 */
public enum TableShape
{
    FIXED_BUCKET(Layout.FIXED_BUCKET),
    DYNAMIC_BUCKET(Layout.DYNAMIC_BUCKET),
    CROSS_PARTITION(Layout.CROSS_PARTITION),
    POSTPONE_BUCKET(Layout.POSTPONE_BUCKET),
    BUCKETED_APPEND(Layout.BUCKETED_APPEND),
    UNAWARE_APPEND(Layout.UNAWARE_APPEND),
    POSTPONE_MERGED_ON_READ(Layout.POSTPONE_BUCKET, "postpone.merge-on-read"),
    ROW_TRACKING(Layout.UNAWARE_APPEND, "row-tracking.enabled"),
    DATA_EVOLUTION(Layout.UNAWARE_APPEND, "row-tracking.enabled", "data-evolution.enabled");

    private final Layout layout;
    private final ImmutableMap<String, String> options;

    TableShape(Layout layout, String... switchedOn)
    {
        this.layout = layout;
        this.options = Maps.toMap(Arrays.asList(switchedOn), _ -> "true");
    }

    public Layout layout()
    {
        return layout;
    }

    public Map<String, String> options()
    {
        return options;
    }
}
