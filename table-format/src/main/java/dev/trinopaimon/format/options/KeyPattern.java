package dev.trinopaimon.format.options;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The keys of a family of options. In the family's own key, {@code <column>} stands for one or more columns,
 * {@code <path>} for a column or a field within it, and {@code *} for any text.
 */
public final class KeyPattern
{
    static final String COLUMN = "<column>";
    private static final String PATH = "<path>";
    private static final String NAMES = "names";

    private final Pattern pattern;
    private final Optional<ColumnSyntax> syntax;

    /**
     * A key, cut around the part that names columns.
     */
    public record ColumnsInKey(String before, String names, String after, ColumnSyntax syntax) {}

    KeyPattern(String key)
    {
        String regex = Pattern.quote(key)
                .replace("*", "\\E.+?\\Q")
                .replace(COLUMN, "\\E(?<%s>[^.]+)\\Q".formatted(NAMES))
                .replace(PATH, "\\E(?<%s>.+)\\Q".formatted(NAMES));
        this.pattern = Pattern.compile(regex, Pattern.DOTALL);
        if (key.contains(COLUMN)) {
            this.syntax = Optional.of(key.startsWith("file-index.") ? ColumnSyntax.INDEXED_LIST : ColumnSyntax.LIST);
        }
        else {
            this.syntax = key.contains(PATH) ? Optional.of(ColumnSyntax.PATHS) : Optional.empty();
        }
    }

    public static boolean isFamily(String key)
    {
        return key.contains("*") || key.contains("<");
    }

    boolean matches(String key)
    {
        return pattern.matcher(key).matches();
    }

    Optional<ColumnsInKey> columnsIn(String key)
    {
        Matcher matcher = pattern.matcher(key);
        return syntax.filter(_ -> matcher.matches())
                .map(found -> new ColumnsInKey(key.substring(0, matcher.start(NAMES)), matcher.group(NAMES), key.substring(matcher.end(NAMES)), found));
    }
}
