package dev.trinopaimon.product.compaction;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.writer.testing.PaimonAudit;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.compaction.Maintained.runConcurrently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

/**
 * Tables whose other readers get new rows, or their changelog, only from compaction.
 */
final class TestLookupTables
{
    private static final String KEYED = "primary-key=k bucket=1 ";
    private static final String LOAD = "INSERT INTO <t> SELECT k, to_hex(md5(to_big_endian_64(k))) FROM UNNEST(sequence(1, 3000)) AS keys(k)";

    @Test
    void testSmallWritesMarkDeletionsAndLeaveTheBase()
    {
        Maintained table = Maintained.create("k INT, v STRING", KEYED + "deletion-vectors.enabled=true");
        table.sql(LOAD);
        DataFileMeta base = getOnlyElement(table.files());

        table.insert("(5, 'five'), (4000, 'new')");
        table.sql("DELETE FROM <t> WHERE k = 6");
        table.sql("UPDATE <t> SET v = 'updated' WHERE k IN (5, 7)");
        assertThat(table.rows()).hasSize(3000).contains("5|updated", "7|updated", "4000|new").noneMatch(row -> row.startsWith("6|"));
        assertThat(table.files()).contains(base).allMatch(file -> file.level() > 0 && !file.mayHaveRetractions());

        table.oracle().insert(row(7, "paimon"), row(8, "paimon"));
        assertThat(table.rows()).hasSize(3000).contains("5|updated", "7|paimon", "8|paimon");
    }

    @Test
    void testFirstRow()
    {
        Maintained table = Maintained.create("k INT, v STRING", KEYED + "merge-engine=first-row changelog-producer=lookup");
        table.sql(LOAD);
        DataFileMeta base = getOnlyElement(table.files());

        table.insert("(5, 'late'), (4000, 'first')");
        table.insert("(4000, 'late')");
        assertThat(table.rows()).hasSize(3001).contains("4000|first").noneMatch(row -> row.endsWith("late"));
        assertThat(table.files()).contains(base);
        assertThat(table.stream()).hasSize(3001).endsWith("+I 4000|first");
    }

    @TestFactory
    Stream<DynamicTest> testWriteOnlyTablesStillShowTheirRows()
    {
        return Stream.of("deletion-vectors.enabled=true", "merge-engine=first-row").map(option -> dynamicTest(option, () -> {
            Maintained table = Maintained.create("k INT, v STRING", KEYED + "write-only=true " + option);
            table.insert("(1, 'a')");
            assertThat(table.rows()).containsExactly("1|a");
        }));
    }

    @TestFactory
    Stream<DynamicTest> testRewritesAndOverwritesTakeOneSnapshot()
    {
        return Stream.of("deletion-vectors.enabled=true merge-engine=aggregation", "merge-engine=first-row").map(options -> dynamicTest(options, () -> {
            Maintained table = Maintained.create("k INT, p INT", "primary-key=k,p partition=p bucket=1 " + options);
            table.insert("(1, 1), (2, 2)");
            long loaded = table.snapshot().id();

            table.sql("UPDATE <t> SET p = 2 WHERE k = 1");
            assertThat(table.rows()).containsExactly("1|2", "2|2");
            assertThat(table.snapshot().id()).isEqualTo(loaded + 1);

            Maintained.CLUSTER.execute(Maintained.CLUSTER.sessionWith("insert_existing_partitions_behavior", "OVERWRITE"), "INSERT INTO %s VALUES (3, 2)".formatted(table.oracle().name()));
            assertThat(table.rows()).containsExactly("3|2");
            assertThat(table.snapshot().id()).isEqualTo(loaded + 2);
            PaimonAudit.assertNoFileMissingOrUnused(table.oracle());
        }));
    }

    @TestFactory
    Stream<DynamicTest> testInsertAfterDeleteStartsAfresh()
    {
        return ImmutableMap.of("changelog-producer=input", "INT", "changelog-producer=lookup", "INT", "force-lookup=true", "INT NOT NULL").entrySet().stream().map(entry -> dynamicTest(entry.getKey(), () -> {
            Maintained table = Maintained.create("k INT, v " + entry.getValue(), KEYED + "merge-engine=aggregation fields.v.aggregate-function=sum aggregation.remove-record-on-delete=true " + entry.getKey());
            table.insert("(1, 15), (2, 1)");
            table.sql("DELETE FROM <t> WHERE k = 1");
            table.insert("(1, 5)");
            assertThat(table.rows()).containsExactly("1|5", "2|1");
            if (entry.getKey().startsWith("changelog")) {
                assertThat(table.stream()).endsWith("-D 1|15", "+I 1|5");
            }
        }));
    }

    @Test
    void testDeleteThatTheNextRowWouldRememberIsRefused()
    {
        ImmutableMap.of("INT", "first_value", "INT NOT NULL", "sum").forEach((type, function) -> {
            Maintained table = Maintained.create("k INT, v " + type, KEYED + "merge-engine=aggregation aggregation.remove-record-on-delete=true changelog-producer=input fields.v.aggregate-function=" + function);
            table.insert("(1, 1)");
            assertThatThrownBy(() -> table.sql("DELETE FROM <t>")).hasMessageContaining("no input has the effect of this statement");
        });
    }

    @Test
    void testForcedChangelogOfDeletedPartitions()
    {
        Maintained table = Maintained.create("k INT, p INT", "primary-key=k,p partition=p bucket=1 delete.force-produce-changelog=true");
        table.insert("(1, 1)");
        table.sql("DELETE FROM <t> WHERE p = 1");
        assertThat(table.stream()).containsExactly("+I 1|1", "-D 1|1");
    }

    @Test
    void testForceLookupCountsEachRecordOnce()
    {
        Maintained table = Maintained.create("k INT, v STRING", KEYED + "force-lookup=true merge-engine=aggregation fields.v.aggregate-function=listagg");
        table.sql(LOAD);
        String first = (String) table.sql("SELECT v FROM <t> WHERE k = 5").getOnlyValue();
        table.insert("(5, 'a')");
        table.oracle().insert(row(5, "b"));
        table.insert("(5, 'c')");
        assertThat(table.levels()).doesNotContain(0).hasSizeGreaterThan(1);
        assertThat(table.rows()).contains("5|%s,a,b,c".formatted(first));
    }

    @TestFactory
    Stream<DynamicTest> testChangelog()
    {
        return Stream.of("changelog-producer=lookup", "changelog-producer=lookup deletion-vectors.enabled=true", "changelog-producer=full-compaction").map(options -> dynamicTest(options, () -> {
            Maintained table = Maintained.create("k INT, v STRING", KEYED + options);
            table.sql(LOAD);
            String loaded = (String) table.sql("SELECT v FROM <t> WHERE k = 3").getOnlyValue();

            table.insert("(0, 'a'), (3, 'b')");
            table.oracle().insert(row(0, "paimon")).compact(!options.contains("lookup"));
            table.sql("DELETE FROM <t> WHERE k = 3");
            table.insert("(0, 'paimon'), (3, 'c')");
            table.execute("compact");

            List<String> changes = table.stream();
            assertThat(changes.subList(0, 3000)).allMatch(change -> change.startsWith("+I "));
            assertThat(changes.subList(3000, changes.size())).containsExactly(
                    "+I 0|a",
                    "-U 3|" + loaded,
                    "+U 3|b",
                    "-U 0|a",
                    "+U 0|paimon",
                    "-D 3|b",
                    "-U 0|paimon",
                    "+U 0|paimon",
                    "+I 3|c");
        }));
    }

    @TestFactory
    Stream<DynamicTest> testRowDeduplication()
    {
        return Stream.of("lookup", "full-compaction").map(producer -> dynamicTest(producer, () -> {
            Maintained table = Maintained.create("k INT, v STRING, seen INT", KEYED + "changelog-producer.row-deduplicate=true changelog-producer.row-deduplicate-ignore-fields=seen changelog-producer=" + producer);
            table.insert("(1, 'a', 1), (2, NULL, 1), (3, NULL, 1)");
            table.insert("(1, 'a', 2), (2, NULL, 1), (3, 'c', 2)");
            assertThat(table.stream()).containsExactly("+I 1|a|1", "+I 2|null|1", "+I 3|null|1", "-U 3|null|1", "+U 3|c|2");
            assertThat(table.rows()).containsExactly("1|a|2", "2|null|1", "3|c|2");
        }));
    }

    @TestFactory
    Stream<DynamicTest> testIgnoredChangelogKinds()
    {
        return Stream.of("lookup changelog-producer.ignore-delete=true", "full-compaction changelog-producer.ignore-update-before=true").map(options -> dynamicTest(options, () -> {
            Maintained ours = Maintained.create("k INT, v STRING", KEYED + "changelog-producer=" + options);
            ours.insert("(1, 'a'), (2, 'b')");
            ours.sql("UPDATE <t> SET v = 'c' WHERE k = 1");
            ours.sql("DELETE FROM <t> WHERE k = 2");

            boolean full = options.startsWith("full");
            Maintained paimons = Maintained.create("k INT, v STRING", KEYED + "changelog-producer=" + options);
            paimons.oracle().insert(row(1, "a"), row(2, "b")).compact(full)
                    .insert(row(1, "c")).compact(full)
                    .write(OracleTable.Change.delete(2, "b")).compact(full);
            assertThat(ours.stream()).hasSize(4).isEqualTo(paimons.stream());
            assertThat(ours.rows()).containsExactly("1|c");
        }));
    }

    @TestFactory
    Stream<DynamicTest> testOverwriteIsNoChange()
    {
        return Stream.of("lookup", "full-compaction").map(producer -> dynamicTest(producer, () -> {
            Maintained table = Maintained.create("k INT, v STRING", KEYED + "changelog-producer=" + producer);
            table.insert("(1, 'a')");
            Maintained.CLUSTER.execute(Maintained.CLUSTER.sessionWith("insert_existing_partitions_behavior", "OVERWRITE"), "INSERT INTO %s VALUES (2, 'b'), (3, 'c')".formatted(table.oracle().name()));
            table.insert("(2, 'd')");
            assertThat(table.stream()).containsExactly("+I 1|a", "-U 2|b", "+U 2|d");
        }));
    }

    @TestFactory
    Stream<DynamicTest> testChangelogOfRacingWriters()
    {
        return Stream.of("lookup", "full-compaction").map(producer -> dynamicTest(producer, () -> {
            Maintained table = Maintained.create("k INT, v INT", KEYED + "merge-engine=aggregation fields.v.aggregate-function=sum changelog-producer=" + producer);
            Runnable writer = () -> IntStream.range(0, 3).forEach(_ -> table.insert("(1, 1)"));
            runConcurrently(Collections.nCopies(3, writer));

            // One compaction may report several writes, but each change must retract exactly what the one before added
            List<String> changes = table.stream();
            assertThat(changes.getFirst()).startsWith("+I ");
            assertThat(changes.getLast()).isEqualTo("+U 1|9");
            for (int index = 1; index < changes.size(); index += 2) {
                assertThat(changes.get(index)).isEqualTo("-U" + changes.get(index - 1).substring(2));
            }
        }));
    }
}
