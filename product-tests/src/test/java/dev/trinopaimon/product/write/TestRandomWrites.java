package dev.trinopaimon.product.write;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.IcebergOptions;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.semantics.Layout;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.product.differential.OracleWriter;
import dev.trinopaimon.product.features.IcebergReader;
import dev.trinopaimon.product.write.TableModel.Row;
import io.trino.Session;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

/**
 * Mixes SQL statements with commits of Paimon's library, and holds both readers to a model after each.
 * {@code -Dwrite.seed} and {@code -Dwrite.rounds} explore further.
 */
final class TestRandomWrites
{
    private static final long SEED = Long.getLong("write.seed", 1);
    private static final int ROUNDS = Integer.getInteger("write.rounds", 1);
    private static final String KEY = "primary-key=k,p partition=p ";
    private static final List<String> TABLES = ImmutableList.of(
            KEY + "bucket=3",
            "primary-key=p,k bucket=2 bucket-key=k bucket-function.type=mod file.format=orc",
            KEY + "dynamic-bucket.target-row-num=3",
            "primary-key=k partition=p dynamic-bucket.target-row-num=4",
            "primary-key=k partition=p merge-engine=partial-update",
            KEY + "bucket=-2 postpone.default-bucket-num=2",
            KEY + "bucket=2 bucket-function.type=hive deletion-vectors.enabled=true",
            KEY + "bucket=1 merge-engine=first-row",
            KEY + "bucket=1 merge-engine=partial-update partial-update.remove-record-on-delete=true",
            KEY + "bucket=1 merge-engine=aggregation fields.v.aggregate-function=sum",
            KEY + "bucket=1 sequence.field=s file.format=avro",
            "partition=p",
            "partition=p deletion-vectors.enabled=true",
            "partition=p bucket=2 bucket-key=k",
            "partition=p metadata.iceberg.storage=table-location");

    private enum Step
    {
        INSERT, OVERWRITE, LIBRARY_WRITE, UPDATE, MOVE, DELETE, MERGE, LIBRARY_COMPACTION
    }

    @TestFactory
    Stream<DynamicTest> testStatementsAgreeWithModel()
    {
        return TABLES.stream().map(options -> dynamicTest(options, () -> new Run(options).run()));
    }

    private static final class Run
    {
        private final Random random;
        private final WrittenTable table;
        private final Table format;
        private final TableModel model;
        private final List<String> history = new ArrayList<>();
        private int clock = 100;

        Run(String options)
        {
            this.random = new Random(SEED * 31 + options.hashCode());
            this.table = WrittenTable.byPaimon("k INT, p INT, s INT, v BIGINT", options.split(" "));
            this.format = table.oracle().open();
            this.model = new TableModel(format);
            history.add("seed %s, %s".formatted(SEED, options));
        }

        void run()
                throws Exception
        {
            List<Step> steps = new ArrayList<>();
            IntStream.range(0, ROUNDS).forEach(_ -> steps.addAll(EnumSet.complementOf(EnumSet.of(Step.LIBRARY_COMPACTION))));
            steps.addAll(Collections.nCopies(ROUNDS - 1, Step.LIBRARY_COMPACTION));
            Collections.shuffle(steps, random);
            steps.addFirst(Step.INSERT);
            steps.add(Step.LIBRARY_COMPACTION);
            for (Step step : steps) {
                clock += 10;
                history.add(step.name());
                take(step);
                table.assertRows(model.text(), String.join("\n", history));
                if (IcebergOptions.isMirrored(format.options())) {
                    assertThat(Sql.query("TABLE " + IcebergReader.get().register(table.oracle(), table.oracle().directory()))).as("read by Iceberg: %s", history).isEqualTo(model.text());
                }
            }
        }

        private void take(Step step)
                throws Exception
        {
            int remainder = random.nextInt(3);
            Predicate<Row> chosen = row -> row.k() % 3 == remainder;
            String where = " WHERE k % 3 = " + remainder;
            switch (step) {
                case INSERT -> insert(SharedCluster.get().session(), newRows(3), _ -> false);
                case OVERWRITE -> {
                    if (format.semantics().layout() != Layout.CROSS_PARTITION) {
                        insert(SharedCluster.get().sessionWith("insert_existing_partitions_behavior", "OVERWRITE"), newRows(1), row -> row.p() == 0 || format.schema().partitionKeys().isEmpty());
                    }
                }
                case LIBRARY_WRITE -> libraryWrite();
                case UPDATE -> {
                    int shift = random.nextInt(-1, 2);
                    update("UPDATE %s SET v = nullif(k % 4, 0), s = s + " + shift + where, chosen, row -> new Row(row.k(), row.p(), row.s() + shift, Optional.of(row.k() % 4L).filter(v -> v != 0)));
                }
                case MOVE -> {
                    int shift = ImmutableList.of(0, 1, 3, 30).get(random.nextInt(4));
                    int turn = random.nextInt(2);
                    update("UPDATE %s SET k = k + " + shift + ", p = (p + " + turn + ") % 3" + where, chosen, row -> new Row(row.k() + shift, (row.p() + turn) % 3, row.s(), row.v()));
                }
                case DELETE -> change("DELETE FROM %s" + where, model.rows().stream().filter(chosen.negate()).toList(), model.rows().stream().filter(chosen).count());
                case MERGE -> merge();
                case LIBRARY_COMPACTION -> libraryCompaction();
            }
        }

        /**
         * Rows have distinct keys, since SQL gives the rows of one statement no order.
         */
        private List<Row> newRows(int partitions)
        {
            return random.ints(0, 20).distinct().limit(12)
                    .boxed().toList().stream()
                    .map(k -> new Row(k, random.nextInt(partitions), clock, random.nextInt(4) == 0 ? Optional.empty() : Optional.of(random.nextLong(100))))
                    .toList();
        }

        private void insert(Session session, List<Row> rows, Predicate<Row> replaced)
        {
            String sql = "INSERT INTO " + table.name() + " VALUES " + values(rows);
            history.add(sql);
            SharedCluster.get().execute(session, sql);
            model.delete(replaced);
            rows.forEach(model::insert);
        }

        private void update(String sql, Predicate<Row> chosen, UnaryOperator<Row> update)
        {
            change(sql, model.rows().stream().map(row -> chosen.test(row) ? update.apply(row) : row).toList(), model.rows().stream().filter(chosen).count());
        }

        private void merge()
        {
            Map<Integer, Row> source = Maps.uniqueIndex(newRows(3), Row::k);
            Set<Integer> matched = new HashSet<>();
            List<Row> outcome = new ArrayList<>();
            int count = 0;
            for (Row row : model.rows()) {
                Row match = source.get(row.k());
                if (match == null) {
                    outcome.add(row);
                    continue;
                }
                count++;
                matched.add(row.k());
                if (match.p() != 0) {
                    outcome.add(new Row(row.k(), row.p(), match.s(), match.v()));
                }
            }
            source.values().stream().filter(row -> !matched.contains(row.k())).forEach(outcome::add);
            change(
                    "MERGE INTO %s t USING (VALUES " + values(source.values()) + ") n(k, p, s, v) ON t.k = n.k WHEN MATCHED AND n.p = 0 THEN DELETE " +
                            "WHEN MATCHED THEN UPDATE SET s = n.s, v = n.v WHEN NOT MATCHED THEN INSERT VALUES (n.k, n.p, n.s, n.v)",
                    outcome,
                    count + source.size() - matched.size());
        }

        private void change(String sql, List<Row> outcome, long count)
        {
            history.add(sql);
            if (model.tryReplace(outcome)) {
                table.update(sql, count);
            }
            else {
                table.assertFails(sql, CONSTRAINT_VIOLATION, "two rows with the primary key");
            }
        }

        private void libraryWrite()
        {
            boolean deletes = model.hasKey() && format.options().get(CoreOptions.MERGE_ENGINE) == MergeEngineType.DEDUPLICATE;
            List<OracleTable.Change> changes = new ArrayList<>();
            if (deletes && !model.rows().isEmpty()) {
                Row victim = model.rows().get(random.nextInt(model.rows().size()));
                changes.add(OracleTable.Change.delete(victim.values().toArray()));
                model.delete(victim::equals);
            }
            for (Row row : newRows(3)) {
                changes.add(OracleTable.Change.insert(row.values().toArray()));
                model.insert(row);
            }
            history.add(changes.toString());
            library().write(format.semantics().layout() == Layout.POSTPONE_BUCKET ? ImmutableMap.of("bucket", "2") : ImmutableMap.of(), changes);
        }

        private void libraryCompaction()
                throws Exception
        {
            // The library's plain compaction of an append table does not apply deletion vectors
            if (model.hasKey() || !format.options().get(CoreOptions.DELETION_VECTORS)) {
                library().compact(ImmutableMap.of(), true, () -> true);
            }
        }

        /**
         * Trino's Iceberg connector opens no path that lacks a scheme.
         */
        private OracleWriter library()
        {
            return new OracleWriter(new PaimonOracle(Sql.oracle().warehouse(), "file://").table(table.name()));
        }

        private static String values(Collection<Row> rows)
        {
            return rows.stream().map(Row::sql).collect(joining(", "));
        }
    }
}
