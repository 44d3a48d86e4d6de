package dev.trinopaimon.product.guarantees;

import com.google.common.collect.ImmutableList;
import org.apache.paimon.table.FileStoreTable;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A statement on table {@code t (k, v)}, with what prepares for it and the rows that it leaves.
 *
 * @param effect holds exactly once the statement has committed, for one that changes no row
 */
record FaultyStatement(String name, List<String> setup, String sql, List<String> rowsAfter, Optional<Predicate<FileStoreTable>> effect)
{
    static final List<String> NO_TABLE = ImmutableList.of("no table");

    private static final String KEY = "primary_key = ARRAY['k'], ";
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
            new FaultyStatement("DROP TABLE", filled("bucket = '-1'"), "DROP TABLE t", NO_TABLE, Optional.empty()),
            maintenance("compact", "compact", table -> table.latestSnapshot().orElseThrow().totalRecordCount() == 2),
            maintenance("rescale", "rescale(bucket => 2)", table -> table.store().newScan().plan().files().stream().allMatch(file -> file.totalBuckets() == 2)),
            maintenance(
                    "expire_snapshots",
                    "expire_snapshots(retention_threshold => '0s', retain_last => 1)",
                    table -> table.snapshotManager().earliestSnapshotId() == 3,
                    "ALTER TABLE t EXECUTE compact"),
            maintenance(
                    "maintain",
                    "maintain",
                    table -> table.latestSnapshot().orElseThrow().totalRecordCount() == 2,
                    "ALTER TABLE t SET PROPERTIES write_only = 'true', compaction_total_size_threshold = '1 gb'"),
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
                    "2|20"));

    boolean takesSeveralSteps()
    {
        return name.equals("expire_snapshots") || name.equals("maintain");
    }

    private static FaultyStatement change(String name, List<String> setup, String sql, String... rowsAfter)
    {
        return new FaultyStatement(name, setup, sql, ImmutableList.copyOf(rowsAfter), Optional.empty());
    }

    private static FaultyStatement maintenance(String name, String procedure, Predicate<FileStoreTable> effect, String... more)
    {
        List<String> setup = ImmutableList.<String>builder().addAll(filled(KEY + "bucket = '1'", "INSERT INTO t VALUES (1, 11)")).add(more).build();
        return new FaultyStatement(name, setup, "ALTER TABLE t EXECUTE " + procedure, ImmutableList.of("1|11", "2|20"), Optional.of(effect));
    }

    private static List<String> filled(String properties, String... more)
    {
        return ImmutableList.<String>builder().add("CREATE TABLE t WITH (%s) AS SELECT * FROM (VALUES (1, 10), (2, 20)) s (k, v)".formatted(properties)).add(more).build();
    }
}
