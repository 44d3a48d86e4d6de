package dev.trinopaimon.product.features;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.RandomDocuments;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.variant.GenericVariant;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_DATA;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static org.assertj.core.api.Assertions.assertThat;

final class TestVariants
{
    private final RandomDocuments documents = new RandomDocuments(new Random(15));

    @Test
    void testEveryLayoutThatPaimonWrites()
    {
        for (String layout : ImmutableList.of("file.compression=lz4_raw", "variant.shreddingSchema=" + RandomDocuments.shreddingSchema(ImmutableList.of("doc")), "variant.inferShreddingSchema=true")) {
            List<List<Object>> rows = IntStream.range(0, 600).mapToObj(key -> row(key, key % 17 == 0 ? null : documents.next())).toList();
            OracleTable table = Sql.oracle().createTable(uniqueName("variants"), "k INT, doc VARIANT", layout, "parquet.page.row.count.limit=100").insertAll(rows);
            assertDocuments(table, rows);
            assertThat(Sql.query("SELECT count(doc) FROM %s WHERE k >= 595".formatted(table.name()))).containsExactly("4");

            // Compaction turns any layout into the plain one
            Sql.execute("INSERT INTO %1$s SELECT k + 1000, doc FROM %1$s".formatted(table.name()));
            Sql.alter(table, "EXECUTE compact");
            assertDocuments(table, Stream.concat(rows.stream(), rows.stream().map(row -> row((int) row.getFirst() + 1000, row.getLast()))).toList());
        }
    }

    @Test
    void testKeyTableSpillsMergesAndCompacts()
    {
        OracleTable table = Sql.create("(k integer, doc variant, n integer) WITH (primary_key = ARRAY['k'], bucket = '1', merge_engine = 'partial-update', write_buffer_size = '1 kb')");
        table.commit(ImmutableMap.of("write-buffer-size", "8 mb"), (_, writer) -> writer.write(GenericRow.of(1, GenericVariant.fromJson("{\"from\":\"paimon\"}"), 1)));
        Sql.execute("INSERT INTO %s SELECT k, IF(k > 1, CAST(MAP(ARRAY['k'], ARRAY[k]) AS variant)), 2 FROM UNNEST(sequence(1, 3000)) t (k)".formatted(table.name()));
        Sql.execute("UPDATE %s SET doc = CAST(JSON '[1, {\"b\": null}]' AS variant) WHERE k = 2".formatted(table.name()));
        Sql.execute("DELETE FROM %s WHERE CAST(doc['k'] AS integer) > 3 AND k > 2".formatted(table.name()));
        for (int round = 0; round < 2; round++) {
            String[] rows = {"1|{\"from\":\"paimon\"}|2", "2|[1,{\"b\":null}]|2", "3|{\"k\":3}|2"};
            assertThat(table.read()).containsExactly(rows);
            assertThat(Sql.query("SELECT k, json_format(CAST(doc AS json)), n FROM " + table.name())).containsExactly(rows);
            Sql.alter(table, "EXECUTE compact");
        }
        Sql.execute("ANALYZE " + table.name());
        Sql.assertReplays(table);
    }

    @Test
    void testNestedVariants()
    {
        OracleTable table = Sql.create("(k integer, r row(Doc variant, n integer), a array(variant), m map(varchar, variant))");
        table.insert(row(1, row("{\"a\":1}", 2), row("[]", null), ImmutableMap.of("x", "true")), row(2, null, null, null));
        Sql.execute("INSERT INTO %1$s SELECT k + 2, r, a, m FROM %1$s".formatted(table.name()));
        assertThat(table.read()).containsExactly("1|[{\"a\":1},2]|[[],null]|{x=true}", "2|null|null|null", "3|[{\"a\":1},2]|[[],null]|{x=true}", "4|null|null|null");
        assertThat(Sql.query("SELECT k, CAST(r.doc['a'] AS integer), json_format(CAST(a[1] AS json)), a[2] IS NULL, CAST(m['x'] AS boolean) FROM %s WHERE k > 2".formatted(table.name())))
                .containsExactly("3|1|[]|true|true", "4|null|null|true|null");
    }

    @Test
    void testWhatPaimonCouldNotReadIsRefused()
    {
        Sql.assertRefused("CREATE TABLE orc_variants (doc variant) WITH (file_format = 'orc')", INVALID_TABLE_PROPERTY, "only Parquet holds a variant");
        OracleTable table = Sql.create("(doc variant)");
        Sql.assertRefused("INSERT INTO %s VALUES CAST(ARRAY[TIME '10:00:00'] AS variant)".formatted(table.name()), CONSTRAINT_VIOLATION, "column 'doc'", "holds a time");
        assertThat(table.read()).isEmpty();
    }

    @Test
    void testMalformedVariantNamesItsFile()
    {
        // An object with one field, whose name the empty metadata lacks
        OracleTable table = Sql.oracle().createTable(uniqueName("variants"), "doc VARIANT")
                .commit((_, writer) -> writer.write(GenericRow.of(new GenericVariant(new byte[] {2, 1, 0, 0, 1, 0}, new byte[] {1, 0, 0}))));
        Sql.assertRefused("TABLE " + table.name(), PAIMON_BAD_DATA, table.name(), "column 'doc'", ".parquet", "a field without a name");
    }

    private static void assertDocuments(OracleTable table, List<List<Object>> expected)
    {
        assertThat(parsed(SharedCluster.rows(SharedCluster.get().execute("SELECT k, json_format(CAST(doc AS json)) FROM " + table.name())))).as("Trino").containsExactlyInAnyOrderEntriesOf(parsed(expected));
        assertThat(parsed(table.rows())).as("Paimon").containsExactlyInAnyOrderEntriesOf(parsed(expected));
    }

    /**
     * A whole number that Paimon shreds into a decimal column comes back with its scale.
     */
    private static Map<Object, Optional<JsonNode>> parsed(List<List<Object>> rows)
    {
        return rows.stream().collect(toImmutableMap(List::getFirst, row -> Optional.ofNullable((String) row.getLast()).map(json -> Json.parse("{\"value\": %s}".formatted(json.replaceAll("(\\d)\\.0+\\b", "$1"))))));
    }
}
