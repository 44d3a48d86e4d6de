package dev.trinopaimon.product.lake;

import com.google.common.collect.Lists;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.server.LocalServer;

import java.sql.SQLException;
import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * One catalog as Trino and Paimon's own client reach it. Each has a schema of its own, since some share a metastore.
 */
record Lake(LocalServer trino, String catalog, String schema, PaimonProcess paimon)
{
    List<String> execute(String sql)
    {
        try {
            return TextRows.of(Lists.transform(trino.execute(catalog, schema, sql).rows(), row -> Lists.transform(row, value -> value.equals("NULL") ? null : value)));
        }
        catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    Lake through(String otherCatalog)
    {
        return new Lake(trino, otherCatalog, schema, paimon);
    }

    Lake inSchema(String otherSchema)
    {
        return new Lake(trino, catalog, otherSchema, paimon);
    }

    List<String> paimon(String action, String table, String... arguments)
    {
        return paimon.run(action, schema + "." + table, arguments);
    }

    /**
     * Makes a table of the columns that Paimon's client writes.
     */
    void createKeyTable(String table, String moreProperties)
    {
        execute("CREATE TABLE %s (id int, city varchar, visits bigint) WITH (primary_key = ARRAY['id'], bucket = '1'%s)".formatted(table, moreProperties));
    }

    void assertBothRead(String table, String... rows)
    {
        assertThat(execute("TABLE \"%s\"".formatted(table))).as("Trino's rows of %s", table).containsExactlyInAnyOrder(rows);
        assertThat(paimon("read", table)).as("Paimon's rows of %s", table).containsExactlyInAnyOrder(rows);
    }

    void assertFails(String sql, String... messageParts)
    {
        assertThatThrownBy(() -> execute(sql)).as(sql).hasMessageContainingAll(messageParts);
    }
}
