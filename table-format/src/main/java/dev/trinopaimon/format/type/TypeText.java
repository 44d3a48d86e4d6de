package dev.trinopaimon.format.type;

import com.google.common.base.CharMatcher;
import dev.trinopaimon.format.Limits;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Locale.ENGLISH;

/**
 * Paimon's spelling of types.
 */
final class TypeText
{
    private static final Pattern TYPE = Pattern.compile("([A-Z_]+(?: PRECISION)?) ?(?:\\( ?(\\d{1,10}) ?(?:, ?(\\d{1,9}) ?)?\\))? ?(WITHOUT TIME ZONE|WITH LOCAL TIME ZONE)?");
    private static final Pattern NULLABILITY = Pattern.compile(" (NOT )?NULL$");

    // Each level of the suffix form, as in INT NOT NULL ARRAY NOT NULL, takes a few words
    private static final int MAX_WORDS = 4 * Limits.MAX_TYPE_NESTING;

    private TypeText() {}

    static String withNullability(String name, boolean nullable)
    {
        return nullable ? name : name + " NOT NULL";
    }

    static boolean isNullable(String text)
    {
        return !normalize(text).endsWith(" NOT NULL");
    }

    static String withoutNullability(String text)
    {
        return NULLABILITY.matcher(normalize(text)).replaceFirst("");
    }

    /**
     * Returns empty for a type name that is not known.
     */
    static Optional<DataType> parse(String text)
    {
        String name = withoutNullability(text);
        checkArgument(CharMatcher.is(' ').countIn(name) < MAX_WORDS, "a type is nested deeper than the limit of %s", Limits.MAX_TYPE_NESTING);
        boolean nullable = isNullable(text);
        if (name.endsWith(" ARRAY")) {
            return parse(name.substring(0, name.lastIndexOf(' '))).map(element -> new ArrayDataType(element, nullable));
        }
        if (name.endsWith(" MULTISET")) {
            return parse(name.substring(0, name.lastIndexOf(' '))).map(element -> new MultisetDataType(element, nullable));
        }
        Matcher matcher = TYPE.matcher(name);
        if (!matcher.matches()) {
            return Optional.empty();
        }
        return parseScalar(matcher).map(type -> type.withNullable(nullable));
    }

    private static Optional<ScalarType> parseScalar(Matcher matcher)
    {
        String keyword = matcher.group(1);
        Optional<Integer> precision = Optional.ofNullable(matcher.group(2)).map(Integer::parseInt);
        int scale = Optional.ofNullable(matcher.group(3)).map(Integer::parseInt).orElse(0);
        boolean zoned = keyword.equals("TIMESTAMP_LTZ") || "WITH LOCAL TIME ZONE".equals(matcher.group(4));
        return switch (keyword) {
            case "BOOLEAN", "TINYINT", "SMALLINT", "INT", "BIGINT", "FLOAT", "DOUBLE", "DATE" -> Optional.of(ScalarType.of(ScalarKind.valueOf(keyword)));
            case "INTEGER" -> Optional.of(ScalarType.of(ScalarKind.INT));
            case "DOUBLE PRECISION" -> Optional.of(ScalarType.of(ScalarKind.DOUBLE));
            case "STRING" -> Optional.of(ScalarType.STRING);
            case "BYTES" -> Optional.of(ScalarType.BYTES);
            case "CHAR", "VARCHAR", "BINARY", "VARBINARY" -> Optional.of(ScalarType.of(ScalarKind.valueOf(keyword), precision.orElse(1)));
            case "DECIMAL", "DEC", "NUMERIC" -> Optional.of(ScalarType.decimal(precision.orElse(10), scale));
            case "TIME" -> Optional.of(ScalarType.of(ScalarKind.TIME, precision.orElse(0)));
            case "TIMESTAMP", "TIMESTAMP_LTZ" -> Optional.of(ScalarType.of(zoned ? ScalarKind.TIMESTAMP_LTZ : ScalarKind.TIMESTAMP, precision.orElse(6)));
            default -> Optional.empty();
        };
    }

    private static String normalize(String text)
    {
        return CharMatcher.whitespace().trimAndCollapseFrom(text, ' ').toUpperCase(ENGLISH);
    }
}
