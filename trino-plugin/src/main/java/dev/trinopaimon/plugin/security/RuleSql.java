package dev.trinopaimon.plugin.security;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.plugin.type.SqlLiterals;
import dev.trinopaimon.plugin.type.SqlTypes;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Map;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.Iterables.getOnlyElement;
import static io.airlift.slice.Slices.utf8Slice;
import static java.util.stream.Collectors.joining;

/**
 * Translates Paimon's predicates and transforms into SQL. It knows only those that mean the same in both, and throws {@link
 * IllegalArgumentException} for any other.
 */
record RuleSql(TableSchema schema)
{
    private static final Map<String, String> OPERATORS = ImmutableMap.of("EQUAL", "=", "NOT_EQUAL", "<>", "LESS_THAN", "<", "LESS_OR_EQUAL", "<=", "GREATER_THAN", ">", "GREATER_OR_EQUAL", ">=");
    private static final String NOT = "NOT_";

    private record Value(String sql, ScalarType type) {}

    String filter(String json)
    {
        return predicate(Json.parse(json));
    }

    String mask(DataField column, String json)
    {
        JsonNode transform = Json.parse(json);
        Type type = SqlTypes.toSql(column.type());
        if (Json.required(transform, "name").asText().equals("NULL")) {
            return "CAST(NULL AS %s)".formatted(type.getDisplayName());
        }
        Value value = value(transform);
        checkArgument(column.type() instanceof ScalarType scalar && scalar.kind() == value.type().kind(), "the mask of column '%s' has another type", column.name());
        return "CAST(%s AS %s)".formatted(value.sql(), type.getDisplayName());
    }

    private String predicate(JsonNode predicate)
    {
        String kind = Json.required(predicate, "kind").asText();
        String function = Json.required(predicate, "function").asText();
        if (kind.equals("COMPOUND") && (function.equals("AND") || function.equals("OR"))) {
            return Json.requiredArray(predicate, "children").valueStream().map(this::predicate).collect(joining(" " + function + " ", "(", ")"));
        }
        checkArgument(kind.equals("LEAF"), "it has a predicate of kind %s", kind);
        if (function.equals("TRUE") || function.equals("FALSE")) {
            return function;
        }
        Value value = value(Json.required(predicate, "transform"));
        return "(" + condition(function, value.sql(), predicate.path("literals").valueStream().map(literal -> literal(value.type(), literal)).toList()) + ")";
    }

    private static String condition(String function, String value, List<String> literals)
    {
        if (OPERATORS.containsKey(function)) {
            return "%s %s %s".formatted(value, OPERATORS.get(function), getOnlyElement(literals));
        }
        if (function.startsWith(NOT)) {
            // Paimon passes no row if a literal is null
            return literals.contains("NULL") ? "FALSE" : "%s IS NOT NULL AND NOT (%s)".formatted(value, condition(function.substring(NOT.length()), value, literals));
        }
        return switch (function) {
            case "IS_NULL" -> value + " IS NULL";
            case "IS_NOT_NULL" -> value + " IS NOT NULL";
            case "IN" -> literals.isEmpty() ? "FALSE" : "%s IN (%s)".formatted(value, String.join(", ", literals));
            case "BETWEEN" -> "%s BETWEEN %s".formatted(value, String.join(" AND ", literals));
            case "STARTS_WITH" -> "starts_with(%s, %s)".formatted(value, getOnlyElement(literals));
            case "ENDS_WITH" -> "starts_with(reverse(%s), reverse(CAST(%s AS varchar)))".formatted(value, getOnlyElement(literals));
            case "CONTAINS" -> "strpos(%s, %s) > 0".formatted(value, getOnlyElement(literals));
            case "LIKE" -> "%s LIKE %s ESCAPE '\\'".formatted(value, getOnlyElement(literals));
            default -> throw new IllegalArgumentException("it has the function " + function);
        };
    }

    private Value value(JsonNode transform)
    {
        String name = Json.required(transform, "name").asText();
        return switch (name) {
            case "FIELD_REF" -> column(Json.required(transform, "fieldRef"));
            case "CONCAT" -> new Value("concat('', %s)".formatted(texts(transform)), ScalarType.STRING);
            case "CONCAT_WS", "UPPER", "LOWER" -> new Value("%s(%s)".formatted(name, texts(transform)), ScalarType.STRING);
            case "SUBSTRING" -> {
                List<JsonNode> inputs = Json.requiredArray(transform, "inputs").valueStream().toList();
                checkArgument(inputs.size() > 1 && inputs.stream().skip(1).allMatch(number -> number.isInt() && number.intValue() > 0), "it has a SUBSTRING whose positions are not positive numbers");
                yield new Value("substr(%s, %s)".formatted(text(inputs.getFirst()), inputs.stream().skip(1).map(JsonNode::asText).collect(joining(", "))), ScalarType.STRING);
            }
            default -> throw new IllegalArgumentException("it has the transform " + name);
        };
    }

    private String texts(JsonNode transform)
    {
        return Json.requiredArray(transform, "inputs").valueStream().map(this::text).collect(joining(", "));
    }

    private String text(JsonNode input)
    {
        return input.isObject() ? column(input).sql() : "CAST(%s AS varchar)".formatted(literal(ScalarType.STRING, input));
    }

    /**
     * By name, since the position is that of some earlier schema.
     */
    private Value column(JsonNode reference)
    {
        DataField field = field(Json.required(reference, "name").asText());
        // The files keep the trailing spaces of a CHAR, which SQL does not show
        checkArgument(field.type() instanceof ScalarType type && type.kind() != ScalarKind.CHAR, "it uses column '%s' of type %s", field.name(), field.type());
        return new Value(SqlLiterals.identifier(CatalogNames.lowerCase(field.name())), (ScalarType) field.type());
    }

    DataField field(String name)
    {
        return schema.fields().stream().filter(field -> field.name().equals(name)).findFirst().orElseThrow(() -> new IllegalArgumentException("it names the unknown column '%s'".formatted(name)));
    }

    private static String literal(ScalarType type, JsonNode literal)
    {
        if (literal.isNull()) {
            return "NULL";
        }
        checkArgument(literal.isValueNode(), "it has a literal that is no single value");
        String text = literal.asText();
        return switch (type.kind()) {
            case VARCHAR -> quote(text);
            case TINYINT, SMALLINT, INT, BIGINT -> "BIGINT " + quote(text);
            case FLOAT -> "REAL " + quote(text);
            case BOOLEAN, DOUBLE, DECIMAL, DATE, TIME -> type.kind() + " " + quote(text);
            case TIMESTAMP, TIMESTAMP_LTZ -> "TIMESTAMP " + quote(text.replace('T', ' ').replace("Z", " UTC"));
            case CHAR, BINARY, VARBINARY -> throw new IllegalArgumentException("it has a literal of type " + type);
        };
    }

    private static String quote(String text)
    {
        return SqlLiterals.of(ScalarType.STRING, utf8Slice(text));
    }
}
