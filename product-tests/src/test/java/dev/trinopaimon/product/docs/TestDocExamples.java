package dev.trinopaimon.product.docs;

import com.google.common.base.Splitter;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

/**
 * Runs the SQL blocks of the README and the docs, with {@code sales} as the current schema.
 * <p>
 * A page that creates that schema runs from top to bottom. On the other pages each block starts with fresh tables:
 * {@code orders (id, day, status)}, which has four snapshots, the tag {@code month_end} and, if the block reads it, the
 * branch {@code dev}; and the append table {@code events (day, customer, price)}.
 */
final class TestDocExamples
{
    private static final Pattern BLOCK = Pattern.compile("```sql\n(.*?)```", Pattern.DOTALL);
    private static final LocalDate DAY = LocalDate.of(2026, 1, 1);

    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testExamplesRun()
            throws IOException, SQLException
    {
        int count = 0;
        for (Path page : pages()) {
            List<String> blocks = BLOCK.matcher(Files.readString(page)).results().map(block -> block.group(1)).toList();
            if (blocks.stream().anyMatch(block -> block.contains("CREATE SCHEMA"))) {
                count += run(page, uniqueName("sales"), String.join("", blocks));
                continue;
            }
            for (String block : blocks) {
                count += run(page, createTables(block), block);
            }
        }
        assertThat(count).isGreaterThan(50);
    }

    private static List<Path> pages()
            throws IOException
    {
        Path root = Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent).filter(directory -> Files.exists(directory.resolve("docs/errors.md"))).findFirst().orElseThrow();
        try (Stream<Path> docs = Files.walk(root.resolve("docs"))) {
            return Stream.concat(Stream.of(root.resolve("README.md")), docs.filter(page -> page.toString().endsWith(".md")).sorted()).toList();
        }
    }

    private int run(Path page, String schema, String script)
            throws SQLException
    {
        List<String> statements = Splitter.on(';').trimResults().omitEmptyStrings().splitToList(script.replaceAll("\\bsales\\b", schema));
        // A connection keeps session properties from one statement to the next
        try (Connection connection = DriverManager.getConnection("jdbc:trino://%s/paimon/%s".formatted(cluster.runner().getCoordinator().getAddress(), schema), "reader", null)) {
            statements.forEach(sql -> assertThatCode(() -> execute(connection, sql)).as("%s: %s", page.getFileName(), sql).doesNotThrowAnyException());
        }
        return statements.size();
    }

    private static void execute(Connection connection, String sql)
            throws SQLException
    {
        try (Statement statement = connection.createStatement()) {
            boolean more = statement.execute(sql);
            while (more) {
                more = statement.getResultSet().next();
            }
        }
    }

    private String createTables(String block)
            throws IOException
    {
        String schema = uniqueName("sales");
        cluster.execute("CREATE SCHEMA " + schema);
        if (block.contains("orders")) {
            cluster.execute("CREATE TABLE %s.orders (id bigint, day date, status varchar) WITH (primary_key = ARRAY['id', 'day'], partitioned_by = ARRAY['day'], bucket = '4')".formatted(schema));
            OracleTable orders = cluster.oracle().table(schema, "orders");
            LongStream.rangeClosed(1, 4).forEach(id -> orders.insert(row(id, DAY, "new")));
            // The examples name times, so the history starts before them
            Path first = orders.directory().resolve("snapshot/snapshot-1");
            Files.writeString(first, Files.readString(first).replaceFirst("(\"timeMillis\" *: *)\\d+", "$11000"));
            orders.paimon().createTag("month_end", 2);
            if (block.contains("$branch_dev") && !block.contains("CREATE BRANCH")) {
                orders.paimon().createBranch("dev", "month_end");
            }
        }
        if (block.contains("events")) {
            cluster.execute("CREATE TABLE %s.events WITH (partitioned_by = ARRAY['day']) AS SELECT DATE '%s' AS day, 7 AS customer, 9.99 AS price".formatted(schema, DAY));
        }
        return schema;
    }
}
