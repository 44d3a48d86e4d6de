package dev.trinopaimon.plugin;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.reflect.ClassPath;
import dev.trinopaimon.format.options.KnownOptions;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.options.StatsMode;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.plugin.ddl.TableProperties;
import io.airlift.configuration.Config;
import io.trino.spi.session.PropertyMetadata;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Keeps the reference in docs/ complete. Run it with {@code -Ddocs.update=true} to regenerate the table of options.
 */
final class TestSqlReference
{
    private static final String MARKER = "<!-- Generated: run TestSqlReference with -Ddocs.update=true -->\n";
    private static final Path DOCS = Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
            .map(directory -> directory.resolve("docs"))
            .filter(directory -> Files.exists(directory.resolve("sql.md")))
            .findFirst()
            .orElseThrow();
    private static final Path README = DOCS.resolveSibling("README.md");
    private static final Path TABLE_PROPERTIES = DOCS.resolve("table-properties.md");
    private static final Pattern LINK = Pattern.compile("]\\(([^):#]*)(?:#([^)]+))?\\)");

    @BeforeAll
    static void updateIfAsked()
            throws IOException
    {
        if (Boolean.getBoolean("docs.update")) {
            String text = Files.readString(TABLE_PROPERTIES);
            Files.writeString(TABLE_PROPERTIES, text.substring(0, text.indexOf(MARKER)) + optionTable());
        }
    }

    @Test
    void testOptionTableIsCurrent()
            throws IOException
    {
        String text = Files.readString(TABLE_PROPERTIES);
        assertThat(text.substring(text.indexOf(MARKER))).as("run this test with -Ddocs.update=true").isEqualTo(optionTable());
    }

    @Test
    void testTableAndSessionProperties()
            throws IOException
    {
        assertThat(rowNames(Files.readAllLines(TABLE_PROPERTIES).stream())).containsExactlyInAnyOrderElementsOf(TableProperties.ALL.stream().filter(property -> !property.isHidden()).map(PropertyMetadata::getName).toList());
        assertThat(documented("Session properties")).containsExactlyInAnyOrderElementsOf(Lists.transform(PaimonSessionProperties.ALL, PropertyMetadata::getName));
    }

    @Test
    void testCatalogProperties()
            throws IOException
    {
        List<String> keys = ClassPath.from(getClass().getClassLoader()).getTopLevelClassesRecursive("dev.trinopaimon").stream()
                .filter(type -> type.getPackageName().startsWith(getClass().getPackageName()) || type.getSimpleName().endsWith("Config"))
                .flatMap(type -> Stream.of(type.load().getMethods()))
                .filter(method -> method.isAnnotationPresent(Config.class))
                .map(method -> method.getAnnotation(Config.class).value())
                .toList();
        assertThat(documented("Catalog properties")).isNotEmpty().isSubsetOf(keys);
        // The properties of one kind of store or catalog stand on its own page
        List<String> rows = new ArrayList<>();
        for (Path page : pages()) {
            if (page.getFileName().toString().matches("(configuration|catalogs|storage)\\.md")) {
                rows.addAll(rowNames(Files.readAllLines(page).stream()));
            }
        }
        assertThat(rows).containsAll(keys);
    }

    @Test
    void testLinks()
            throws IOException
    {
        for (Path page : Iterables.concat(pages(), List.of(README))) {
            for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("link in %s", page).exists();
                if (link.group(2) != null) {
                    assertThat(anchors(target)).as("link in %s", page).contains(link.group(2));
                }
            }
        }
        for (Path page : pages()) {
            assertThat(Files.readString(README)).containsOnlyOnce("](docs/%s) |".formatted(page.getFileName()));
        }
    }

    private static List<Path> pages()
            throws IOException
    {
        try (Stream<Path> files = Files.list(DOCS)) {
            return files.filter(file -> file.toString().endsWith(".md")).toList();
        }
    }

    private static List<String> anchors(Path page)
            throws IOException
    {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.toLowerCase(ENGLISH).replaceAll("[^\\w -]", "").trim().replace(' ', '-'))
                .toList();
    }

    private static List<String> documented(String heading)
            throws IOException
    {
        return rowNames(Files.readAllLines(DOCS.resolve("configuration.md")).stream()
                .dropWhile(line -> !line.equals("## " + heading))
                .skip(1)
                .takeWhile(line -> !line.startsWith("## ")));
    }

    /**
     * The names in the first column of tables.
     */
    private static List<String> rowNames(Stream<String> lines)
    {
        return lines.filter(line -> line.startsWith("| `"))
                .flatMap(line -> Pattern.compile("`([^`]+)`").matcher(line.substring(0, line.indexOf('|', 1))).results())
                .map(name -> name.group(1))
                .toList();
    }

    private static String optionTable()
    {
        return KnownOptions.ALL.stream()
                .map(option -> "| `%s` | `%s` | %s | %s. |\n".formatted(KnownOptions.propertyName(option.key()), option.key(), defaultText(option), option.description().replace("|", "\\|").replace("<", "&lt;")))
                .collect(joining("", MARKER + "\n| Property | Paimon option | Default | Meaning |\n|---|---|---|---|\n", ""));
    }

    private static String defaultText(TableOption<?> option)
    {
        return option.defaultValue()
                .map(value -> switch (value) {
                    case Enum<?> constant -> OptionValues.spelling(constant);
                    case Duration duration -> inLargestUnit(duration.toMillis(), ImmutableMap.of("d", 86_400_000L, "h", 3_600_000L, "min", 60_000L, "s", 1000L, "ms", 1L));
                    case Long bytes when isSize(option) -> inLargestUnit(bytes, ImmutableMap.of("gb", 1L << 30, "mb", 1L << 20, "kb", 1L << 10, "b", 1L));
                    case StatsMode mode -> "truncate(%s)".formatted(mode.boundLength());
                    case Collection<?> items -> Joiner.on(',').join(items);
                    case Map<?, ?> entries -> Joiner.on(',').withKeyValueSeparator(':').join(entries);
                    default -> value.toString();
                })
                .filter(text -> !text.isEmpty())
                .map(text -> {
                    assertThat((Object) option.parser().apply(text)).as(option.key()).isEqualTo(option.defaultValue().orElseThrow());
                    return "`" + text + "`";
                })
                .orElse("");
    }

    private static boolean isSize(TableOption<?> option)
    {
        try {
            return option.parser().apply("1 mb").equals(1L << 20);
        }
        catch (IllegalArgumentException _) {
            return false;
        }
    }

    private static String inLargestUnit(long amount, Map<String, Long> units)
    {
        Map.Entry<String, Long> unit = units.entrySet().stream().filter(entry -> amount % entry.getValue() == 0).findFirst().orElseThrow();
        return amount / unit.getValue() + " " + unit.getKey();
    }
}
