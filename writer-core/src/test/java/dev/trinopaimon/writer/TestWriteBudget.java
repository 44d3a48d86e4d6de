package dev.trinopaimon.writer;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Streams;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.memory.NodeMemory;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import dev.trinopaimon.writer.change.ChangeRequest;
import dev.trinopaimon.writer.change.RowChangeWriter;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.publish.Committer;
import dev.trinopaimon.writer.route.BaseFiles;
import dev.trinopaimon.writer.route.RowRouter;
import dev.trinopaimon.writer.testing.PendingWrite;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.type.Type;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestWriteBudget
{
    private static final int PAGES = 150;
    private static final int PAGE_ROWS = 200;
    private static final long BUDGET = 8 << 10;

    @TempDir
    private Path directory;

    @Test
    void testSpilledRunsBecomeOneFilePerBucket()
    {
        // Joining text shows whether records kept their order through the staged merge of many runs
        OracleTable table = create("primary-key=k", "bucket=2", "merge-engine=aggregation", "fields.v.aggregate-function=listagg", "changelog-producer=input");
        List<List<Object>> rows = randomRows(3000);
        List<BucketChange> changes = write(table, rows, Long.MAX_VALUE);

        assertThat(changes).hasSize(2).allMatch(change -> change.write().added().size() == 1);
        assertThat(changes.stream().flatMap(change -> change.write().changelog().stream()).mapToLong(DataFileMeta::rowCount).sum()).isEqualTo(rows.size());
        Map<Object, String> joined = new HashMap<>();
        rows.forEach(row -> joined.merge(row.getFirst(), (String) row.getLast(), (old, text) -> old + "," + text));
        assertThat(table.read()).isEqualTo(TextRows.of(joined.entrySet().stream().map(entry -> TextRows.row(entry.getKey(), entry.getValue())).toList()));
    }

    @Test
    void testSpilledRecordsCombineInSequenceFieldOrder()
    {
        // One key has more records than are held unmerged
        Random random = new Random(1);
        List<List<Object>> rows = IntStream.range(0, PAGES * PAGE_ROWS)
                .mapToObj(index -> TextRows.row(index % 2 == 0 ? 700 : random.nextInt(1500), random.nextInt(100_000), random.nextInt(4) == 0 ? "v" + index : null))
                .toList();
        for (String engine : ImmutableList.of("partial-update", "aggregation")) {
            PaimonOracle oracle = new PaimonOracle(directory.resolve(engine));
            List<String> options = new ArrayList<>(ImmutableList.of("primary-key=k", "bucket=1", "merge-engine=" + engine, "sequence.field=s"));
            if (engine.equals("aggregation")) {
                options.add("fields.v.aggregate-function=listagg");
            }
            OracleTable expected = oracle.createTable("expected", "k INT, s INT, v STRING", options.toArray(String[]::new)).insertAll(rows);
            options.add("write-buffer-size=" + BUDGET);
            OracleTable table = oracle.createTable("spilled", "k INT, s INT, v STRING", options.toArray(String[]::new));

            assertThat(getOnlyElement(write(table, rows, Long.MAX_VALUE)).write().added()).hasSize(1);
            assertThat(table.read()).as(engine).isEqualTo(expected.read());
        }
    }

    @Test
    void testSpillsDoNotChangeWhatRecordsCombineTo()
    {
        Random random = new Random(1);
        List<List<Object>> rows = IntStream.range(0, PAGES * PAGE_ROWS)
                .mapToObj(index -> TextRows.row(random.nextInt(1500), random.nextInt(100), random.nextInt(2) == 0 ? index : null, random.nextInt(20) == 0 ? "-D" : "+I"))
                .toList();
        List<String> definitions = ImmutableList.of(
                "merge-engine=partial-update fields.g.sequence-group=v fields.v.aggregate-function=last_non_null_value",
                "merge-engine=aggregation fields.v.aggregate-function=sum rowkind.field=op aggregation.remove-record-on-delete=true");
        for (String definition : definitions) {
            PaimonOracle oracle = new PaimonOracle(directory.resolve("lake" + definitions.indexOf(definition)));
            String[] options = Splitter.on(' ').splitToStream("primary-key=k bucket=1 " + definition).toArray(String[]::new);
            OracleTable expected = oracle.createTable("expected", "k INT, g INT, v INT, op STRING", options).insertAll(rows);
            OracleTable table = oracle.createTable("spilled", "k INT, g INT, v INT, op STRING", ObjectArrays.concat(options, "write-buffer-size=" + BUDGET));

            write(table, rows, Long.MAX_VALUE);
            assertThat(table.read()).as(definition).isEqualTo(expected.read());
        }
    }

    @Test
    void testFullBufferIsFlushedWithoutSpilling()
    {
        for (String option : ImmutableList.of("write-buffer-spillable=false", "write-buffer-spill.max-disk-size=20 kb")) {
            OracleTable table = create("primary-key=k", "bucket=1", option);
            List<List<Object>> rows = randomRows(500).subList(0, 20 * PAGE_ROWS);
            assertThat(getOnlyElement(write(table, rows, Long.MAX_VALUE)).write().added()).hasSizeGreaterThan(1);

            Map<Object, List<Object>> newest = new HashMap<>();
            rows.forEach(row -> newest.put(row.getFirst(), row));
            assertThat(table.read()).isEqualTo(TextRows.of(newest.values()));
        }
    }

    @Test
    void testPartitionsOfAppendTableKeepTheirOrder()
    {
        OracleTable table = create("partition=k");
        List<List<Object>> rows = randomRows(20);
        assertThat(write(table, rows, Long.MAX_VALUE)).hasSize(20).allMatch(change -> change.write().added().size() == 1);
        assertThat(table.rows().stream().collect(groupingBy(List::getFirst))).isEqualTo(rows.stream().collect(groupingBy(List::getFirst)));
    }

    @Test
    void testNodeLimitOverridesLargerBuffer()
    {
        OracleTable table = create("primary-key=k", "bucket=2", "write-buffer-size=1 gb");
        write(table, randomRows(100), BUDGET);
        assertThat(table.rows()).hasSize(100);
    }

    @Test
    void testNestedValuesSurviveSpilling()
    {
        org.apache.paimon.schema.Schema.Builder schema = org.apache.paimon.schema.Schema.newBuilder().column("k", DataTypes.INT());
        RandomValues.SCALAR_TYPES.forEach(type -> schema.column("c" + RandomValues.SCALAR_TYPES.indexOf(type), type));
        schema.column("nested", DataTypes.ARRAY(DataTypes.MAP(DataTypes.STRING(), DataTypes.ROW(DataTypes.INT(), DataTypes.STRING()))));
        OracleTable table = new PaimonOracle(directory.resolve("warehouse")).createTable("nested", schema, "primary-key=k", "bucket=1", "write-buffer-size=" + BUDGET);
        RandomValues values = new RandomValues(new Random(1));
        org.apache.paimon.types.RowType type = table.paimon().rowType();
        List<List<Object>> rows = new ArrayList<>();
        for (int k = 0; k < 3 * PAGE_ROWS; k++) {
            rows.add(new ArrayList<>(values.nextRow(type)));
            rows.getLast().set(0, k * 7 % (3 * PAGE_ROWS));
        }
        write(table, rows, Long.MAX_VALUE);
        assertThat(table.read()).isEqualTo(TextRows.of(rows));
    }

    @Test
    void testRowChangesPairUpAcrossSpills()
    {
        OracleTable table = create("primary-key=k", "bucket=1");
        List<List<Object>> rows = IntStream.range(0, 5000).mapToObj(k -> TextRows.row(k, "v" + k)).toList();
        write(table, rows, Long.MAX_VALUE);
        List<List<Object>> moved = new ArrayList<>(Lists.transform(rows, row -> TextRows.row((int) row.getFirst() + 1, row.getLast())));
        Collections.shuffle(moved, new Random(1));

        WriteContext context = context(table, WriteMode.CHANGE_ROWS, Long.MAX_VALUE);
        RowChangeWriter changes = RowChangeWriter.create(context, ChangeRequest.PLAIN);
        Streams.forEachPair(pages(table, moved).stream(), pages(table, rows).stream(), (added, removed) -> {
            changes.insert(added);
            changes.delete(Pages.firstChannels(removed, 1));
            assertThat(changes.writer().retainedBytes()).isLessThanOrEqualTo(BUDGET);
        });
        new Committer(context.table(), CommitHooks.NONE).changeRows(context.base().snapshot(), changes.writer().finish());
        assertThat(table.read()).isEqualTo(TextRows.of(moved));
    }

    @Test
    @Timeout(60)
    void testIdleWriterSpillsWhenOthersNeedTheMemory()
            throws InterruptedException
    {
        OracleTable table = create("primary-key=k", "bucket=1", "write-buffer-size=1 gb");
        NodeMemory memory = NodeMemory.isolated(4 << 20, 4 << 20, Duration.ZERO);
        WriteContext context = context(table, WriteMode.APPEND, memory);
        InsertWriter inserts = new InsertWriter(context);
        pages(table, randomRows(100)).forEach(inserts::insert);
        assertThat(memory.bufferedBytes()).isGreaterThan(1 << 20);

        try (NodeMemory.Reservation index = memory.forStatement("an index")) {
            index.setBytes(7 << 19);
            while (memory.bufferedBytes() > 0) {
                Thread.sleep(10);
            }
        }
        new Committer(context.table(), CommitHooks.NONE).insert(context.base().snapshot(), inserts.writer().finish());
        assertThat(table.rows()).hasSize(100);
        assertThat(memory.requiredBytes()).isZero();
    }

    @Test
    void testKeysMoveBetweenPartitionsInPasses()
    {
        OracleTable table = create("primary-key=k", "partition=v", "write-buffer-size=256 kb");
        // Less than all keys need at once
        NodeMemory memory = NodeMemory.isolated(2 << 20, 1 << 20, Duration.ZERO);
        int keys = 30_000;
        List<List<Object>> rows = IntStream.range(0, 2 * keys).mapToObj(index -> TextRows.row(index % keys, "p" + (index / keys + index % 2))).toList();
        WriteContext insert = context(table, WriteMode.APPEND, memory);
        InsertWriter inserts = new InsertWriter(insert);
        pages(table, rows).forEach(inserts::insert);
        new Committer(insert.table(), CommitHooks.NONE).insert(insert.base().snapshot(), inserts.writer().finish());
        List<List<Object>> newest = rows.subList(keys, 2 * keys);
        assertThat(table.read()).isEqualTo(TextRows.of(newest));

        List<List<Object>> moved = Lists.transform(newest, row -> TextRows.row((int) row.getFirst() + 1, row.getLast()));
        WriteContext update = context(table, WriteMode.CHANGE_ROWS, memory);
        RowChangeWriter changes = RowChangeWriter.create(update, ChangeRequest.PLAIN);
        pages(table, moved).forEach(changes::insert);
        pages(table, newest).forEach(changes::delete);
        new Committer(update.table(), CommitHooks.NONE).changeRows(update.base().snapshot(), changes.writer().finish());
        assertThat(table.read()).isEqualTo(TextRows.of(moved));

        RowChangeWriter duplicates = RowChangeWriter.create(context(table, WriteMode.CHANGE_ROWS, memory), ChangeRequest.PLAIN);
        pages(table, IntStream.range(keys, 2 * keys).mapToObj(key -> TextRows.row(key, "other")).toList()).forEach(duplicates::insert);
        assertThatThrownBy(duplicates.writer()::finish).hasMessageContaining("two rows with the primary key k = " + keys);
        duplicates.writer().abort();
        assertThat(memory.requiredBytes() + memory.bufferedBytes()).isZero();
    }

    @Test
    void testWritersShareOneHashIndexUntilTheLastEnds()
    {
        int keys = 10_000;
        OracleTable table = create("primary-key=k");
        PendingWrite.write(table.open(), WriteMode.APPEND, BucketCompactor.NONE, IntStream.range(0, keys).mapToObj(key -> TextRows.row(key, "v")).toList()).commit();
        List<Page> rows = pages(table, IntStream.range(0, 5000).mapToObj(key -> TextRows.row(key, "w")).toList());

        NodeMemory memory = NodeMemory.isolated(1 << 20, 1 << 20, Duration.ZERO);
        WriteContext context = context(table, WriteMode.APPEND, memory);
        InsertWriter oneRow = new InsertWriter(context);
        oneRow.insert(rows.getFirst().getRegion(0, 1));
        assertThat(memory.requiredBytes()).as("one key is found without a map").isZero();
        oneRow.writer().abort();

        List<InsertWriter> writers = ImmutableList.of(new InsertWriter(context), new InsertWriter(context));
        writers.forEach(writer -> rows.forEach(writer::insert));
        writers.getFirst().writer().abort();
        assertThat(memory.requiredBytes()).isBetween(8L * keys, 16L * keys);
        writers.getLast().writer().finish();
        assertThat(memory.requiredBytes()).isZero();

        // An exchange may route rows while no writer runs on its node
        RowRouter exchange = new RowRouter(context(table, WriteMode.APPEND, memory).base(), 1);
        rows.forEach(page -> IntStream.range(0, page.getPositionCount()).forEach(position -> exchange.slot(page.getColumns(new int[0]), page.getColumns(0), position)));
        assertThat(memory.requiredBytes()).isZero();

        InsertWriter tooLarge = new InsertWriter(context(table, WriteMode.APPEND, NodeMemory.isolated(keys, keys, Duration.ZERO)));
        assertThatThrownBy(() -> rows.forEach(tooLarge::insert)).hasMessageContainingAll("hash index of table test." + table.name(), "paimon.max-node-memory");
    }

    @Test
    void testAbortLeavesNoFile()
            throws IOException
    {
        OracleTable table = create("primary-key=k", "changelog-producer=input");
        InsertWriter inserts = new InsertWriter(context(table, WriteMode.APPEND, Long.MAX_VALUE));
        pages(table, randomRows(500)).subList(0, 5).forEach(inserts::insert);
        assertThat(getOnlyElement(inserts.writer().finish()).write().indexFiles()).hasSize(1);
        inserts.writer().abort();
        try (Stream<Path> files = Files.walk(directory)) {
            assertThat(files.filter(Files::isRegularFile)).map(file -> file.getFileName().toString()).containsExactly("schema-0");
        }
    }

    @Test
    void testUnusableSpillDirectoryIsNamed()
            throws IOException
    {
        OracleTable table = create("primary-key=k", "bucket=1");
        Path blocked = Files.createFile(directory.resolve("spill"));
        assertThatThrownBy(() -> write(table, randomRows(500), Long.MAX_VALUE))
                .isInstanceOf(TrinoException.class)
                .hasMessageContainingAll(table.name(), "failed to spill to " + blocked);
    }

    private OracleTable create(String... options)
    {
        String[] all = ObjectArrays.concat("write-buffer-size=" + BUDGET, options);
        return new PaimonOracle(directory.resolve("warehouse")).createTable("t" + Math.abs(Arrays.hashCode(options)), "k INT, v STRING", all);
    }

    private static List<List<Object>> randomRows(int keys)
    {
        Random random = new Random(keys);
        return IntStream.range(0, PAGES * PAGE_ROWS).mapToObj(index -> TextRows.row(random.nextInt(keys), "v" + index)).toList();
    }

    private List<BucketChange> write(OracleTable table, List<List<Object>> rows, long nodeLimit)
    {
        WriteContext context = context(table, WriteMode.APPEND, nodeLimit);
        InsertWriter inserts = new InsertWriter(context);
        for (Page page : pages(table, rows)) {
            inserts.insert(page);
            // The open file of an append table comes on top
            if (context.table().schema().hasPrimaryKey()) {
                assertThat(inserts.writer().retainedBytes()).isLessThanOrEqualTo(BUDGET);
            }
        }
        List<BucketChange> changes = inserts.writer().finish();
        new Committer(context.table(), CommitHooks.NONE).insert(context.base().snapshot(), changes);
        return changes;
    }

    private WriteContext context(OracleTable oracle, WriteMode mode, long bufferLimit)
    {
        return context(oracle, mode, NodeMemory.isolated(Long.MAX_VALUE, bufferLimit, Duration.ZERO));
    }

    private WriteContext context(OracleTable oracle, WriteMode mode, NodeMemory memory)
    {
        Table opened = oracle.open();
        Table table = new Table(opened.environment().withMemory(memory), opened.name(), opened.paths(), opened.schema());
        return new WriteContext(new BaseFiles(table, table.snapshots().latest()), mode, 1, BucketCompactor.NONE, directory.resolve("spill"));
    }

    private static List<Page> pages(OracleTable table, List<List<Object>> rows)
    {
        List<Type> types = StorageTypes.of(table.open().schema().fields());
        return Lists.partition(rows, PAGE_ROWS).stream().map(page -> BlockValues.toPage(types, page)).toList();
    }
}
