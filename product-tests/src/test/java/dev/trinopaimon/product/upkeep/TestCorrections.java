package dev.trinopaimon.product.upkeep;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.server.BuildOutput;
import dev.trinopaimon.writer.testing.DirectoryImage;
import dev.trinopaimon.writer.testing.PaimonAudit;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.StreamTableScan;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Rows that no new record can correct are rewritten, and Paimon's streaming reader must learn of that.
 */
final class TestCorrections
{
    private static final List<String> ENGINES = ImmutableList.of("merge-engine=partial-update", "merge-engine=aggregation fields.v.aggregate-function=max", "merge-engine=first-row", "ignore-delete=true");

    /**
     * Keeps a copy of a table up to date from its stream.
     */
    private static final class Follower
    {
        private final ReadBuilder read;
        private final StreamTableScan scan;
        private final Map<Object, List<Object>> rows = new HashMap<>();

        Follower(OracleTable table)
        {
            this.read = table.paimon().newReadBuilder();
            this.scan = read.newStreamScan();
        }

        List<OracleTable.Change> poll()
                throws IOException
        {
            List<OracleTable.Change> changes = new ArrayList<>();
            for (List<org.apache.paimon.table.source.Split> splits = scan.plan().splits(); !splits.isEmpty(); splits = scan.plan().splits()) {
                try (RecordReader<InternalRow> reader = read.newRead().createReader(splits)) {
                    reader.forEachRemaining(row -> changes.add(new OracleTable.Change(row.getRowKind(), PaimonValues.toJavaRow(read.readType(), row))));
                }
            }
            return changes;
        }

        List<String> catchUp()
                throws IOException
        {
            for (OracleTable.Change change : poll()) {
                if (change.kind().isRetract()) {
                    assertThat(rows.remove(change.row().getFirst())).as("the retracted row").isEqualTo(change.row());
                }
                else {
                    assertThat(rows.put(change.row().getFirst(), new ArrayList<>(change.row()))).as("the row that %s replaces unannounced", change).isNull();
                }
            }
            return TextRows.of(ImmutableList.copyOf(rows.values()));
        }
    }

    @TestFactory
    Stream<DynamicTest> testStreamFollowsEveryStatement()
    {
        return Stream.concat(
                        ENGINES.stream().map(engine -> engine + " changelog-producer=lookup"),
                        Stream.of(ENGINES.get(1) + " changelog-producer=full-compaction", ENGINES.getFirst() + " changelog-producer=lookup deletion-vectors.enabled=true", "ignore-delete=true changelog-producer=input"))
                .map(options -> DynamicTest.dynamicTest(options, () -> {
                    OracleTable table = create(options).insert(row(1, 10), row(2, 20), row(3, 30), row(4, 40));
                    Sql.alter(table, "EXECUTE compact");
                    Follower follower = new Follower(table);
                    assertThat(follower.catchUp()).hasSize(4);
                    // A record that no compaction has logged yet
                    table.commit(ImmutableMap.of("write-only", "true"), (_, writer) -> writer.write(GenericRow.of(0, 5)));
                    Sql.execute("UPDATE %s SET v = IF(k = 1, 1) WHERE k IN (1, 2)".formatted(table.name()));
                    Sql.execute("MERGE INTO %s USING (VALUES 3, 4, 9) s (id) ON k = id WHEN MATCHED AND k = 3 THEN DELETE WHEN MATCHED THEN UPDATE SET v = v - 1 WHEN NOT MATCHED THEN INSERT VALUES (id, 90)".formatted(table.name()));
                    Sql.alter(table, "EXECUTE compact");
                    String[] rows = {"0|5", "1|1", "2|null", "4|39", "9|90"};
                    Sql.assertBothRead(table, rows);
                    assertThat(follower.catchUp()).containsExactly(rows);
                    String changes = "SELECT k FROM TABLE(system.table_changes('test', '%s', 'auto', '1,%s')) WHERE _change_type = 'delete'";
                    assertThat(Sql.query(changes.formatted(table.name(), table.paimon().latestSnapshot().orElseThrow().id()))).containsExactly("3");
                    Sql.execute("DELETE FROM " + table.name());
                    assertThat(follower.catchUp()).isEmpty();
                }));
    }

    @Test
    void testInputsCannotCarryACorrection()
            throws IOException
    {
        String options = ENGINES.get(1) + " changelog-producer=input fields.v.ignore-retract=true";
        OracleTable downstream = create(options).insert(row(1, 10));
        downstream.write(new OracleTable.Change(RowKind.UPDATE_BEFORE, row(1, 10)), new OracleTable.Change(RowKind.UPDATE_AFTER, row(1, 5)));
        assertThat(downstream.read()).as("an engine that is given the correction as its input").containsExactly("1|10");

        OracleTable table = create(options).insert(row(1, 10));
        Follower follower = new Follower(table);
        assertThat(follower.poll()).hasSize(1);
        String update = "UPDATE %s SET v = 5".formatted(table.name());
        Sql.assertRefused(update, NOT_SUPPORTED, table.name(), "changelog-producer 'input'", "allow_changes_without_changelog");
        SharedCluster.get().execute(SharedCluster.get().sessionWith("allow_changes_without_changelog", "true"), update);
        Sql.assertBothRead(table, "1|5");
        assertThat(follower.poll()).isEmpty();
        PaimonAudit.assertNoFileMissingOrUnused(table);
    }

    @Test
    void testDocumentedErasureLeavesTheValueInNoFile()
            throws IOException
    {
        String guide = Files.readString(BuildOutput.projectRoot().resolve("docs/guides/correct-or-erase.md"));
        String steps = guide.substring(guide.indexOf("## Erase")).split("```sql\n", 2)[1].split("```", 2)[0];
        for (String kind : ImmutableList.of("primary-key=id bucket=1 merge-engine=partial-update changelog-producer=lookup", "primary-key=id bucket=1 changelog-producer=input", "primary-key=id bucket=1 deletion-vectors.enabled=true", "deletion-vectors.enabled=true", "deletion-vectors.enabled=true row-tracking.enabled=true data-evolution.enabled=true")) {
            // Nothing is compressed, so that the value shows wherever it is
            OracleTable table = Sql.oracle().createTable(uniqueName("erased"), "id INT, email STRING", (kind + " file.compression=none manifest.compression=null").split(" "))
                    .insert(row(1, "a@example.com"), row(2, "zed@secret"))
                    .insert(row(3, "c@example.com"));
            Supplier<List<Path>> holders = () -> ImmutableList.copyOf(Maps.filterValues(DirectoryImage.of(table.directory()).files(), content -> content.slice().indexOf(utf8Slice("zed@secret")) >= 0).keySet());
            assertThat(holders.get()).hasSizeGreaterThan(1);
            if (kind.contains("data-evolution")) {
                Sql.execute("UPDATE %s SET email = NULL WHERE id = 2".formatted(table.name()));
            }
            Splitter.on(';').trimResults().omitEmptyStrings().split(steps.replaceAll("\\bcustomers\\b", table.name())).forEach(Sql::execute);
            assertThat(holders.get()).as(kind).isEmpty();
            Sql.assertBothRead(table, "1|a@example.com", "3|c@example.com");
        }
    }

    private static OracleTable create(String options)
    {
        return Sql.oracle().createTable(uniqueName("corrected"), "k INT, v INT", ("primary-key=k bucket=1 " + options).split(" "));
    }
}
