package dev.trinopaimon.format.testing;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;

/**
 * Seeded JSON texts for variants. They share a few keys, so that one shredding schema fits some of their values and not others.
 */
public record RandomDocuments(Random random)
{
    private static final String SHREDDED_TYPE =
            """
            {"type": "ROW", "fields": [
                {"name": "a", "type": "INT"},
                {"name": "A", "type": "STRING"},
                {"name": "größe", "type": "DECIMAL(10, 2)"},
                {"name": "list", "type": {"type": "ARRAY", "element": {"type": "ROW", "fields": [{"name": "a", "type": "BOOLEAN"}]}}},
                {"name": "inner", "type": {"type": "ROW", "fields": [{"name": "a", "type": "BIGINT"}, {"name": "list", "type": {"type": "ARRAY", "element": "DOUBLE"}}]}}]}
            """;

    private static final List<String> KEYS = ImmutableList.of("a", "A", "größe", "list", "inner", "other");
    private static final List<String> SCALARS = ImmutableList.of("1", "-70000", "12345678901", "1.5", "12.34", "true", "false", "null", "\"x\"", "\"" + "long ".repeat(20) + "\"");

    /**
     * The value of option {@code variant.shreddingSchema}.
     */
    public static String shreddingSchema(List<String> columns)
    {
        return columns.stream()
                .map(column -> "{\"name\": %s, \"type\": %s}".formatted(TextNode.valueOf(column), SHREDDED_TYPE))
                .collect(joining(",", "{\"type\": \"ROW\", \"fields\": [", "]}"));
    }

    public String next()
    {
        return random.nextInt(3) == 0 ? value(3) : object(3);
    }

    private String value(int depth)
    {
        return switch (depth == 0 ? 0 : random.nextInt(4)) {
            case 2 -> object(depth);
            case 3 -> Stream.generate(() -> value(depth - 1)).limit(random.nextInt(4)).collect(joining(",", "[", "]"));
            default -> SCALARS.get(random.nextInt(SCALARS.size()));
        };
    }

    private String object(int depth)
    {
        return KEYS.stream().filter(_ -> random.nextBoolean()).map(key -> "\"%s\":%s".formatted(key, value(depth - 1))).collect(joining(",", "{", "}"));
    }
}
