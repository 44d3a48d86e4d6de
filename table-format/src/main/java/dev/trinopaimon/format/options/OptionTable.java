package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.options.KeyPattern.ColumnsInKey;
import dev.trinopaimon.format.options.TableOption.Trait;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Comparator.comparing;
import static java.util.Locale.ENGLISH;

/**
 * Every table option of Paimon 2.1, each with its type and its {@link Treatment}. A row is a constant of one of the
 * {@link #SECTIONS}, or an element of a list there. SQL's table properties, their validation, the refusals and the
 * reference in {@code docs/reference/table-properties.md} all come from these rows.
 * <p>
 * To implement an option, move its row from {@link IrrelevantOptions} or {@link RefusedOptions} to a constant.
 * A key that is in no row is not Paimon's. It is stored as given, and means nothing to any engine.
 */
public final class OptionTable
{
    private static final List<Class<?>> SECTIONS = ImmutableList.of(
            CoreOptions.class,
            ScanOptions.class,
            FileOptions.class,
            ColumnFileOptions.class,
            ExternalPathOptions.class,
            IcebergOptions.class,
            MergeOptions.class,
            WriteOptions.class,
            CommitOptions.class,
            CompactionOptions.class,
            ExpiryOptions.class,
            DoneOptions.class,
            RefusedOptions.class,
            IrrelevantOptions.class,
            FormatOptions.class,
            EngineOptions.class);

    public static final List<TableOption<?>> ALL = SECTIONS.stream()
            .flatMap(section -> Stream.of(section.getFields()))
            .flatMap(OptionTable::rowsOf)
            .sorted(comparing(TableOption::key))
            .collect(toImmutableList());

    private static final List<TableOption<?>> FIXED = ALL.stream().filter(option -> !KeyPattern.isFamily(option.key())).collect(toImmutableList());

    private static final Map<String, TableOption<?>> BY_KEY = indexByKey();

    // The most specific come first, so that 'fields.<column>.*' takes only what is left
    private static final List<Family> FAMILIES = ALL.stream()
            .filter(option -> KeyPattern.isFamily(option.key()))
            .sorted(comparing((TableOption<?> option) -> option.key().endsWith("*")).thenComparingInt(option -> -option.key().length()))
            .map(option -> new Family(new KeyPattern(option.key()), option))
            .collect(toImmutableList());

    /**
     * The options that have a table property. Of these, users are shown the applied ones.
     */
    public static final Map<String, TableOption<?>> BY_PROPERTY = FIXED.stream()
            .filter(option -> !option.is(Trait.NOT_AN_OPTION))
            .collect(toImmutableMap(option -> propertyName(option.key()), Function.identity(), (first, _) -> first));

    private record Family(KeyPattern keys, TableOption<?> option) {}

    private OptionTable() {}

    /**
     * Finds the row of a key, of an old spelling, or of a member of a family.
     */
    public static Optional<TableOption<?>> find(String key)
    {
        return Optional.<TableOption<?>>ofNullable(BY_KEY.get(key)).or(() -> findFamily(key).map(Family::option));
    }

    public static boolean isOf(TableOption<?> option, String key)
    {
        return find(key).filter(found -> found.key().equals(option.key())).isPresent();
    }

    /**
     * The present and old spellings of the option that has this fixed key.
     */
    public static List<String> spellings(String key)
    {
        return Optional.ofNullable(BY_KEY.get(key)).stream()
                .flatMap(option -> Stream.concat(Stream.of(option.key()), option.fallbackKeys().stream()).filter(spelling -> isOf(option, spelling)))
                .collect(toImmutableList());
    }

    /**
     * Gives a value that a user typed in a spelling that Paimon parses.
     */
    public static String spellValue(String key, String value)
    {
        return find(key).map(option -> option.type().spell(value)).orElse(value);
    }

    public static Optional<ColumnsInKey> columnsInKey(String key)
    {
        return BY_KEY.containsKey(key) ? Optional.empty() : findFamily(key).flatMap(family -> family.keys().columnsIn(key));
    }

    /**
     * Whether {@code SHOW CREATE TABLE} prints this key as a property of its own.
     */
    public static boolean hasVisibleProperty(String key)
    {
        return Optional.ofNullable(BY_KEY.get(key)).filter(option -> option.isApplied() && option.key().equals(key)).isPresent();
    }

    /**
     * The name of an option in SQL.
     */
    public static String propertyName(String key)
    {
        return key.replace('.', '_').replace('-', '_').toLowerCase(ENGLISH);
    }

    /**
     * Names an option for a message, both as SQL and as Paimon spell it.
     */
    public static String describe(String key)
    {
        if (!Optional.ofNullable(BY_PROPERTY.get(propertyName(key))).map(TableOption::key).equals(Optional.of(key))) {
            return "option '%s'".formatted(key);
        }
        return "property '%s'".formatted(propertyName(key)) + (key.equals(propertyName(key)) ? "" : " (%s)".formatted(key));
    }

    private static Optional<Family> findFamily(String key)
    {
        return FAMILIES.stream().filter(family -> family.keys().matches(key)).findFirst();
    }

    private static Map<String, TableOption<?>> indexByKey()
    {
        Map<String, TableOption<?>> options = new HashMap<>();
        FIXED.forEach(option -> options.putIfAbsent(option.key(), option));
        // Paimon lets a few options fall back to another that is still in use
        FIXED.forEach(option -> option.fallbackKeys().forEach(key -> options.putIfAbsent(key, option)));
        return ImmutableMap.copyOf(options);
    }

    private static Stream<TableOption<?>> rowsOf(Field constant)
    {
        try {
            return switch (constant.get(null)) {
                case TableOption<?> option -> Stream.of(option);
                case List<?> rows -> rows.stream().map(row -> (TableOption<?>) row);
                default -> Stream.empty();
            };
        }
        catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
