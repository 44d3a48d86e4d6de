package dev.trinopaimon.format.storage;

import com.google.common.collect.ImmutableMap;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The settings of a file system that a catalog hands out for one table, under Paimon's keys.
 */
public record StoreCredentials(Map<String, String> options)
{
    public StoreCredentials
    {
        options = ImmutableMap.copyOf(options);
    }

    /**
     * The value of the first of the keys that is there.
     */
    public Optional<String> find(List<String> keys)
    {
        return keys.stream().filter(options::containsKey).map(options::get).findFirst();
    }

    @Override
    public String toString()
    {
        return "credentials " + options.keySet();
    }
}
