package dev.trinopaimon.reader.engine;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.TrinoException;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * Random definitions and records. The kind and the values of each result must be those of Paimon's merge function,
 * for retractions too, since compaction stores them.
 */
final class TestEnginesAgainstPaimon
{
    private static final int SCALE = Integer.getInteger("engines.scale", 1);

    @TempDir
    private Path warehouse;

    @Test
    void testDeduplicate()
    {
        check(MergeEngineType.DEDUPLICATE, 15);
    }

    @Test
    void testFirstRow()
    {
        check(MergeEngineType.FIRST_ROW, 15);
    }

    @Test
    void testPartialUpdate()
    {
        check(MergeEngineType.PARTIAL_UPDATE, 100);
    }

    @Test
    void testAggregation()
    {
        check(MergeEngineType.AGGREGATION, 100);
    }

    private void check(MergeEngineType engine, int rounds)
    {
        for (int seed = 0; seed < rounds * SCALE; seed++) {
            try {
                checkRound(engine, seed);
            }
            catch (RuntimeException e) {
                throw new AssertionError("Failed with seed " + seed, e);
            }
        }
    }

    private void checkRound(MergeEngineType engine, int seed)
    {
        Random random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
        RandomTypes types = new RandomTypes(random, RandomValues.SCALAR_TYPES);
        AtomicInteger names = new AtomicInteger();
        RandomEngine definition = new RandomEngine(random, engine, () -> "c" + names.incrementAndGet(), types::scalar, types::any, true);
        if (engine != MergeEngineType.FIRST_ROW && random.nextInt(4) == 0) {
            definition.addSequenceFields();
        }
        List<RandomColumn> columns = new ArrayList<>(definition.columns());
        columns.add(new RandomColumn("k", DataTypes.INT(), () -> 7, false));
        Schema.Builder schema = Schema.newBuilder().primaryKey("k").options(definition.options());
        columns.forEach(column -> schema.column(column.name(), column.type()));
        EngineFixture fixture = new EngineFixture(new PaimonOracle(warehouse).createTable("t" + seed, schema));
        MergeEngines.validate(fixture.table().semantics());

        List<List<OracleTable.Change>> keys = new ArrayList<>();
        List<Optional<OracleTable.Change>> expected = new ArrayList<>();
        String context = "seed %s, %s".formatted(seed, definition.options());
        for (int key = 0; key < 40; key++) {
            List<OracleTable.Change> records = Stream.generate(() -> nextRecord(random, columns, definition.takesRetractions())).limit(random.nextInt(1, 8)).toList();
            try {
                expected.add(fixture.mergeInPaimon(records));
                keys.add(records);
            }
            catch (ArithmeticException | IllegalArgumentException | UnsupportedOperationException e) {
                // Paimon can fail on retracting a column of a row that the same record goes on to remove; we just remove it
                if (!definition.options().containsKey("partial-update.remove-record-on-sequence-group")) {
                    assertThatExceptionOfType(TrinoException.class).as("%s: Paimon fails with %s", context, e)
                            .isThrownBy(() -> fixture.merge(ImmutableList.of(records)))
                            .withMessageContaining("table test.t" + seed);
                }
            }
        }

        List<DataField> fields = fixture.table().schema().fields();
        for (int projection = 0; projection < 3; projection++) {
            List<Integer> indexes = IntStream.range(0, fields.size()).boxed().collect(toCollection(ArrayList::new));
            Collections.shuffle(indexes, random);
            List<Integer> wanted = indexes.subList(0, projection == 0 ? indexes.size() : random.nextInt(3));
            List<RandomColumn> wantedColumns = wanted.stream().map(columns::get).toList();
            List<Optional<OracleTable.Change>> actual = fixture.merge(keys, wanted.stream().map(fields::get).toList());
            for (int key = 0; key < keys.size(); key++) {
                List<OracleTable.Change> records = keys.get(key);
                assertThat(actual.get(key).map(result -> describe(result, wantedColumns)))
                        .as(() -> "%s, records %s".formatted(context, records.stream().map(change -> describe(change, columns)).toList()))
                        .isEqualTo(expected.get(key).map(result -> describe(new OracleTable.Change(result.kind(), wanted.stream().map(result.row()::get).toList()), wantedColumns)));
            }
        }
    }

    private static OracleTable.Change nextRecord(Random random, List<RandomColumn> columns, boolean retractions)
    {
        List<RowKind> kinds = retractions && random.nextInt(3) == 0
                ? ImmutableList.of(RowKind.DELETE, RowKind.UPDATE_BEFORE)
                : ImmutableList.of(RowKind.INSERT, RowKind.UPDATE_AFTER);
        return new OracleTable.Change(kinds.get(random.nextInt(2)), columns.stream().map(column -> column.values().get()).toList());
    }

    private static String describe(OracleTable.Change change, List<RandomColumn> columns)
    {
        return change.kind().shortString() + IntStream.range(0, columns.size())
                .mapToObj(index -> " %s=%s".formatted(columns.get(index).name(), TextRows.formatValue(columns.get(index).canonical(change.row().get(index)))))
                .collect(joining());
    }
}
