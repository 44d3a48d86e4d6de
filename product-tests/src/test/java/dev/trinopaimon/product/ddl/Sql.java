package dev.trinopaimon.product.ddl;

import com.google.common.util.concurrent.Futures;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.product.SharedCluster;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.testing.QueryFailedException;
import org.apache.paimon.schema.Schema;

import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Shorthands for the tests of statements on the shared cluster.
 */
public final class Sql
{
    private Sql() {}

    public static void execute(String sql)
    {
        SharedCluster.get().execute(sql);
    }

    public static List<String> query(String sql)
    {
        return SharedCluster.get().query(sql);
    }

    public static PaimonOracle oracle()
    {
        return SharedCluster.get().oracle();
    }

    /**
     * Creates a table through Trino, and returns it as Paimon sees it.
     */
    public static OracleTable create(String definition)
    {
        String name = SharedCluster.uniqueName("ddl");
        execute("CREATE TABLE " + name + " " + definition);
        return oracle().table(name);
    }

    public static void alter(OracleTable table, String change)
    {
        execute("ALTER TABLE " + table.name() + " " + change);
    }

    public static void assertRefused(String sql, ErrorCodeSupplier code, String... messageParts)
    {
        assertTrinoExceptionThrownBy(() -> execute(sql)).hasErrorCode(code).hasMessageContainingAll(messageParts);
    }

    public static void assertAlterRefused(OracleTable table, String change, ErrorCodeSupplier code, String... messageParts)
    {
        long schemaId = table.paimon().schema().id();
        assertRefused("ALTER TABLE " + table.name() + " " + change, code, messageParts);
        assertThat(table.paimon().schema().id()).isEqualTo(schemaId);
    }

    public static void assertBothRead(OracleTable table, String... rows)
    {
        assertThat(table.read()).as("Paimon").containsExactlyInAnyOrder(rows);
        assertThat(SharedCluster.get().read(table.name())).as("Trino").containsExactlyInAnyOrder(rows);
    }

    /**
     * Runs the tasks at the same time, and returns how many succeeded. The others must fail with one of the codes.
     */
    public static long race(List<Runnable> tasks, ErrorCodeSupplier... toleratedCodes)
    {
        CyclicBarrier start = new CyclicBarrier(tasks.size());
        try (ExecutorService executor = Executors.newFixedThreadPool(tasks.size())) {
            List<Future<Boolean>> outcomes = tasks.stream()
                    .map(task -> executor.submit(() -> {
                        start.await();
                        try {
                            task.run();
                            return true;
                        }
                        catch (QueryFailedException e) {
                            assertTrinoExceptionThrownBy(() -> {
                                throw e;
                            }).hasErrorCode(toleratedCodes);
                            return false;
                        }
                    }))
                    .toList();
            return outcomes.stream().filter(Futures::getUnchecked).count();
        }
    }

    public static void assertReplays(OracleTable table)
    {
        assertThat(withoutPath(replay(table))).isEqualTo(withoutPath(table));
    }

    static OracleTable replay(OracleTable table)
    {
        String name = uniqueName("replayed");
        execute(getOnlyElement(query("SHOW CREATE TABLE " + table.name())).replace(table.name(), name));
        return oracle().table(name);
    }

    private static Schema withoutPath(OracleTable table)
    {
        Schema schema = table.paimon().schema().toSchema();
        schema.options().remove("path");
        return schema;
    }
}
