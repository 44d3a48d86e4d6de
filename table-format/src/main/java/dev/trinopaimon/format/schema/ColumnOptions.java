package dev.trinopaimon.format.schema;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.stream.Collectors.joining;

/**
 * The places where options name columns: in keys such as {@code fields.a,b.sequence-group}, and in values.
 */
public final class ColumnOptions
{
    private static final String SEQUENCE_GROUP_SUFFIX = ".sequence-group";
    private static final Pattern COLUMNS_IN_KEY = Pattern.compile("(fields\\.|file-index\\.[^.]+\\.)([^.]+)(\\..+)", Pattern.DOTALL);
    private static final Pattern FILE_INDEX_COLUMNS = Pattern.compile("file-index\\.(.+)\\.columns");
    private static final Set<String> COLUMN_LISTS = ImmutableSet.of(
            "bucket-key",
            "changelog-producer.row-deduplicate-ignore-fields",
            "clustering.columns",
            "manifest-sort.partition-field",
            "orc.bloom.filter.columns",
            "partial-update.remove-record-on-sequence-group",
            "record-level.time-field",
            "rowkind.field",
            "sequence.field",
            "sink.clustering.by-columns");

    private ColumnOptions() {}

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
        Matcher matcher = COLUMNS_IN_KEY.matcher(key);
        return matcher.matches() ? split(key, matcher.group(2)) : ImmutableList.of();
    }

    /**
     * Returns the names as written, with any spaces around them.
     */
    public static List<String> columnsInValue(String key, String value)
    {
        return listsColumns(key) && !value.isEmpty() ? split(key, value) : ImmutableList.of();
    }

    /**
     * @param renaming is given each name as written, with any spaces around it
     */
    public static <V> Map<String, V> renameInKeys(Map<String, V> options, UnaryOperator<String> renaming)
    {
        Map<String, V> renamed = new LinkedHashMap<>();
        options.forEach((key, value) -> {
            Matcher matcher = COLUMNS_IN_KEY.matcher(key);
            renamed.put(matcher.matches() ? matcher.group(1) + renameInList(key, matcher.group(2), renaming) + matcher.group(3) : key, value);
        });
        return renamed;
    }

    public static String renameInValue(String key, String value, UnaryOperator<String> renaming)
    {
        return listsColumns(key) ? renameInList(key, value, renaming) : value;
    }

    public static Map<String, String> rename(Map<String, String> options, UnaryOperator<String> renaming)
    {
        return renameInKeys(Maps.transformEntries(options, (key, value) -> renameInValue(key, value, renaming)), renaming);
    }

    /**
     * Leaves out the options that describe this column and affect no other.
     */
    public static Map<String, String> withoutOptionsOf(String column, Map<String, String> options)
    {
        return ImmutableMap.copyOf(Maps.filterKeys(options, key -> key.endsWith(SEQUENCE_GROUP_SUFFIX) || !columnsInKey(key).equals(ImmutableList.of(column))));
    }

    private static boolean listsColumns(String key)
    {
        return COLUMN_LISTS.contains(key) || fileIndexType(key).isPresent() || (key.startsWith("fields.") && key.endsWith(SEQUENCE_GROUP_SUFFIX));
    }

    private static List<String> split(String key, String list)
    {
        return Splitter.on(',').splitToStream(list).map(entry -> entry.substring(0, nameLength(key, entry))).collect(toImmutableList());
    }

    private static String renameInList(String key, String list, UnaryOperator<String> renaming)
    {
        return Splitter.on(',').splitToStream(list)
                .map(entry -> renaming.apply(entry.substring(0, nameLength(key, entry))) + entry.substring(nameLength(key, entry)))
                .collect(joining(","));
    }

    // A file index can cover one entry of a map, written as column[key]
    private static int nameLength(String key, String entry)
    {
        return key.startsWith("file-index.") && entry.contains("[") ? entry.indexOf('[') : entry.length();
    }
}
