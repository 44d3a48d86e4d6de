package dev.trinopaimon.format.storage;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.trino.filesystem.Location;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Locale.ENGLISH;
import static java.util.UUID.randomUUID;

/**
 * Reads and compares locations, in the spellings that catalog files and other engines use.
 */
public final class Locations
{
    private static final Pattern LOCAL = Pattern.compile("(?:file:(?://)?)?(/(?!/).*)", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    private static final Pattern REMOTE = Pattern.compile("(?!file:)([a-z][a-z0-9+.-]*):(?://([^/]*))?(/.*)?", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    // A secret key may hold slashes, so this looks beyond the authority
    private static final Pattern PASSWORD = Pattern.compile("[^/]*://[^/:@]*:(?!\\d+/).*@.*", Pattern.DOTALL);

    private Locations() {}

    public static boolean isLocation(String text)
    {
        return text.startsWith("/") || text.contains(":/");
    }

    /**
     * Reads {@code /data}, {@code file:/data}, {@code s3://bucket/lake/} and the like.
     *
     * @throws IllegalArgumentException whose message holds no secret
     */
    public static Location parseDirectory(String text)
    {
        checkArgument(!PASSWORD.matcher(text).matches(), "a location must not hold a password; give it in the store's own properties");
        Matcher local = LOCAL.matcher(text);
        if (local.matches()) {
            return Location.of("file://" + Path.of(local.group(1)).normalize());
        }
        Matcher remote = REMOTE.matcher(text);
        checkArgument(remote.matches() && isLocation(text), "'%s' is not an absolute path such as /data/lake, nor a location such as s3://bucket/lake", text);
        List<String> segments = segments(Strings.nullToEmpty(remote.group(3)));
        checkArgument(!segments.contains(".."), "'%s' must not contain '..'", text);
        return Location.of("%s://%s/%s".formatted(remote.group(1).toLowerCase(ENGLISH), Strings.nullToEmpty(remote.group(2)), String.join("/", segments)));
    }

    public static boolean isLocal(Location location)
    {
        return location.scheme().orElse("file").equals("file");
    }

    /**
     * The last part of a path, which may end in a slash.
     */
    public static String name(Location location)
    {
        return segments(location.path()).getLast();
    }

    /**
 * Whether a location is the directory or lies below it, going by their spelling alone.
 */
    public static boolean contains(Location directory, Location location)
    {
        List<String> prefix = segments(directory.path());
        List<String> path = segments(location.path());
        return store(directory).equals(store(location)) && !path.contains("..") && path.size() >= prefix.size() && path.subList(0, prefix.size()).equals(prefix);
    }

    /**
     * Names the bucket or cluster.
     */
    static String store(Location location)
    {
        String scheme = location.scheme().orElse("file");
        return "%s://%s@%s:%s".formatted(scheme.matches("s3[an]") ? "s3" : scheme, location.userInfo().orElse(""), location.host().orElse(""), location.port().orElse(0));
    }

    static Location temporarySibling(Location file)
    {
        return file.sibling(".%s.%s.tmp".formatted(file.fileName(), randomUUID()));
    }

    private static List<String> segments(String path)
    {
        return Splitter.on('/').omitEmptyStrings().splitToList(path);
    }
}
