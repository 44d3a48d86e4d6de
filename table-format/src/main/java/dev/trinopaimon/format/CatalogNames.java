package dev.trinopaimon.format;

import com.google.common.base.CharMatcher;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.AMBIGUOUS_NAME;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

/**
 * Compares the names that SQL gives in lower case with stored ones, and checks new names.
 */
public final class CatalogNames
{
    private static final String SYSTEM_DATABASE = "sys";
    // Paimon parses each name as a path, in which a colon ends a scheme
    private static final CharMatcher PATH_SYNTAX = CharMatcher.anyOf("/\\:").or(CharMatcher.javaIsoControl());
    private static final int MAX_TABLE_NAME_BYTES = 255;
    private static final int MAX_DATABASE_NAME_BYTES = MAX_TABLE_NAME_BYTES - ".db".length();

    // Leaves room for what the name of a temporary file adds
    private static final int MAX_VIEW_NAME_BYTES = 200;

    private CatalogNames() {}

    public static String lowerCase(String name)
    {
        return name.toLowerCase(ENGLISH);
    }

    /**
     * Finds the candidate with the name in any letter case, and fails if there are several.
     *
     * @param kind what is named, such as "Column"
     */
    public static <T> Optional<T> findOnly(String kind, String name, List<T> candidates, Function<T, String> nameOf)
    {
        List<T> matches = candidates.stream().filter(candidate -> lowerCase(nameOf.apply(candidate)).equals(lowerCase(name))).collect(toImmutableList());
        if (matches.size() > 1) {
            String names = matches.stream().map(nameOf).collect(joining("' and '", "'", "'"));
            throw new TrinoException(AMBIGUOUS_NAME, "%s name '%s' is ambiguous: %s differ only in case".formatted(kind, name, names));
        }
        return matches.stream().findFirst();
    }

    /**
     * Whether a name means only itself wherever it is sent.
     */
    public static boolean isPlain(String name)
    {
        return name.matches("[\\p{L}\\p{N}_-]+");
    }

    public static void checkNewDatabase(String name)
    {
        checkDirectoryName("Schema", name, MAX_DATABASE_NAME_BYTES);
        check("Schema", name, !name.equals(SYSTEM_DATABASE), "Paimon reserves it for its system tables");
    }

    public static void checkNewTable(String name)
    {
        checkDirectoryName("Table", name, MAX_TABLE_NAME_BYTES);
        check("Table", name, name.indexOf('$') < 0, "'$' marks system tables and branches");
    }

    public static void checkNewView(String name)
    {
        checkDirectoryName("View", name, MAX_VIEW_NAME_BYTES);
        check("View", name, name.indexOf('$') < 0, "'$' marks system tables and branches");
    }

    private static void checkDirectoryName(String kind, String name, int maxBytes)
    {
        check(kind, name, PATH_SYNTAX.matchesNoneOf(name), "it must not contain '/', '\\', ':' or control characters");
        check(kind, name, !name.isBlank() && !name.equals(".") && !name.equals(".."), "it cannot name a directory");
        check(kind, name, name.getBytes(UTF_8).length <= maxBytes, "it is longer than %s bytes".formatted(maxBytes));
    }

    private static void check(String kind, String name, boolean valid, String reason)
    {
        if (!valid) {
            throw new TrinoException(INVALID_ARGUMENTS, "%s name '%s' is not allowed: %s".formatted(kind, name, reason));
        }
    }
}
