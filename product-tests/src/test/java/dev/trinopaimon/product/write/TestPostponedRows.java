package dev.trinopaimon.product.write;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ObjectArrays;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.product.differential.OracleRows;
import dev.trinopaimon.product.differential.OracleWriter;
import dev.trinopaimon.writer.testing.PaimonAudit;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;

final class TestPostponedRows
{
    @Test
    void testWaitingRowsCannotUndoALaterStatement()
    {
        WrittenTable table = create("postpone.default-bucket-num=3");
        table.update("INSERT INTO %s VALUES (1, 1, 0), (2, 1, 0), (2, 2, 0)", 3);
        table.oracle().insert(row(1, 1, 9), row(1, 2, 9), row(2, 1, 9), row(3, 1, 9), row(4, 1, 9), row(5, 1, 9), row(6, 1, 9));

        table.update("DELETE FROM %s WHERE p = 1 AND k = 2", 1);
        table.update("UPDATE %s SET v = v + 1 WHERE p = 3", 1);
        table.update("INSERT INTO %s VALUES (2, 1, 5)", 1);
        // The statement could not see the row that it would replace
        table.assertFails("UPDATE %s SET p = 4 WHERE p = 3", TRANSACTION_CONFLICT, "run the statement again");
        table.execute("DELETE FROM %s WHERE p = 5");
        table.assertRows("1|1|9", "2|1|5", "2|2|0", "3|1|10", "4|1|9");

        table.execute("ALTER TABLE %s EXECUTE compact");
        table.assertRows("1|1|9", "2|1|5", "2|2|0", "3|1|10", "4|1|9", "6|1|9");
        assertThat(table.entries()).allMatch(entry -> entry.bucket().bucket() >= 0 && entry.file().level() > 0);
        PaimonAudit.assertNoFileMissingOrUnused(table.oracle());
    }

    /**
     * The same records go to a table with fixed buckets, on which Paimon shows what they must come to.
     */
    @TestFactory
    Stream<DynamicTest> testWaitingRowsMergeAsIfTheyHadBuckets()
    {
        return Stream.of("changelog-producer=input", "changelog-producer=lookup", "deletion-vectors.enabled=true", "merge-engine=aggregation", "sequence.field=v").map(kind -> DynamicTest.dynamicTest(kind, () -> {
            String function = kind.contains("aggregation") ? "fields.v.aggregate-function=sum" : "file.format=parquet";
            WrittenTable table = create(kind, function, "postpone.merge-on-read=true", "postpone.target-row-num-per-bucket=20");
            OracleTable expected = WrittenTable.byPaimon("p INT, k INT, v INT", "primary-key=p,k", "partition=p", "bucket=1", kind, function).oracle();
            Random random = new Random(kind.hashCode());
            for (int round = 0; round < 4; round++) {
                List<OracleTable.Change> changes = Stream.generate(() -> new OracleTable.Change(random.nextInt(4) == 0 ? RowKind.DELETE : RowKind.INSERT, row(random.nextInt(2), random.nextInt(30), random.nextInt(1 << 20)))).limit(50).toList();
                table.oracle().write(changes);
                expected.write(changes);
                assertThat(SharedCluster.get().read(table.name())).isEqualTo(expected.read());
                assertThat(Sql.query("SELECT v FROM " + table.name())).isEqualTo(Sql.query("SELECT v FROM " + expected.name()));
                assertThat(Sql.query("SELECT count(*) FROM " + table.name())).containsExactly(String.valueOf(expected.read().size()));
                String filtered = "SELECT count(*), max(k) FROM %s WHERE k IN (3, 4, 5, 6) AND v > 300000";
                assertThat(Sql.query(filtered.formatted(table.name()))).isEqualTo(Sql.query(filtered.formatted(expected.name())));
                if (round % 2 == 1) {
                    table.execute("ALTER TABLE %s EXECUTE compact");
                    // A full compaction also forgets the deletes that a later record with a lower sequence value would meet
                    table.assertRows(expected.compact().read(), kind);
                }
            }
            if (kind.startsWith("changelog")) {
                Map<List<?>, List<?>> streamed = new HashMap<>();
                PaimonAudit.recordsFrom(table.oracle(), 1).forEach(change -> streamed.compute(change.row().subList(0, 2), (_, _) -> change.kind().isAdd() ? change.row() : null));
                assertThat(TextRows.of(streamed.values())).isEqualTo(expected.read());
            }
        }));
    }

    @Test
    void testMergeOnReadAlsoShowsLevelZero()
    {
        for (String kind : ImmutableList.of("merge-engine=first-row", "deletion-vectors.enabled=true")) {
            WrittenTable table = create(kind, "postpone.merge-on-read=true");
            new OracleWriter(table.oracle()).write(ImmutableMap.of("bucket", "1", "write-only", "true"), IntStream.range(0, 4).mapToObj(key -> OracleTable.Change.insert(1, key, 0)).toList());
            table.oracle().insert(row(1, 0, 9));
            String first = kind.contains("first-row") ? "1|0|0" : "1|0|9";
            assertThat(SharedCluster.get().read(table.name())).containsExactly(first, "1|1|0", "1|2|0", "1|3|0").isEqualTo(TextRows.of(OracleRows.of(table.oracle().paimon())));

            table.update("UPDATE %s SET v = 5 WHERE k = 1", 1);
            table.update("DELETE FROM %s WHERE k = 2", 1);
            table.assertRows(first, "1|1|5", "1|3|0");
        }
    }

    @Test
    void testTargetsDecideTheBucketsOfANewPartition()
    {
        WrittenTable table = create("postpone.target-row-num-per-bucket=2");
        table.oracle().insertAll(IntStream.range(0, 5).mapToObj(key -> row(1, key, 0)).toList());
        table.update("INSERT INTO %s VALUES (1, 9, 0), (2, 1, 0), (2, 2, 0)", 3);
        assertThat(table.entries()).extracting(ManifestEntry::totalBuckets).containsOnly(3, 1);

        Set<Path> files = table.files();
        table.assertFails("INSERT INTO %s VALUES (3, 1, 0), (3, 2, 0), (3, 3, 0)", NOT_SUPPORTED, "'postpone.target-row-num-per-bucket' asks for 2 buckets", "p=3", "postpone.default-bucket-num");
        assertThat(table.files()).isEqualTo(files);
        create("postpone.target-size-per-bucket=100b").assertFails("INSERT INTO %s VALUES (1, 1, 0)", NOT_SUPPORTED, "postpone.target-size-per-bucket");
        create("postpone.target-size-per-bucket=100b", "postpone.default-bucket-num=2").update("INSERT INTO %s VALUES (1, 1, 0)", 1);
    }

    @Test
    void testTableThatWantsBatchesPostponed()
    {
        WrittenTable table = create();
        table.update("INSERT INTO %s VALUES (1, 1, 0), (2, 1, 0)", 2);
        table.oracle().insert(row(1, 1, 9)).alter(SchemaChange.setOption("postpone.batch-write-fixed-bucket", "false"));
        table.update("INSERT INTO %s VALUES (1, 1, 1)", 1);
        table.assertFails("INSERT INTO %s VALUES (3, 1, 1)", NOT_SUPPORTED, "postpone.batch-write-fixed-bucket", "p=3 has no buckets yet");
        table.update("INSERT INTO %s VALUES (2, 1, 1)", 1);
        table.assertRows("1|1|1", "2|1|1");
    }

    private static WrittenTable create(String... options)
    {
        return WrittenTable.byPaimon("p INT, k INT, v INT", ObjectArrays.concat(new String[] {"primary-key=p,k", "partition=p", "bucket=-2"}, options, String.class));
    }
}
