package dev.trinopaimon.product.differential;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.trinopaimon.format.semantics.Layout;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.writer.testing.DirectoryImage;
import io.trino.Session;
import io.trino.testing.QueryFailedException;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.types.RowType;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

/**
 * Trino changes a table that Paimon wrote, and after each statement Paimon must read the rows that SQL prescribes, under their old row ids.
 */
final class WriteComparison
{
    /**
     * What the manual says that Trino refuses.
     */
    private static final Pattern REFUSALS = Pattern.compile("more than 100 files|its next compaction would not give the statement its SQL effect");

    private final SharedCluster cluster = SharedCluster.get();
    private final Choices choose;
    private final RandomTable definition;
    private final OracleTable table;
    private final Session session;
    private final String name;
    private final Consumer<String> log;

    /**
     * @param log is told each statement before it runs
     */
    WriteComparison(Choices choose, RandomTable definition, String database, OracleTable table, Consumer<String> log)
    {
        this.choose = choose;
        this.definition = definition;
        this.table = table;
        this.session = cluster.sessionWith("allow_changes_without_changelog", "true");
        this.name = RandomNames.quote(database) + "." + RandomNames.quote(table.name());
        this.log = log;
    }

    void run()
            throws Exception
    {
        CoreOptions options = table.paimon().coreOptions();
        // A write may compact, which uncovers hidden rows and changes the order in which records are combined
        boolean compactsFirst = definition.kind() == Layout.POSTPONE_BUCKET || options.needLookup() || combinesRecords() || choose.oneIn(3);
        List<Runnable> steps = new ArrayList<>(ImmutableList.of(this::update, this::deleteAndPutBack));
        if (compactsFirst) {
            compact();
        }
        else {
            steps.add(this::compact);
        }
        rescaleIfNeeded();
        choose.shuffled(steps).forEach(Runnable::run);
    }

    private void compact()
    {
        TableContent expected = table.paimon().primaryKeys().isEmpty() ? read() : rowsAfterPaimonCompacts();
        String sql = "ALTER TABLE %s EXECUTE compact".formatted(name);
        if (!table.paimon().coreOptions().needLookup() || !combinesRecords()) {
            check(sql, expected, expected.rows());
            return;
        }
        // A lookup compaction passes a key's only record through the engine if it rewrites the file, and not if it moves it. Each writer chooses for itself.
        TableContent unfolded = new TableContent(choose, definition, table.paimon().copy(ImmutableMap.of("deletion-vectors.merge-on-read", "true")));
        execute(sql);
        Multiset<String> allowed = Multisets.union(expected.project(expected.columns(), expected.rows()), expected.project(expected.columns(), unfolded.rows()));
        TableContent.assertRows(sql, expected.project(expected.columns(), read().rows()), allowed, OptionalInt.of(expected.rows().size()));
    }

    private TableContent rowsAfterPaimonCompacts()
    {
        DirectoryImage before = DirectoryImage.of(table.directory());
        try {
            OracleWriter writer = new OracleWriter(table);
            if (definition.kind() == Layout.POSTPONE_BUCKET) {
                writer.write(ImmutableMap.of("bucket", "1", "write-only", "true"), OracleRows.waitingRecords(table.paimon()));
            }
            writer.compact(ImmutableMap.of("write-only", "false"), true, () -> true);
            return new TableContent(choose, definition, table.paimon().rowType(), table.rows());
        }
        catch (Exception e) {
            throw new IllegalStateException(e);
        }
        finally {
            before.restore();
        }
    }

    private void rescaleIfNeeded()
    {
        int buckets = table.paimon().coreOptions().bucket();
        if (buckets > 0 && table.paimon().store().newScan().plan().files().stream().anyMatch(file -> file.totalBuckets() != buckets)) {
            TableContent before = read();
            check("ALTER TABLE %s EXECUTE rescale(bucket => %s)".formatted(name, buckets), before, before.rows());
        }
    }

    private void update()
    {
        TableContent before = read();
        TableSchema schema = table.paimon().schema();
        List<String> free = schema.fieldNames().stream().filter(column -> !schema.primaryKeys().contains(column) && !schema.partitionKeys().contains(column)).toList();
        List<ColumnPath> settable = before.columns(free).stream().filter(column -> column.type().isNullable() || SqlValues.hasLiteral(column.type())).toList();
        if (settable.isEmpty()) {
            return;
        }
        ColumnPath column = choose.of(settable);
        Optional<Object> value = Optional.of(column).filter(_ -> SqlValues.hasLiteral(column.type()) && !(column.type().isNullable() && choose.oneIn(4))).map(before::nextConstant);
        RandomFilters.Filter filter = nextFilter(before);
        String sql = "UPDATE %s SET %s = %s WHERE %s".formatted(name, RandomNames.quote(before.columnName(column)), value.map(constant -> SqlValues.literal(column.type(), constant)).orElse("NULL"), where(filter));
        check(sql, before, Lists.transform(before.rows(), row -> {
            List<Object> changed = new ArrayList<>(row);
            if (filter.matches(row)) {
                changed.set(column.indexes().getFirst(), value.orElse(null));
            }
            return changed;
        }));
    }

    private void deleteAndPutBack()
    {
        TableContent before = read();
        RandomFilters.Filter filter = nextFilter(before);
        List<ColumnPath> columns = before.columns(table.paimon().rowType().getFieldNames());
        OracleTable copy = cluster.oracle().table(SharedCluster.uniqueName("copy"));
        execute("CREATE TABLE %s AS SELECT * FROM %s WHERE %s".formatted(copy.name(), name, where(filter)));
        if (!check("DELETE FROM %s WHERE %s".formatted(name, where(filter)), before, before.rows().stream().filter(not(filter::matches)).toList())) {
            return;
        }
        // Only a MERGE adds a row as it is, whatever the engine
        String sql = combinesRecords() || choose.oneIn(3)
                ? "MERGE INTO %s n USING %s t ON false WHEN NOT MATCHED THEN INSERT VALUES (%s)".formatted(name, copy.name(), columns.stream().map(ColumnPath::sql).collect(joining(", ")))
                : "INSERT INTO %s TABLE %s".formatted(name, copy.name());
        if (execute(sql)) {
            TableContent.assertRows(sql, before.project(columns, read().rows()), before.project(columns, before.rows()), OptionalInt.empty());
        }
    }

    /**
     * Prefers a condition that holds for some rows but not for all.
     */
    private RandomFilters.Filter nextFilter(TableContent content)
    {
        List<RandomFilters.Filter> filters = Stream.generate(content.filters()::next).limit(5).toList();
        return filters.stream().filter(filter -> content.rows().stream().map(filter::matches).distinct().count() == 2).findFirst().orElse(filters.getFirst());
    }

    /**
     * An UPDATE or DELETE cannot give its table an alias.
     */
    private static String where(RandomFilters.Filter filter)
    {
        return filter.sql().replace("(t.\"", "(\"");
    }

    private boolean check(String sql, TableContent before, List<? extends List<?>> expected)
    {
        boolean done = execute(sql);
        TableContent.assertRows(sql, before.project(before.columns(), read().rows()), before.project(before.columns(), done ? expected : before.rows()), OptionalInt.empty());
        return done;
    }

    private boolean execute(String sql)
    {
        log.accept(sql);
        try {
            cluster.execute(session, sql);
            return true;
        }
        catch (QueryFailedException e) {
            if (!REFUSALS.matcher(e.getMessage()).find()) {
                throw e;
            }
            log.accept("refused: " + e.getMessage());
            return false;
        }
    }

    private boolean combinesRecords()
    {
        return EnumSet.of(CoreOptions.MergeEngine.PARTIAL_UPDATE, CoreOptions.MergeEngine.AGGREGATE).contains(table.paimon().coreOptions().mergeEngine());
    }

    private TableContent read()
    {
        FileStoreTable stored = table.paimon();
        if (!stored.coreOptions().rowTrackingEnabled()) {
            return new TableContent(choose, definition, stored);
        }
        RowType withIds = SpecialFields.rowTypeWithRowId(stored.rowType());
        return new TableContent(choose, definition, withIds, Lists.transform(EvolvingTable.trackedRows(table), row -> row.subList(0, withIds.getFieldCount())));
    }
}
