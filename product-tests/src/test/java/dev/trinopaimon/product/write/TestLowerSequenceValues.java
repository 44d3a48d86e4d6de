package dev.trinopaimon.product.write;

import dev.trinopaimon.writer.testing.PaimonAudit;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A delete record outranks later records of its key that have a lower value in {@code sequence.field}.
 */
final class TestLowerSequenceValues
{
    // So many that the compaction after a small write leaves them alone, and keeps the delete record
    private static final int KEYS = 5000;
    private static final String MERGE = "MERGE INTO %s t USING (VALUES 1) s (k) ON t.k = s.k WHEN NOT MATCHED THEN INSERT VALUES (1, 3)";

    @Test
    void testMergeBringsTheKeyBack()
    {
        for (String options : List.of("changelog-producer=none", "changelog-producer=lookup", "changelog-producer=input")) {
            WrittenTable table = withLostInsert(options);
            table.update(MERGE, 1);
            table.assertRows(withOthers("1|3"), options);
        }
    }

    @Test
    void testFullCompactionFreesTheKey()
    {
        for (String options : List.of("changelog-producer=lookup", "changelog-producer=lookup bucket=-1", "changelog-producer=lookup write-only=true", "changelog-producer=input", "changelog-producer=full-compaction write-only=true")) {
            WrittenTable table = withLostInsert(options);
            table.execute("ALTER TABLE %s EXECUTE compact");
            long next = table.latestSnapshot().id() + 1;
            table.update(MERGE, 1);
            table.execute("ALTER TABLE %s EXECUTE compact");
            table.assertRows(withOthers("1|3"), options);
            assertThat(PaimonAudit.changesFrom(table.oracle(), next)).as(options).containsExactly("+I 1|3");
        }
    }

    private static WrittenTable withLostInsert(String options)
    {
        WrittenTable table = WrittenTable.byPaimon("k INT, s INT", ("primary-key=k bucket=1 sequence.field=s " + options).split(" "));
        table.update("INSERT INTO %s SELECT k, 5 FROM UNNEST(sequence(1, " + KEYS + ")) s (k)", KEYS);
        table.execute("ALTER TABLE %s EXECUTE compact");
        table.update("DELETE FROM %s WHERE k = 1", 1);
        table.update("INSERT INTO %s VALUES (1, 3)", 1);
        table.assertRows(withOthers(), options);
        return table;
    }

    private static List<String> withOthers(String... rows)
    {
        return Stream.concat(Stream.of(rows), IntStream.rangeClosed(2, KEYS).mapToObj(key -> key + "|5")).sorted().toList();
    }
}
