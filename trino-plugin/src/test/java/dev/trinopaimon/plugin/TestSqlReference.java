package dev.trinopaimon.plugin;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.reflect.ClassPath;
import dev.trinopaimon.format.options.KeyPattern;
import dev.trinopaimon.format.options.OptionTable;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.options.Treatment;
import dev.trinopaimon.plugin.config.PaimonSessionProperties;
import dev.trinopaimon.plugin.ddl.TableProperties;
import io.airlift.configuration.Config;
import io.trino.spi.session.PropertyMetadata;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
            .filter(directory -> Files.exists(directory.resolve("errors.md")))
            .findFirst()
            .orElseThrow();
    private static final Path README = DOCS.resolveSibling("README.md");
    private static final Path TABLE_PROPERTIES = DOCS.resolve("reference/table-properties.md");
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
        Path index = DOCS.resolve("README.md");
        for (Path page : Iterables.filter(pages(), page -> !page.equals(index))) {
            assertThat(Files.readString(index)).containsOnlyOnce("](%s)".formatted(DOCS.relativize(page)));
        }
    }

    private static List<Path> pages()
            throws IOException
    {
        try (Stream<Path> files = Files.walk(DOCS)) {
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
        return rowNames(Files.readAllLines(DOCS.resolve("reference/configuration.md")).stream()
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
        StringBuilder text = new StringBuilder(MARKER);
        text.append("\n## Applied options\n\n| Property | Paimon option | Default | Meaning |\n|---|---|---|---|\n");
        for (TableOption<?> option : Iterables.filter(OptionTable.ALL, TableOption::isApplied)) {
            String property = KeyPattern.isFamily(option.key()) ? "" : "`%s`".formatted(OptionTable.propertyName(option.key()));
            String defaultText = option.defaultText().filter(value -> !value.isEmpty()).map("`%s`"::formatted).orElse("");
            text.append("| %s | %s | %s | %s. |\n".formatted(property, keys(option), defaultText, option.treatment().explanation()));
        }

        ListMultimap<Treatment, TableOption<?>> byTreatment = Multimaps.index(OptionTable.ALL, TableOption::treatment);
        text.append("\n## Refused options\n\n| Refuses | Paimon options | Why, and what to do |\n|---|---|---|\n");
        for (Treatment.Refused refused : Iterables.filter(byTreatment.keySet(), Treatment.Refused.class)) {
            String operations = refused.operations().stream().map(operation -> OptionValues.spelling(operation).replace('-', ' ')).collect(joining(", "));
            String values = values(" if ", refused.refusedValues()) + values(" unless ", refused.harmlessValues());
            text.append("| %s | %s%s | %s. |\n".formatted(operations, keys(byTreatment.get(refused)), values, refused.explanation()));
        }

        text.append("\n## Options for other engines\n\n| Why the connector passes over them | Paimon options |\n|---|---|\n");
        for (Treatment treatment : Iterables.filter(byTreatment.keySet(), Treatment.Irrelevant.class)) {
            text.append("| %s. | %s |\n".formatted(treatment.explanation(), keys(byTreatment.get(treatment))));
        }
        return text.toString();
    }

    private static String values(String condition, List<String> values)
    {
        return values.isEmpty() ? "" : values.stream().collect(joining("` or `", condition + "`", "`"));
    }

    private static String keys(List<TableOption<?>> options)
    {
        return options.stream().map(TestSqlReference::keys).collect(joining(", "));
    }

    private static String keys(TableOption<?> option)
    {
        return "`%s`".formatted(option.key()) + (option.fallbackKeys().isEmpty() ? "" : " (%s)".formatted(values("or ", option.fallbackKeys())));
    }
}
