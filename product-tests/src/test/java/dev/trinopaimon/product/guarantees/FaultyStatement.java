package dev.trinopaimon.product.guarantees;

import com.google.common.collect.ImmutableList;
import org.apache.paimon.table.FileStoreTable;

import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A statement on table {@code t (k, v)}, with what prepares for it and the rows that it leaves.
 *
 * @param effect holds exactly once the statement has committed, for one that changes no row
 */
record FaultyStatement(String name, List<String> setup, String sql, List<String> rowsAfter, Optional<Predicate<FileStoreTable>> effect, Recovery recovery)
{
    /**
     * How a user carries on after a failure.
     */
    enum Recovery
    {
        /**
         * The statement took one step or none, so the next write just works.
         */
        NEXT_WRITE,
        /**
         * The statement may have taken some of its steps, and is run again.
         */
        REPEAT,
        /**
         * {@code t} is a materialized view of table {@code s}, and is refreshed.
         */
        REFRESH,
    }

    // The sweep fills these in. They need a local warehouse.
    static final String OUTSIDE_DIRECTORY = "${outside}";
    static final String FIRST_COMMIT_TIME = "${first commit}";
    static final String LOSE_NEWEST_FILE = "${lose the newest data file}";

    static final List<String> MISSING_FILE = ImmutableList.of("a file is missing");
    static final List<String> NO_TABLE = ImmutableList.of("no table");

    private static final String KEY = "primary_key = ARRAY['k'], ";
    private static final String EXTERNAL = "data_file_external_paths = 'file://%s', data_file_external_paths_strategy = 'round-robin'".formatted(OUTSIDE_DIRECTORY);
    private static final String EXPIRE = "expire_snapshots(retention_threshold => '0s', retain_last => 1)";
    private static final String SOURCE = "CREATE TABLE s (k integer, v integer)";
    private static final String VIEW = "CREATE MATERIALIZED VIEW t AS SELECT k, v FROM s WHERE v > 0";
    private static final String REFRESH = "REFRESH MATERIALIZED VIEW t";
    private static final String MERGE =
            """
            MERGE INTO t USING (VALUES (1, 0), (2, 5), (3, 30)) s (k, v) ON t.k = s.k
            WHEN MATCHED AND s.v = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET v = t.v + s.v WHEN NOT MATCHED THEN INSERT VALUES (s.k, s.v)
            """;
    private static final String SELECT = " AS SELECT * FROM (VALUES (5, 50), (6, 60)) s (k, v)";

    static final List<FaultyStatement> ALL = ImmutableList.of(
            change("INSERT", filled(KEY + "bucket = '2'"), "INSERT INTO t VALUES (2, 22), (3, 30)", "1|10", "2|22", "3|30"),
            change("INSERT, dynamic buckets", filled(KEY + "bucket = '-1'"), "INSERT INTO t VALUES (3, 30)", "1|10", "2|20", "3|30"),
            change("MERGE", filled(KEY + "bucket = '1'"), MERGE, "2|25", "3|30"),
            change("MERGE, deletion vectors", filled(KEY + "bucket = '1', deletion_vectors_enabled = 'true'"), MERGE, "2|25", "3|30"),
            change("MERGE, append table", filled("bucket = '-1'"), MERGE, "2|25", "3|30"),
            change("MERGE, data evolution", filled("row_tracking_enabled = 'true', data_evolution_enabled = 'true'"), MERGE, "2|25", "3|30"),
            change("MERGE, row tracking and a range bitmap", filled("row_tracking_enabled = 'true', extra_properties = MAP(ARRAY['file-index.range-bitmap.columns'], ARRAY['v'])"), MERGE, "2|25", "3|30"),
            change(
                    "INSERT, variants, blobs and vectors",
                    ImmutableList.of(
                            """
                            CREATE TABLE t (k integer, v integer, doc variant, image varbinary, embedding array(real))
                            WITH (row_tracking_enabled = 'true', data_evolution_enabled = 'true', blob_field = 'image', vector_field = 'embedding',
                                extra_properties = MAP(ARRAY['field.embedding.vector-dim'], ARRAY['1']))
                            """),
                    "INSERT INTO t VALUES (1, 10, CAST(7 AS variant), X'CAFE', ARRAY[0.5])",
                    "1|10|7|cafe|[0.5]"),
            change("INSERT, Iceberg metadata", filled("metadata_iceberg_storage = 'table-location'"), "INSERT INTO t VALUES (3, 30)", "1|10", "2|20", "3|30"),
            change("INSERT, postponed buckets", filled(KEY + "bucket = '-2'"), "INSERT INTO t VALUES (2, 22), (3, 30)", "1|10", "2|22", "3|30"),
            change("CREATE TABLE", ImmutableList.of(), "CREATE TABLE t (k integer, v integer)"),
            change("CREATE TABLE AS", ImmutableList.of(), "CREATE TABLE t" + SELECT, "5|50", "6|60"),
            change("CREATE OR REPLACE", filled("bucket = '-1'"), "CREATE OR REPLACE TABLE t WITH (%s bucket = '1')".formatted(KEY) + SELECT, "5|50", "6|60"),
            change("CREATE OR REPLACE, other partitions", filled("bucket = '-1'"), "CREATE OR REPLACE TABLE t WITH (partitioned_by = ARRAY['k'])" + SELECT, "5|50", "6|60"),
            change("ALTER TABLE", filled(KEY + "bucket = '1'"), "ALTER TABLE t ADD COLUMN w integer", "1|10|null", "2|20|null"),
            drop("DROP TABLE", filled("bucket = '-1'"), "DROP TABLE t"),
            maintenance("compact", "compact", table -> table.latestSnapshot().orElseThrow().totalRecordCount() == 2),
            maintenance("rescale", "rescale(bucket => 2)", table -> table.store().newScan().plan().files().stream().allMatch(file -> file.totalBuckets() == 2)),
            maintenance(
                    "expire_snapshots",
                    EXPIRE,
                    table -> table.snapshotManager().earliestSnapshotId() == 3,
                    "ALTER TABLE t EXECUTE compact").inSteps(),
            maintenance(
                    "maintain",
                    "maintain",
                    table -> table.latestSnapshot().orElseThrow().totalRecordCount() == 2,
                    "ALTER TABLE t SET PROPERTIES write_only = 'true', compaction_total_size_threshold = '1 gb'").inSteps(),
            maintenance(
                    "rewrite_file_index",
                    "rewrite_file_index",
                    table -> table.store().newScan().plan().files().stream().allMatch(file -> file.file().embeddedIndex() != null),
                    "ALTER TABLE t SET PROPERTIES extra_properties = MAP(ARRAY['file-index.bitmap.columns'], ARRAY['v'])"),
            change("MERGE, rewritten with a changelog", filled(KEY + "bucket = '1', merge_engine = 'aggregation', changelog_producer = 'lookup'"), MERGE, "2|25", "3|30"),
            change(
                    "rollback",
                    filled(KEY + "bucket = '1'", "INSERT INTO t VALUES (1, 11)", "INSERT INTO t VALUES (3, 30)", "ALTER TABLE t EXECUTE create_tag(name => 'late')", "DELETE FROM t WHERE k = 2"),
                    "ALTER TABLE t EXECUTE rollback_to_snapshot(snapshot_id => 1)",
                    "1|10",
                    "2|20"),
            change("rollback_to_timestamp", filled(KEY + "bucket = '1'", "INSERT INTO t VALUES (1, 11)"), "ALTER TABLE t EXECUTE rollback_to_timestamp(%s)".formatted(FIRST_COMMIT_TIME), "1|10", "2|20"),
            change("MERGE, external paths", filled(KEY + "bucket = '1', " + EXTERNAL), MERGE, "2|25", "3|30"),
            maintenance("expire_snapshots, external paths", EXPIRE, table -> table.snapshotManager().earliestSnapshotId() == 4, "ALTER TABLE t SET PROPERTIES " + EXTERNAL, "INSERT INTO t VALUES (2, 20)", "ALTER TABLE t EXECUTE compact").inSteps(),
            drop("DROP TABLE, external paths", filled(EXTERNAL), "DROP TABLE t"),
            change(
                    "INSERT, with tags and expiry",
                    filled(KEY + "bucket = '1', snapshot_num_retained_min = '1', snapshot_num_retained_max = '1', full_compaction_delta_commits = '1', tag_automatic_creation = 'batch'"),
                    "INSERT INTO t VALUES (2, 22)",
                    "1|10",
                    "2|22"),
            maintenance("optimize_manifests", "optimize_manifests", table -> table.latestSnapshot().orElseThrow().id() >= 3).inSteps(),
            maintenance("reset_consumer", "reset_consumer('job', 2)", table -> table.consumerManager().consumer("job").orElseThrow().nextSnapshot() == 2, "ALTER TABLE t EXECUTE reset_consumer('job', 1)").inSteps(),
            maintenance(
                    "expire_tags",
                    "expire_tags(older_than => TIMESTAMP '2999-01-01 00:00:00 UTC')",
                    table -> table.tagManager().allTagNames().isEmpty(),
                    "ALTER TABLE t EXECUTE create_tag(name => 'old', snapshot_id => 1)",
                    "ALTER TABLE t EXECUTE compact",
                    "ALTER TABLE t EXECUTE " + EXPIRE).inSteps(),
            change("remove_unexisting_files", filled("bucket = '-1'", "INSERT INTO t VALUES (3, 30)", LOSE_NEWEST_FILE), "ALTER TABLE t EXECUTE remove_unexisting_files", "1|10", "2|20").inSteps(),
            change("mark_partition_done", filled("partitioned_by = ARRAY['k']"), "ALTER TABLE t EXECUTE mark_partition_done WHERE k = 1", "1|10", "2|20")
                    .withEffect(table -> new File(table.location().toUri().getPath(), "k=1/_SUCCESS").length() > 0)
                    .inSteps(),
            change("ANALYZE", filled("bucket = '-1'"), "ANALYZE t WITH (columns = ARRAY['v'])", "1|10", "2|20").withEffect(table -> table.statistics().isPresent()),
            change("CREATE BRANCH from a tag", filled("bucket = '-1'", "ALTER TABLE t EXECUTE create_tag(name => 'old')"), "CREATE BRANCH past WITH (tag = 'old') IN TABLE t", "1|10", "2|20")
                    .withEffect(table -> table.branchManager().branches().contains("past") && table.switchToBranch("past").latestSnapshot().isPresent())
                    .inSteps(),
            change("CREATE MATERIALIZED VIEW", ImmutableList.of(SOURCE), VIEW).ofView(),
            drop("DROP MATERIALIZED VIEW", refreshed(), "DROP MATERIALIZED VIEW t").ofView(),
            change("REFRESH, appending", refreshed("INSERT INTO s VALUES (3, 30)"), REFRESH, "1|10", "2|20", "3|30").ofView(),
            change("REFRESH, replacing", refreshed("DELETE FROM s WHERE k = 1"), REFRESH, "2|20").ofView());

    boolean needsLocalWarehouse()
    {
        return (setup + sql).contains("${");
    }

    /**
     * The statements that add the row (99, 99) after a failure.
     */
    List<String> nextWrite(boolean tableExists)
    {
        if (recovery == Recovery.REFRESH) {
            String insert = "INSERT INTO s VALUES (99, 99)";
            return tableExists ? ImmutableList.of(insert, REFRESH) : ImmutableList.of(VIEW, insert, REFRESH);
        }
        return ImmutableList.of(tableExists ? "INSERT INTO t (k, v) VALUES (99, 99)" : "CREATE TABLE t AS SELECT 99 k, 99 v");
    }

    private FaultyStatement withEffect(Predicate<FileStoreTable> newEffect)
    {
        return new FaultyStatement(name, setup, sql, rowsAfter, Optional.of(newEffect), recovery);
    }

    private FaultyStatement inSteps()
    {
        return new FaultyStatement(name, setup, sql, rowsAfter, effect, Recovery.REPEAT);
    }

    private FaultyStatement ofView()
    {
        return new FaultyStatement(name, setup, sql, rowsAfter, effect, Recovery.REFRESH);
    }

    private static FaultyStatement drop(String name, List<String> setup, String sql)
    {
        return new FaultyStatement(name, setup, sql, NO_TABLE, Optional.empty(), Recovery.NEXT_WRITE);
    }

    private static List<String> refreshed(String... more)
    {
        return ImmutableList.<String>builder().add(SOURCE, "INSERT INTO s VALUES (1, 10), (2, 20)", VIEW, REFRESH).add(more).build();
    }

    private static FaultyStatement change(String name, List<String> setup, String sql, String... rowsAfter)
    {
        return new FaultyStatement(name, setup, sql, ImmutableList.copyOf(rowsAfter), Optional.empty(), Recovery.NEXT_WRITE);
    }

    private static FaultyStatement maintenance(String name, String procedure, Predicate<FileStoreTable> effect, String... more)
    {
        List<String> setup = ImmutableList.<String>builder().addAll(filled(KEY + "bucket = '1'", "INSERT INTO t VALUES (1, 11)")).add(more).build();
        return new FaultyStatement(name, setup, "ALTER TABLE t EXECUTE " + procedure, ImmutableList.of("1|11", "2|20"), Optional.of(effect), Recovery.NEXT_WRITE);
    }

    private static List<String> filled(String properties, String... more)
    {
        return ImmutableList.<String>builder().add("CREATE TABLE t WITH (%s) AS SELECT * FROM (VALUES (1, 10), (2, 20)) s (k, v)".formatted(properties)).add(more).build();
    }
}
