package dev.trinopaimon.plugin.config;

import com.google.common.collect.Maps;
import dev.trinopaimon.format.options.SecretOptions;

import java.util.Map;

/**
 * The catalog's properties as they were written.
 */
public record CatalogFile(Map<String, String> properties)
{
    public Map<String, String> withoutSecrets()
    {
        // Any header or setting of a driver may hold one
        return Maps.transformEntries(properties, (key, value) -> SecretOptions.mask(key.startsWith("header.") || key.startsWith("jdbc.") ? "secret" : key, value));
    }

    @Override
    public String toString()
    {
        return withoutSecrets().toString();
    }
}
