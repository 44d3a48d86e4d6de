package dev.trinopaimon.plugin.storage;

import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.cache.CacheKeyProvider;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Lets Trino's file system cache keep only the files of buckets, which are written once under a random name. Hints, snapshots,
 * schemas and tags can change under their names, and manifests have a cache of their own.
 */
final class ImmutableFileKeys
        implements CacheKeyProvider
{
    private static final Pattern IMMUTABLE = Pattern.compile("(?:.*/)?bucket-(?:\\d+|postpone)/[^/]*\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}[^/]*", Pattern.DOTALL);

    @Override
    public Optional<String> getCacheKey(TrinoInputFile file)
    {
        return Optional.of(file.location()).filter(location -> IMMUTABLE.matcher(location.path()).matches()).map(Location::toString);
    }
}
