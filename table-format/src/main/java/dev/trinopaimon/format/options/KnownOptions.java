package dev.trinopaimon.format.options;

import com.google.common.collect.Maps;

import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Comparator.comparing;

/**
 * Every option with a fixed key that the connector acts on.
 */
public final class KnownOptions
{
    public static final List<TableOption<?>> ALL = Stream.of(CoreOptions.class, ScanOptions.class, FileOptions.class, MergeOptions.class, WriteOptions.class, CommitOptions.class, CompactionOptions.class, ExpiryOptions.class)
            .flatMap(group -> Stream.of(group.getFields()))
            .filter(field -> field.getType() == TableOption.class)
            .map(KnownOptions::read)
            .sorted(comparing(TableOption::key))
            .collect(toImmutableList());

    private static final Map<String, TableOption<?>> BY_KEY = Maps.uniqueIndex(ALL, TableOption::key);

    private KnownOptions() {}

    public static Optional<TableOption<?>> find(String key)
    {
        return Optional.ofNullable(BY_KEY.get(key));
    }

    /**
     * The name of an option in SQL.
     */
    public static String propertyName(String key)
    {
        return key.replace('.', '_').replace('-', '_');
    }

    /**
     * Names an option for a message, both as SQL and as Paimon spell it.
     */
    public static String describe(String key)
    {
        if (!BY_KEY.containsKey(key)) {
            return "option '%s'".formatted(key);
        }
        return "property '%s'".formatted(propertyName(key)) + (key.equals(propertyName(key)) ? "" : " (%s)".formatted(key));
    }

    private static TableOption<?> read(Field constant)
    {
        try {
            return (TableOption<?>) constant.get(null);
        }
        catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
