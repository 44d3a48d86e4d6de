package dev.trinopaimon.plugin.config;

import java.util.Map;

/**
 * The options of {@code table-default.*}, which a new table gets unless it sets them.
 */
public record TableDefaults(Map<String, String> options)
{
    public static final String PREFIX = "table-default.";
}
