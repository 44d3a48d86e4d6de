package dev.trinopaimon.product.guarantees;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.product.differential.UserFileTables;
import dev.trinopaimon.writer.testing.Fault;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_FILESYSTEM_ERROR;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static io.trino.spi.StandardErrorCode.INVALID_VIEW;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Fails each I/O operation of a query in turn. The query must give all its rows, or an error that blames no file.
 */
final class TestReadFaults
{
    private static final String EVOLVING = "row-tracking.enabled=true data-evolution.enabled=true";

    @TestFactory
    Stream<DynamicTest> testQueryIsWholeOrFails()
    {
        return Stream.of(
                query("shredded variants in LZ4_RAW", () -> create("k INT, v VARIANT", "variant.inferShreddingSchema=true file.compression=lz4_raw").insert(row(1, "{\"a\":1}")), "TABLE %s", "1|{\"a\":1}"),
                query("blobs", () -> create("k INT, v BLOB", EVOLVING).insert(row(1, new byte[] {7})), "TABLE \"%s$row_tracking\"", "1|07|0|1"),
                query("waiting rows", () -> filled("primary-key=k bucket=-2 postpone.merge-on-read=true"), "SELECT v FROM %s", "10", "20"),
                query("range indexes", () -> filled("file-index.bsi.columns=k file-index.range-bitmap.columns=v file-index.in-manifest-threshold=1b"), "SELECT k FROM %s WHERE k > 1 AND v > 15", "2"),
                query("$binlog", () -> filled("primary-key=k bucket=1"), "TABLE \"%s$binlog\"", "+I|[1]|[10]", "+I|[2]|[20]"),
                query("$statistics", TestReadFaults::analyzed, "SELECT mergedRecordCount FROM \"%s$statistics\"", "2"),
                query("the past of a branch", TestReadFaults::branched, "SELECT * FROM %s FOR VERSION AS OF 'dev/1'", "1|10", "2|20"),
                query("a format table", TestReadFaults::formatTable, "TABLE %s", "1|10", "2|20"),
                query("an object table", TestReadFaults::objectTable, "SELECT count(*) FROM %s", "0"));
    }

    private static DynamicTest query(String name, Supplier<OracleTable> table, String sql, String... rows)
    {
        return DynamicTest.dynamicTest(name, () -> sweep(sql.formatted(table.get().name()), ImmutableList.copyOf(rows)));
    }

    private static void sweep(String sql, List<String> rows)
    {
        int failures = 0;
        boolean struck = true;
        for (int step = 0; struck; step++) {
            Fault fault = new Fault(Fault.Kind.BEFORE_EFFECT, step);
            WatchedCatalog.Result result = WatchedCatalog.get().run(PaimonOracle.DATABASE, sql, fault);
            struck = fault.struck().isPresent();
            if (result.error().isPresent() && struck) {
                // The engine puts its own code on a failure within a view
                assertThat(result.error().orElseThrow()).as("%s: %s", fault.struck(), result.message()).isIn(PAIMON_FILESYSTEM_ERROR.toErrorCode(), INVALID_VIEW.toErrorCode());
                assertThat(result.message()).contains("injected fault");
                failures++;
            }
            else {
                assertThat(result.rows()).as("%s: %s", fault.struck(), result.message()).isEqualTo(rows);
            }
        }
        assertThat(failures).isPositive();
    }

    private static OracleTable analyzed()
    {
        OracleTable table = filled("bucket=-1");
        Sql.execute("ANALYZE " + table.name());
        return table;
    }

    private static OracleTable branched()
    {
        OracleTable table = filled("bucket=-1");
        Sql.execute("CREATE BRANCH dev IN TABLE " + table.name());
        Sql.oracle().table(table.name() + "$branch_dev").insert(row(3, 30));
        return table;
    }

    private static OracleTable formatTable()
    {
        String name = uniqueName("files");
        Schema.Builder schema = Schema.newBuilder().column("k", DataTypes.INT()).column("v", DataTypes.INT()).partitionKeys("k");
        UserFileTables.insert(UserFileTables.create(name, "type=format-table,file.format=parquet", schema), ImmutableList.of(row(1, 10), row(2, 20)));
        return Sql.oracle().table(name);
    }

    private static OracleTable objectTable()
    {
        String name = uniqueName("objects");
        UserFileTables.create(name, "type=object-table", Schema.newBuilder().column("unused", DataTypes.INT()));
        return Sql.oracle().table(name);
    }

    private static OracleTable filled(String options)
    {
        return create("k INT, v INT", options).insert(row(1, 10), row(2, 20));
    }

    private static OracleTable create(String columns, String options)
    {
        return Sql.oracle().createTable(uniqueName("faulty"), columns, options.split(" "));
    }
}
