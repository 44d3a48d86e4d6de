package dev.trinopaimon.product.publictables;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multisets;
import dev.trinopaimon.product.SharedCluster;
import io.trino.spi.type.Type;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

/**
 * Reads tables that other Paimon implementations publish as test data. They are not part of this
 * repository, so the name of this class keeps it out of the ordinary test run.
 * <p>
 * The property {@code public.tables} names a directory with the tables in {@code warehouse/pub.db}
 * and their rows in {@code expected/pub}.
 */
final class PublicTablesCheck
{
    private static final String SCHEMA = "pub";

    private final SharedCluster cluster = SharedCluster.get();

    @TestFactory
    Stream<DynamicTest> testPublicTables()
            throws IOException
    {
        Path directory = Path.of(requireNonNull(System.getProperty("public.tables"), "The property public.tables is not set"));
        Path expected = directory.resolve("expected").resolve(SCHEMA);
        copyIntoWarehouse(directory.resolve("warehouse").resolve(SCHEMA + ".db"));

        List<String> tables = cluster.query("SHOW TABLES FROM " + SCHEMA);
        assertThat(tables).hasSize(48).filteredOn(table -> Files.exists(expected.resolve(table))).hasSize(46);
        return tables.stream().map(table -> dynamicTest(table, () -> {
            if (Files.exists(expected.resolve(table))) {
                assertReads(table, expectedRows(expected.resolve(table)));
            }
            else {
                // The tables with data evolution come without their rows
                assertThat(cluster.read(SCHEMA + "." + table)).isNotEmpty().isEqualTo(cluster.oracle().table(SCHEMA, table).read());
            }
        }));
    }

    private static List<String> expectedRows(Path file)
            throws IOException
    {
        List<String> rows = new ArrayList<>(Files.readAllLines(file));
        if (file.endsWith("parquet__append_with_empty_partition_with_empty_value")) {
            // The file has lost this line's leading blank, which is the partition value that Paimon 1.3.1 reads
            Collections.replaceAll(rows, "|100|0|15.1", " |100|0|15.1");
        }
        return rows;
    }

    private void assertReads(String name, List<String> expected)
    {
        PublicTable table = PublicTable.describe(cluster, SCHEMA + "." + name);
        List<List<Object>> all = table.select("");
        List<String> rows = text(all);
        assertThat(rows).as(name).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(cluster.query("SELECT count(*) FROM " + table.name())).as("count of %s", name).containsExactly(String.valueOf(rows.size()));

        for (int limit : new int[] {1, rows.size() - 1, rows.size() + 1}) {
            List<String> some = text(table.select("LIMIT " + limit));
            assertThat(some).as("%s with LIMIT %s", name, limit).hasSize(Math.min(limit, rows.size()));
            assertThat(Multisets.containsOccurrences(ImmutableMultiset.copyOf(rows), ImmutableMultiset.copyOf(some))).as("%s are rows of %s", some, name).isTrue();
        }
        for (int column = 0; column < table.types().size(); column++) {
            assertFilters(table, all, column);
        }
    }

    private static void assertFilters(PublicTable table, List<List<Object>> all, int column)
    {
        assertFilter(table, all, column, "IS NULL", Objects::isNull);

        Type type = table.types().get(column);
        List<Object> values = all.stream().map(row -> row.get(column)).filter(Objects::nonNull).toList();
        if (values.isEmpty() || !type.getTypeParameters().isEmpty()) {
            return;
        }
        List<Object> sorted = values.stream().sorted(PublicValues::compare).toList();
        Object lowest = sorted.getFirst();
        Object median = sorted.get(sorted.size() / 2);
        assertFilter(table, all, column, "= " + PublicValues.literal(type, lowest), value -> value != null && PublicValues.compare(value, lowest) == 0);
        assertFilter(table, all, column, ">= " + PublicValues.literal(type, median), value -> value != null && PublicValues.compare(value, median) >= 0);
        assertFilter(table, all, column, "<> " + PublicValues.literal(type, median), value -> value != null && PublicValues.compare(value, median) != 0);
    }

    private static void assertFilter(PublicTable table, List<List<Object>> all, int column, String condition, Predicate<Object> matches)
    {
        String where = "WHERE %s %s".formatted(table.columns().get(column), condition);
        assertThat(text(table.select(where)))
                .as("%s %s", table.name(), where)
                .containsExactlyInAnyOrderElementsOf(text(all.stream().filter(row -> matches.test(row.get(column))).toList()));
    }

    private static List<String> text(List<List<Object>> rows)
    {
        return rows.stream().map(PublicValues::formatRow).toList();
    }

    private void copyIntoWarehouse(Path database)
            throws IOException
    {
        try (Stream<Path> files = Files.walk(database)) {
            for (Path file : files.toList()) {
                Files.copy(file, cluster.oracle().warehouse().resolve(database.getParent().relativize(file)));
            }
        }
    }
}
