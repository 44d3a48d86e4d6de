package dev.trinopaimon.product.differential;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.semantics.Layout;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.PaimonValues;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.RowType;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

/**
 * Puts a {@link RandomTable} through random commits, deletes, compactions and schema changes, all by Paimon's library.
 */
public final class RandomHistory
{
    private final Choices choose;
    private final RandomTable definition;
    private final OracleTable oracle;
    private final OracleWriter writer;
    private final RandomSchemaChanges schemaChanges;
    private final Consumer<String> log;
    private final boolean indexed;
    private final Optional<Path> externalDirectory;

    /**
     * @param externalDirectory where some tables put some of their files
     * @param log is told each step before it runs
     */
    public RandomHistory(Choices choose, RandomTable definition, OracleTable oracle, Path externalDirectory, Consumer<String> log)
    {
        this.choose = choose;
        this.definition = definition;
        this.oracle = oracle;
        this.writer = new OracleWriter(oracle);
        this.schemaChanges = new RandomSchemaChanges(choose, definition, oracle, log);
        this.log = log;
        this.indexed = choose.oneIn(2);
        this.externalDirectory = Optional.of(externalDirectory).filter(_ -> choose.oneIn(8));
    }

    public void run(int steps)
            throws Exception
    {
        run(steps, () -> {});
    }

    public void run(int steps, Runnable afterWrite)
            throws Exception
    {
        write(writer);
        for (int step = 0; step < steps; step++) {
            switch (choose.between(0, 11)) {
                case 0, 1 -> compact();
                case 2, 3, 4 -> {
                    for (int remaining = choose.between(1, 3); remaining > 0; remaining--) {
                        schemaChanges.applyNext();
                    }
                }
                case 5, 6 -> changeLayout();
                default -> {
                    write(writer);
                    afterWrite.run();
                }
            }
        }
    }

    /**
     * Gives the table a branch that supplies the partitions which it lacks. Nothing may be written afterwards.
     */
    public void addFallbackBranch(PaimonOracle catalog, String database)
    {
        log.accept("fall back to a new branch");
        oracle.paimon().createBranch("fallback");
        write(new OracleWriter(catalog.table(database, oracle.name() + "$branch_fallback")));
        oracle.alter(SchemaChange.setOption("scan.fallback-branch", "fallback"));
    }

    /**
     * Changes the schema in ways after which Paimon can read the table but not compact it.
     */
    public void finish()
    {
        schemaChanges.allowDecimalOverflow();
        for (int remaining = choose.between(0, 2); remaining > 0; remaining--) {
            schemaChanges.applyNext();
        }
    }

    /**
     * Stores options like those of Paimon's commits, so that Trino's files get indexes and external paths too.
     */
    public void handOver()
    {
        Map<String, String> options = nextOptions();
        // Trino writes neither of these
        options.remove("file-index.bsi.columns");
        options.replace("file.compression", "lzo", "zstd");
        options.put("write-only", String.valueOf(choose.oneIn(2)));
        log.accept("set " + options);
        oracle.alter(options.entrySet().stream().map(option -> SchemaChange.setOption(option.getKey(), option.getValue())).toArray(SchemaChange[]::new));
    }

    private void write(OracleWriter target)
    {
        Map<String, String> options = nextOptions();
        // Skipping compaction piles up level 0
        options.put("write-only", String.valueOf(choose.oneIn(2)));
        if (definition.kind() == Layout.POSTPONE_BUCKET && !choose.oneIn(4)) {
            options.put("bucket", String.valueOf(choose.between(1, 4)));
        }
        else if (definition.kind() == Layout.POSTPONE_BUCKET) {
            // Postponed records go to Avro files whatever the format, so they need a codec that all formats have
            options.put("file.compression", "zstd");
        }
        List<OracleTable.Change> changes = nextChanges();
        log.accept("write %s records with %s".formatted(changes.size(), options));
        target.write(options, changes);
    }

    private void compact()
            throws Exception
    {
        Map<String, String> options = nextOptions();
        boolean full = choose.oneIn(2);
        log.accept("compact (full: %s) with %s".formatted(full, options));
        // Its own generator, because the number of buckets depends on Paimon's background threads
        Choices buckets = new Choices(new Random(choose.random().nextLong()));
        writer.compact(options, full, () -> !buckets.oneIn(4));
    }

    private void changeLayout()
            throws Exception
    {
        FileStoreTable table = oracle.paimon();
        boolean fixed = definition.kind() == Layout.FIXED_BUCKET || definition.kind() == Layout.BUCKETED_APPEND;
        if (table.primaryKeys().isEmpty() && table.coreOptions().deletionVectorsEnabled()) {
            log.accept("delete rows");
            Choices rows = new Choices(new Random(choose.random().nextLong()));
            writer.deleteRows(count -> {
                int oneIn = rows.of(ImmutableList.of(1, 2, 2, 5, 5, 1000));
                return LongStream.range(0, count).filter(_ -> rows.oneIn(oneIn));
            });
        }
        if (table.coreOptions().dataEvolutionEnabled()) {
            for (int remaining = choose.between(1, 3); remaining > 0; remaining--) {
                writeColumns(table);
            }
        }
        if (fixed) {
            int buckets = choose.between(1, 5);
            log.accept("set bucket to " + buckets);
            oracle.alter(SchemaChange.setOption("bucket", String.valueOf(buckets)));
        }
        if ((fixed || definition.kind() == Layout.UNAWARE_APPEND) && choose.oneIn(2)) {
            Map<String, String> options = nextOptions();
            List<OracleTable.Change> changes = nextChanges();
            // Few rows miss some partitions, which then keep their bucket count
            List<OracleTable.Change> rows = table.partitionKeys().isEmpty() ? changes : changes.stream().limit(2).toList();
            log.accept("overwrite with %s records and %s".formatted(rows.size(), options));
            writer.overwrite(options, rows);
        }
    }

    /**
     * Gives some columns of one row range new values, as Spark's MERGE does under data evolution.
     */
    private void writeColumns(FileStoreTable table)
    {
        Map<DataFileMeta, BinaryRow> partitions = table.store().newScan().plan().files().stream().collect(toImmutableMap(ManifestEntry::file, ManifestEntry::partition));
        DataFileMeta range = choose.of(EvolvingTable.anchors(ImmutableList.copyOf(partitions.keySet())));
        RowType columns = table.rowType().project(choose.some(Sets.difference(ImmutableSet.copyOf(table.rowType().getFieldNames()), ImmutableSet.copyOf(table.partitionKeys())), 3));
        Map<String, String> options = nextOptions(columns);
        log.accept("write columns %s from row %s with %s".formatted(columns.getFieldNames(), range.firstRowId(), options));
        List<GenericRow> values = Stream.generate(() -> PaimonValues.toPaimonRow(columns, definition.nextRow(columns))).limit(range.rowCount()).toList();
        EvolvingTable.writeColumns(table.copy(options), partitions.get(range), columns, range.nonNullFirstRowId(), values);
    }

    private List<OracleTable.Change> nextChanges()
    {
        return definition.nextChanges(oracle.paimon().rowType());
    }

    private Map<String, String> nextOptions()
    {
        return nextOptions(oracle.paimon().rowType());
    }

    private Map<String, String> nextOptions(RowType columns)
    {
        Map<String, String> options = definition.files().nextEncoding();
        options.putAll(definition.files().nextShredding(columns));
        if (indexed) {
            options.putAll(definition.files().nextIndexes(columns));
        }
        if (externalDirectory.isPresent() && choose.oneIn(2)) {
            options.put("data-file.external-paths", "file://" + externalDirectory.orElseThrow());
            options.put("data-file.external-paths.strategy", "round-robin");
        }
        return options;
    }
}
