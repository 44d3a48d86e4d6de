package dev.trinopaimon.product.read;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.codec.SchemaJson;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.writer.testing.PaimonAudit;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

import java.util.List;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static dev.trinopaimon.product.ddl.Sql.alter;
import static dev.trinopaimon.product.ddl.Sql.assertBothRead;
import static dev.trinopaimon.product.ddl.Sql.assertRefused;
import static dev.trinopaimon.product.ddl.Sql.execute;
import static dev.trinopaimon.product.ddl.Sql.oracle;
import static dev.trinopaimon.product.ddl.Sql.query;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Keys, bounds and partitions that an earlier schema wrote. Paimon 2.1 refuses to retype a key, so the schema file is edited as
 * earlier releases did.
 */
final class TestStoredSchemas
{
    @Test
    void testWidenedKeysInOneBucket()
    {
        record Case(String from, String to, String keys) {}

        for (Case widening : ImmutableList.of(
                new Case("INT", "BIGINT", "-5, -1, 7"),
                new Case("TINYINT", "INT", "-5, -1, 7"),
                new Case("INT", "DECIMAL(12, 2)", "-5, -1, 7"),
                new Case("INT", "DOUBLE", "-5, -1, 7"),
                new Case("FLOAT", "DOUBLE", "-5.5, -1, 7"),
                new Case("DECIMAL(10, 2)", "DECIMAL(24, 2)", "-5.25, -1, 7"),
                new Case("DECIMAL(10, 2)", "DECIMAL(12, 4)", "-5.25, -1, 7"),
                new Case("TIMESTAMP(3)", "TIMESTAMP(6)", "TIMESTAMP '1960-01-01 00:00:00.123', TIMESTAMP '1969-01-01', TIMESTAMP '2020-01-01'"))) {
            OracleTable table = widened(widening.from(), widening.to(), widening.keys(), "bucket=1");
            String name = table.name();
            execute("INSERT INTO %s SELECT k, 2 FROM %1$s".formatted(name));
            assertThat(query("SELECT v FROM " + name)).as("%s", widening).containsExactly("2", "2", "2");
            execute("DELETE FROM %s WHERE k = (SELECT min(k) FROM %1$s)".formatted(name));
            assertThat(query("SELECT count(*) FROM %s WHERE k = (SELECT min(k) FROM %1$s)".formatted(name))).containsExactly("1");
            assertThat(query("SELECT min_key, max_key FROM \"%s$files\"".formatted(name))).hasSize(3);
            List<String> rows = query("TABLE " + name);
            assertThat(rows).as("%s", widening).hasSize(2);
            alter(table, "EXECUTE compact");
            assertBothRead(table, rows.toArray(String[]::new));
        }
    }

    @Test
    void testKeyThatWouldChangeItsBucketIsRefused()
    {
        for (String buckets : ImmutableList.of("bucket=4", "bucket=-1")) {
            String name = widened("INT", "BIGINT", "-5, -4, -3, -2, -1", buckets).name();
            for (int key = -5; key < 0; key++) {
                assertThat(query("SELECT v FROM %s WHERE k = %s".formatted(name, key))).as("%s, key %s", buckets, key).containsExactly("1");
            }
            assertRefused("INSERT INTO %s SELECT k, 2 FROM %1$s".formatted(name), NOT_SUPPORTED, "key column 'k' changed from INT to BIGINT", "CREATE OR REPLACE");
            execute("CREATE OR REPLACE TABLE %s WITH (primary_key = ARRAY['k'], bucket = '4') AS TABLE %1$s".formatted(name));
            execute("INSERT INTO %s SELECT k, 2 FROM %1$s".formatted(name));
            assertBothRead(oracle().table(name), "-5|2", "-4|2", "-3|2", "-2|2", "-1|2");
        }
    }

    @Test
    void testKeysThatKeepTheirBytesCanBeWritten()
    {
        OracleTable table = widened("INT", "BIGINT", "1, 2, 3", "bucket=4");
        execute("UPDATE %s SET v = 2".formatted(table.name()));
        assertBothRead(table, "1|2", "2|2", "3|2");
    }

    @Test
    void testKeyInAnotherOrderIsRefused()
    {
        String name = widened("INT", "STRING", "9, 10", "bucket=1").name();
        assertRefused("TABLE " + name, NOT_SUPPORTED, name, "cannot be read as the key (k STRING)", "FOR VERSION AS OF");
        assertThat(query("SELECT * FROM %s FOR VERSION AS OF 1".formatted(name))).containsExactly("10|1", "9|1");
    }

    @Test
    void testTableThatPaimonReplaced()
            throws Exception
    {
        OracleTable table = oracle().createTable(uniqueName("replaced"), "k INT, v INT", "primary-key=k", "bucket=1").insert(row(123456789, 1));
        Schema next = Schema.newBuilder().column("k", DataTypes.STRING()).column("v", DataTypes.INT()).primaryKey("k").option("bucket", "1").build();
        oracle().catalog().replaceTable(Identifier.create(PaimonOracle.DATABASE, table.name()), next, false);
        assertBothRead(table.insert(row("a", 2)), "a|2");
        assertThat(query("SELECT v FROM %s WHERE k = 'a'".formatted(table.name()))).containsExactly("2");
        assertThat(query("SELECT * FROM %s FOR VERSION AS OF 1".formatted(table.name()))).containsExactly("123456789|1");

        execute("INSERT INTO %s VALUES ('a', 3), ('b', 4)".formatted(table.name()));
        for (String procedure : ImmutableList.of("compact", "compact_manifests", "expire_snapshots(retention_threshold => '0s', retain_last => 1)")) {
            alter(table, "EXECUTE " + procedure);
            assertBothRead(table, "a|3", "b|4");
        }
        PaimonAudit.assertNoFileMissingOrUnused(table);
    }

    private static OracleTable widened(String from, String to, String keys, String buckets)
    {
        OracleTable table = oracle().createTable(uniqueName("widened"), "k %s, v INT".formatted(from), "primary-key=k", buckets, "write-only=true");
        execute("INSERT INTO %s SELECT k, 1 FROM (VALUES %s) s (k)".formatted(table.name(), keys));
        TableSchema old = table.open().schema();
        String json = SchemaJson.write(old.renumbered(1, old.fields(), old.highestFieldId())).replace("\"%s NOT NULL\"".formatted(from), "\"%s NOT NULL\"".formatted(to));
        assertThat(json).contains(to);
        assertThat(table.open().schemas().publish(SchemaJson.read(json))).isTrue();
        return table;
    }
}
