package dev.trinopaimon.format.schema;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.options.ColumnSyntax;
import dev.trinopaimon.format.options.MergeOptions;
import dev.trinopaimon.format.options.OptionTable;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.VariantDataType;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Comparator.comparingInt;

/**
 * The places where options name columns: in keys such as {@code fields.a,b.sequence-group}, and in values.
 * The rows of {@link OptionTable} say which options do so, and in what syntax.
 */
public final class ColumnOptions
{
    private static final Pattern FILE_INDEX_COLUMNS = Pattern.compile("file-index\\.(.+)\\.columns");

    private final List<DataField> columns;
    // From a name as it is written, and the field that it means, to the name to write
    private final BiFunction<String, DataField, String> naming;

    private ColumnOptions(List<DataField> columns, BiFunction<String, DataField, String> naming)
    {
        this.columns = ImmutableList.copyOf(columns);
        this.naming = naming;
    }

    /**
     * Gives the names that a user typed the spelling of the schema. An unknown name is left for validation to report.
     */
    public static ColumnOptions spelledAsIn(List<DataField> columns)
    {
        return new ColumnOptions(columns, (_, field) -> field.name());
    }

    /**
     * @param renamed a column, or a field within one
     */
    public static Map<String, String> rename(Map<String, String> options, List<DataField> columns, DataField renamed, String newName)
    {
        ColumnOptions renaming = new ColumnOptions(columns, (written, field) -> field.equals(renamed) && written.strip().equals(field.name().strip()) ? newName : written);
        Map<String, String> result = new LinkedHashMap<>();
        options.forEach((key, value) -> result.put(renaming.rewriteKey(key), renaming.rewriteValue(key, value)));
        return result;
    }

    /**
     * The kind of index that a key such as {@code file-index.bitmap.columns} asks for.
     */
    public static Optional<String> fileIndexType(String key)
    {
        Matcher matcher = FILE_INDEX_COLUMNS.matcher(key);
        return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
    }

    public static List<String> columnsInKey(String key)
    {
        return OptionTable.columnsInKey(key).map(found -> requiredColumns(found.syntax(), found.names())).orElse(ImmutableList.of());
    }

    /**
     * Returns the names as written, with any spaces around them.
     */
    public static List<String> columnsInValue(String key, String value)
    {
        return syntaxOfValue(key).map(syntax -> requiredColumns(syntax, value)).orElse(ImmutableList.of());
    }

    /**
     * Leaves out the options that describe this column and affect no other.
     */
    public static Map<String, String> withoutOptionsOf(String column, Map<String, String> options)
    {
        return ImmutableMap.copyOf(Maps.filterKeys(options, key -> OptionTable.isOf(MergeOptions.SEQUENCE_GROUP, key) || !columnsInKey(key).equals(ImmutableList.of(column))));
    }

    public String rewriteKey(String key)
    {
        return OptionTable.columnsInKey(key).map(found -> found.before() + rewrite(found.syntax(), key, found.names()) + found.after()).orElse(key);
    }

    public String rewriteValue(String key, String value)
    {
        return syntaxOfValue(key).map(syntax -> rewrite(syntax, key, value)).orElse(value);
    }

    private String rewrite(ColumnSyntax syntax, String key, String text)
    {
        return syntax.mentionsIn(text).replaceAll(mention -> Matcher.quoteReplacement(switch (syntax) {
            case NAME, LIST, INDEXED_LIST, ASSIGNMENTS, EXPRESSION -> rewriteName(columns, mention.group());
            case NESTED_FIELDS -> rewriteName(fieldsWithin(columns, columnsInKey(key).getFirst()), mention.group());
            case PATHS -> rewritePath(columns, mention.group());
            case PLACEHOLDERS -> rewritePrefix(mention.group());
        }));
    }

    private String rewriteName(List<DataField> fields, String name)
    {
        return resolve(fields, name).map(field -> naming.apply(name, field)).orElse(name);
    }

    private String rewritePath(List<DataField> fields, String path)
    {
        int dot = path.indexOf('.');
        if (dot < 0 || resolve(fields, path).isPresent()) {
            return rewriteName(fields, path);
        }
        String step = path.substring(0, dot);
        // A step that is no field, such as Parquet's 'list' or 'element', stays on the same level
        return rewriteName(fields, step) + "." + rewritePath(resolve(fields, step).isPresent() ? fieldsWithin(fields, step) : fields, path.substring(dot + 1));
    }

    private String rewritePrefix(String text)
    {
        return columns.stream()
                .map(DataField::name)
                .filter(name -> text.regionMatches(true, 0, name, 0, name.length()))
                .max(comparingInt(String::length))
                .map(name -> rewriteName(columns, text.substring(0, name.length())) + text.substring(name.length()))
                .orElse(text);
    }

    private static Optional<DataField> resolve(List<DataField> fields, String name)
    {
        List<DataField> alike = fields.stream().filter(field -> field.name().strip().equalsIgnoreCase(name.strip())).collect(toImmutableList());
        return Stream.of(name, name.strip())
                .flatMap(exact -> alike.stream().filter(field -> alike.size() == 1 || field.name().equals(exact)))
                .findFirst();
    }

    private static List<DataField> fieldsWithin(List<DataField> fields, String name)
    {
        return resolve(fields, name).map(field -> fieldsWithin(field.type())).orElse(ImmutableList.of());
    }

    private static List<DataField> fieldsWithin(DataType type)
    {
        return switch (type) {
            case RowDataType row -> row.fields();
            case ArrayDataType array -> fieldsWithin(array.element());
            case MapDataType map -> fieldsWithin(map.value());
            case MultisetDataType _, ScalarType _, VariantDataType _, BlobDataType _, OpaqueType _ -> ImmutableList.of();
        };
    }

    private static Optional<ColumnSyntax> syntaxOfValue(String key)
    {
        return OptionTable.find(key).flatMap(option -> option.type().columnSyntax());
    }

    /**
     * The columns without which the option is invalid. Nested fields are checked by the function that uses them.
     */
    private static List<String> requiredColumns(ColumnSyntax syntax, String text)
    {
        Stream<String> mentions = syntax.mentionsIn(text).results().map(MatchResult::group);
        return switch (syntax) {
            case NAME, LIST, INDEXED_LIST -> mentions.collect(toImmutableList());
            case PATHS -> mentions.filter(path -> !path.contains(".")).collect(toImmutableList());
            case NESTED_FIELDS, PLACEHOLDERS, ASSIGNMENTS, EXPRESSION -> ImmutableList.of();
        };
    }
}
