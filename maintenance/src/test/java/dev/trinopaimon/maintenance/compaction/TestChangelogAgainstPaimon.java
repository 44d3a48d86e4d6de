package dev.trinopaimon.maintenance.compaction;

import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.OracleTable.Change;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.reader.engine.RandomColumn;
import dev.trinopaimon.reader.engine.RandomEngine;
import dev.trinopaimon.reader.engine.RandomTypes;
import dev.trinopaimon.writer.testing.DirectoryImage;
import dev.trinopaimon.writer.testing.PaimonAudit;
import dev.trinopaimon.writer.testing.PendingWrite;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static java.util.Locale.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

/**
 * Random engines and records. Paimon and the connector each compact or write the same state of a table, and must leave the same
 * changelog and rows. The property {@code changelog.seeds} runs more of them.
 */
final class TestChangelogAgainstPaimon
{
    private static final int SEEDS = Integer.getInteger("changelog.seeds", 1);
    private static final int KEYS = 12;

    @TempDir
    private Path warehouse;

    @TestFactory
    Stream<DynamicTest> testRandomTables()
    {
        List<DynamicTest> tests = new ArrayList<>();
        for (MergeEngineType engine : MergeEngineType.values()) {
            for (ChangelogProducer producer : List.of(ChangelogProducer.LOOKUP, ChangelogProducer.FULL_COMPACTION, ChangelogProducer.INPUT)) {
                boolean combines = engine == MergeEngineType.PARTIAL_UPDATE || engine == MergeEngineType.AGGREGATION;
                int seeds = engine == MergeEngineType.FIRST_ROW && producer != ChangelogProducer.LOOKUP ? 0 : (combines && producer == ChangelogProducer.LOOKUP ? 3 : 1);
                for (int seed = 0; seed < seeds * SEEDS; seed++) {
                    String name = "%s_%s_%s".formatted(engine, producer, seed).toLowerCase(ENGLISH);
                    tests.add(dynamicTest(name, () -> new Trial(name, engine, producer).run()));
                }
            }
        }
        return tests.stream();
    }

    @Test
    void testFirstRecordOfAKeyIsFolded()
    {
        for (String lookup : List.of("changelog-producer=lookup", "deletion-vectors.enabled=true")) {
            OracleTable table = new PaimonOracle(warehouse).createTable(
                    lookup.substring(0, 8), "k INT, n INT", "primary-key=k", "bucket=1", "write-only=true", "merge-engine=aggregation", "fields.n.aggregate-function=sum", lookup);
            table.write(Change.delete(1, 5), Change.insert(2, 7));
            Compactions.compact(table, Strategy.MINOR);
            assertThat(table.read()).containsExactly("1|-5", "2|7");
        }
    }

    @Test
    void testMergeCannotInsertARowThatTheLookupWouldChange()
    {
        OracleTable table = new PaimonOracle(warehouse).createTable(
                "t", "k INT, v INT, g INT", "primary-key=k", "bucket=1", "merge-engine=partial-update", "fields.g.sequence-group=v", "changelog-producer=lookup");
        assertThatThrownBy(() -> PendingWrite.mergeInsert(table, row(1, 5, null))).hasMessageContaining("would not give the statement its SQL effect");
        PendingWrite.mergeInsert(table, row(1, 5, 1), row(2, null, null)).commit();
        Compactions.compact(table, Strategy.MINOR);
        assertThat(PaimonAudit.changesFrom(table, 1)).containsExactly("+I 1|5|1", "+I 2|null|null");
    }

    private final class Trial
    {
        private final Random random;
        private final RandomEngine definition;
        private final ChangelogProducer producer;
        private final List<RandomColumn> columns = new ArrayList<>();
        private final OracleTable table;

        Trial(String name, MergeEngineType engine, ChangelogProducer producer)
        {
            this.random = new Random(name.hashCode() * 0x9E37_79B9_7F4A_7C15L);
            this.producer = producer;
            RandomTypes types = new RandomTypes(random, List.of(DataTypes.INT(), DataTypes.BIGINT(), DataTypes.DOUBLE(), DataTypes.STRING(), DataTypes.BYTES()));
            AtomicInteger names = new AtomicInteger();
            this.definition = new RandomEngine(random, engine, () -> "c" + names.incrementAndGet(), types::scalar, types::any, false);
            if (engine != MergeEngineType.FIRST_ROW && random.nextInt(3) == 0) {
                definition.addSequenceFields();
            }
            columns.add(new RandomColumn("k", DataTypes.INT(), () -> random.nextInt(KEYS), false));
            columns.addAll(definition.columns());
            Schema.Builder schema = Schema.newBuilder().primaryKey("k").options(definition.options())
                    .option("bucket", "1")
                    .option("write-only", "true")
                    .option("num-sorted-run.compaction-trigger", "3")
                    .option("changelog-producer", OptionValues.spelling(producer));
            if (producer == ChangelogProducer.INPUT) {
                columns.add(new RandomColumn("kind", DataTypes.STRING(), () -> nextKind().shortString(), false));
                schema.option("rowkind.field", "kind");
            }
            else {
                // The order of such an array decides whether a row counts as changed
                boolean comparable = columns.stream().noneMatch(RandomColumn::unordered);
                schema.option("changelog-producer.row-deduplicate", String.valueOf(random.nextBoolean() && comparable));
            }
            if (producer == ChangelogProducer.LOOKUP && engine != MergeEngineType.FIRST_ROW) {
                schema.option("deletion-vectors.enabled", String.valueOf(random.nextInt(3) == 0));
            }
            columns.forEach(column -> schema.column(column.name(), column.type()));
            this.table = new PaimonOracle(warehouse).createTable(name, schema);
        }

        void run()
        {
            for (int round = 0; round < 4; round++) {
                if (producer == ChangelogProducer.INPUT) {
                    List<List<Object>> rows = Stream.generate(this::nextRow).limit(20).toList();
                    compare(() -> table.insertAll(rows), () -> PendingWrite.insertPages(table.open(), List.of(rows)).commit());
                    continue;
                }
                for (int commits = random.nextInt(1, 3); commits > 0; commits--) {
                    table.write(Stream.generate(() -> new Change(nextKind(), nextRow())).limit(random.nextInt(1, 10)).toList());
                }
                boolean full = producer == ChangelogProducer.FULL_COMPACTION || random.nextInt(4) == 0;
                compare(() -> table.compact(full), () -> Compactions.compact(table, full ? Strategy.FULL : Strategy.MINOR));
            }
        }

        private void compare(Runnable byPaimon, Runnable byConnector)
        {
            long next = table.open().snapshots().latest().map(Snapshot::id).orElse(0L) + 1;
            DirectoryImage before = DirectoryImage.of(table.directory());
            byPaimon.run();
            List<String> expected = changesAndRows(next);
            before.restore();
            byConnector.run();
            assertThat(changesAndRows(next)).as("snapshot %s with %s", next, table.paimon().options()).isEqualTo(expected);
        }

        private List<String> changesAndRows(long snapshot)
        {
            List<String> lines = new ArrayList<>();
            PaimonAudit.recordsFrom(table, snapshot).forEach(change -> lines.add(change.kind().shortString() + " " + describe(change.row())));
            table.rows().stream().map(this::describe).sorted().forEach(lines::add);
            return lines;
        }

        private String describe(List<?> row)
        {
            return TextRows.format(IntStream.range(0, row.size()).mapToObj(index -> columns.get(index).canonical(row.get(index))).toList());
        }

        private List<Object> nextRow()
        {
            return columns.stream().map(column -> column.values().get()).toList();
        }

        private RowKind nextKind()
        {
            if (definition.takesRetractions() && random.nextInt(4) == 0) {
                return definition.takesUpdateBefore() && random.nextBoolean() ? RowKind.UPDATE_BEFORE : RowKind.DELETE;
            }
            return random.nextBoolean() ? RowKind.INSERT : RowKind.UPDATE_AFTER;
        }
    }
}
