package dev.trinopaimon.plugin.storage;

import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.options.Quantities;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Lets a catalog file that was made for Paimon's own library load. Any key that is not known here or to a config class still stops
 * the catalog.
 */
final class PaimonCatalogKeys
{
    // They tune the library's caches and clients, or concern another engine
    private static final Set<String> IRRELEVANT = ImmutableSet.of(
            "allow-upper-case",
            "alter-table-cascade",
            "cache.deletion-vectors.max-num",
            "cache.expiration-interval",
            "cache.expire-after-access",
            "cache.expire-after-write",
            "cache.manifest-sidecar.max-memory",
            "cache.manifest.max-memory",
            "cache.manifest.small-file-memory",
            "cache.manifest.small-file-threshold",
            "cache.manifest.soft-values",
            "cache.partition.max-num",
            "cache.snapshot.max-num-per-table",
            "case-sensitive",
            "client-pool-cache.eviction-interval-ms",
            "client-pool-cache.keys",
            "client-pool-size",
            "default-database",
            "disable-create-table-in-default-db",
            "file-io.allow-cache",
            "format-table.enabled",
            "hive-conf-dir",
            "hive.skip-update-stats",
            "io-cache.enabled",
            "io-cache.policy",
            "io-cache.whitelist-path",
            "local-cache.block-size",
            "local-cache.dir",
            "local-cache.enabled",
            "local-cache.max-size",
            "local-cache.whitelist",
            "lock-key-max-length",
            "lock.type",
            "metastore.client.class",
            "property-version",
            "resolving-file-io.enabled",
            "sync-all-properties",
            "user-agent.extended",
            "user-agent.features",
            "user-agent.module");
    private static final Pattern SIZE_KEY = Pattern.compile("paimon\\..*-(size|memory)");
    private static final Pattern DURATION_KEY = Pattern.compile("paimon\\..*(timeout|retention)");

    private PaimonCatalogKeys() {}

    static void translate(Map<String, String> properties)
    {
        Optional.ofNullable(properties.remove("type")).filter(type -> !type.strip().equalsIgnoreCase("paimon")).ifPresent(type -> {
            throw StoreProperties.invalid("type", "it is '%s', and can only be 'paimon'".formatted(type));
        });
        properties.keySet().removeAll(IRRELEVANT);
        properties.replaceAll((key, value) -> StoreProperties.parse(key, () -> inTrinoSpelling(key, value)));
    }

    private static String inTrinoSpelling(String key, String value)
    {
        if (SIZE_KEY.matcher(key).matches()) {
            return OptionValues.parseBytes(value) + "B";
        }
        if (DURATION_KEY.matcher(key).matches()) {
            Quantities.checkRetention(value, Long.MAX_VALUE);
            return OptionValues.parseDuration(value).toMillis() + "ms";
        }
        return value;
    }
}
