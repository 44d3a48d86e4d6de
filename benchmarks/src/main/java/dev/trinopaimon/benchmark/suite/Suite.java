package dev.trinopaimon.benchmark.suite;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.benchmark.data.BenchmarkTable;

import java.util.List;

import static dev.trinopaimon.benchmark.data.BenchmarkTable.APPEND;
import static dev.trinopaimon.benchmark.data.BenchmarkTable.APPEND_MANY_FILES;
import static dev.trinopaimon.benchmark.data.BenchmarkTable.COMPACTED;
import static dev.trinopaimon.benchmark.data.BenchmarkTable.PARTIAL_UPDATE;
import static dev.trinopaimon.benchmark.data.BenchmarkTable.SEQUENCE_FIELD;
import static dev.trinopaimon.benchmark.data.BenchmarkTable.STRING_KEY;
import static dev.trinopaimon.benchmark.data.BenchmarkTable.TWO_COLUMN_KEY;
import static java.util.Locale.ENGLISH;

/**
 * What can be named on the command line, with the generated tables that it needs.
 */
public enum Suite
{
    AGGREGATION("The group-by of the light suite alone", BenchmarkTable.LIGHT),
    LIGHT("4 buckets, a base and four runs that each change 5% of the keys", BenchmarkTable.LIGHT),
    HEAVY("1 bucket, a base and four runs that each change 50% of the keys", BenchmarkTable.HEAVY),
    LOOKUP("One key, and a 1% key range, of the light table", BenchmarkTable.LIGHT),
    UNMERGED("Compacted, append and deletion-vector tables", COMPACTED, APPEND, BenchmarkTable.DELETION_VECTORS),
    VARIANTS("The light table with other keys and merge engines", STRING_KEY, TWO_COLUMN_KEY, SEQUENCE_FIELD, BenchmarkTable.AGGREGATION, PARTIAL_UPDATE),
    STRING_KEYS("Group-by on a string key, a tenant-first key and one with a long common beginning", STRING_KEY, BenchmarkTable.TENANT_KEY, BenchmarkTable.LONG_PREFIX_KEY),
    COMMITS("The light table's group-by with a commit before each query", BenchmarkTable.LIGHT),
    REMOTE("Six statements on MinIO, with 30 ms added to each request", BenchmarkTable.STREAMED),
    TPCH("The 22 TPC-H queries, with 5% of orders and lineitem updated"),
    LOAD("Load 4 million rows in scattered key order into 4 buckets"),
    KEY_LOADS("Load 2 million rows whose keys have a common beginning, and a distinct one"),
    SMALL_WRITES("One-row INSERT and UPDATE on each kind of table, of 0.8 and 8 million keys"),
    MERGE("MERGE 5% of the keys of the compacted table", COMPACTED),
    COMPACTION("Full compaction of the light table, against Paimon's library", BenchmarkTable.LIGHT),
    ZORDER("Files that a two-column filter skips before and after z-ordering", APPEND_MANY_FILES),
    GROWTH_KEYS("The light table against one with ten times the keys", BenchmarkTable.LIGHT, BenchmarkTable.TENFOLD_KEYS),
    GROWTH_RUNS("The light table against one with its changes in 49 runs", BenchmarkTable.LIGHT, BenchmarkTable.FIFTY_RUNS),
    DASHBOARD("16 JDBC clients for a minute beside a writer, on 1 million keys", BenchmarkTable.DASHBOARD),
    PLANNING("100,000 files in 1,000 partitions, on a 1 GB heap", BenchmarkTable.ONE_PARTITION, BenchmarkTable.MANY_PARTITIONS),
    DATA_EVOLUTION("Scan 4 million rows in three column groups, and in plain files"),
    BLOB("Read a blob of 100 MB on a 1 GB heap"),
    HEALTH("sys.health over 100 and over 1,000 tables"),
    LARGE_LOADS("60 million rows into 4 buckets, 10 million into 2,000 partitions, on a 2 GB heap");

    private final String description;
    private final List<BenchmarkTable> tables;

    Suite(String description, BenchmarkTable... tables)
    {
        this.description = description;
        this.tables = ImmutableList.copyOf(tables);
    }

    public String argument()
    {
        return name().toLowerCase(ENGLISH).replace('_', '-');
    }

    public String description()
    {
        return description;
    }

    public List<BenchmarkTable> tables()
    {
        return tables;
    }

    public String serverHeap()
    {
        if (this == PLANNING || this == BLOB) {
            return "1g";
        }
        return this == LARGE_LOADS ? "2g" : "8g";
    }

    public void run(Bench bench)
            throws Exception
    {
        switch (this) {
            case AGGREGATION -> new ReadBenchmarks(bench).aggregation();
            case LIGHT -> new ReadBenchmarks(bench).light();
            case HEAVY, UNMERGED, VARIANTS -> new ReadBenchmarks(bench).scans(tables);
            case LOOKUP -> new ReadBenchmarks(bench).lookups();
            case STRING_KEYS -> new ReadBenchmarks(bench).groupBys(tables);
            case COMMITS -> new ReadBenchmarks(bench).betweenCommits();
            case REMOTE -> new RemoteBenchmark(bench, bench.slowStore().orElseThrow()).run();
            case KEY_LOADS -> new WriteBenchmarks(bench).keyLoads();
            case SMALL_WRITES -> new SmallWriteBenchmark(bench).run();
            case TPCH -> new TpchBenchmark(bench).run();
            case LOAD -> new WriteBenchmarks(bench).load();
            case MERGE -> new WriteBenchmarks(bench).merge();
            case COMPACTION -> new MaintenanceBenchmarks(bench).compaction();
            case ZORDER -> new MaintenanceBenchmarks(bench).zorder();
            case GROWTH_KEYS -> new GrowthBenchmarks(bench).keys();
            case GROWTH_RUNS -> new GrowthBenchmarks(bench).runs();
            case DASHBOARD -> new DashboardBenchmark(bench).run();
            case PLANNING -> new GrowthBenchmarks(bench).planning();
            case DATA_EVOLUTION -> new LakeBenchmarks(bench).dataEvolution();
            case BLOB -> new LakeBenchmarks(bench).largeBlob();
            case HEALTH -> new LakeBenchmarks(bench).catalogHealth();
            case LARGE_LOADS -> new WriteBenchmarks(bench).largeLoads();
        }
    }
}
