package dev.trinopaimon.format.options;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Locale.ENGLISH;

/**
 * Which statistics of a column a manifest keeps.
 *
 * @param boundLength the code points or bytes to which the bounds of strings and binaries are cut; 0 for no bounds at all
 */
public record StatsMode(boolean countsNulls, int boundLength)
{
    public static final StatsMode NONE = new StatsMode(false, 0);
    public static final StatsMode COUNTS = new StatsMode(true, 0);
    public static final StatsMode FULL = truncate(Integer.MAX_VALUE);

    private static final Pattern TRUNCATE = Pattern.compile("truncate\\((\\d{1,9})\\)");

    public static StatsMode truncate(int length)
    {
        checkArgument(length > 0, "the length must be positive");
        return new StatsMode(true, length);
    }

    public static StatsMode parse(String value)
    {
        String name = value.toLowerCase(ENGLISH);
        return switch (name) {
            case "none" -> NONE;
            case "counts" -> COUNTS;
            case "full" -> FULL;
            default -> {
                Matcher matcher = TRUNCATE.matcher(name);
                checkArgument(matcher.matches(), "expected none, counts, truncate(n) or full");
                yield truncate(Integer.parseInt(matcher.group(1)));
            }
        };
    }

    public boolean hasBounds()
    {
        return boundLength > 0;
    }
}
