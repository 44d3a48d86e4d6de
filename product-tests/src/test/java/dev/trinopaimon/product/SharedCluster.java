package dev.trinopaimon.product;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.plugin.PaimonPlugin;
import io.airlift.log.Logging;
import io.trino.Session;
import io.trino.plugin.tpch.TpchPlugin;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.variant.Variant;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.MaterializedResult;
import io.trino.testing.MaterializedRow;
import io.trino.testing.TestingSession;
import org.apache.paimon.data.variant.GenericVariant;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * One three-node Trino for all tests of a JVM, with catalog {@code paimon} on the oracle's warehouse and {@code tpch}.
 * Tests share the schema {@code test}, so they name their tables with {@link #uniqueName}.
 */
public final class SharedCluster
{
    private static final AtomicInteger NEXT_NAME = new AtomicInteger();
    private static final Supplier<SharedCluster> INSTANCE = Suppliers.memoize(SharedCluster::start);

    private final DistributedQueryRunner runner;
    private final PaimonOracle oracle;
    private final Path externalDirectory;

    private SharedCluster(DistributedQueryRunner runner, PaimonOracle oracle, Path externalDirectory)
    {
        this.runner = runner;
        this.oracle = oracle;
        this.externalDirectory = externalDirectory;
    }

    public static SharedCluster get()
    {
        return INSTANCE.get();
    }

    public static String uniqueName(String prefix)
    {
        return prefix + "_" + NEXT_NAME.incrementAndGet();
    }

    public DistributedQueryRunner runner()
    {
        return runner;
    }

    public PaimonOracle oracle()
    {
        return oracle;
    }

    /**
     * A directory outside the warehouse that the catalog may use.
     */
    public Path externalDirectory()
    {
        return externalDirectory;
    }

    public Session session()
    {
        return runner.getDefaultSession();
    }

    public Session sessionWith(String catalogProperty, String value)
    {
        return Session.builder(session()).setCatalogSessionProperty("paimon", catalogProperty, value).build();
    }

    public MaterializedResult execute(String sql)
    {
        return runner.execute(sql);
    }

    public MaterializedResult execute(Session session, String sql)
    {
        return runner.execute(session, sql);
    }

    /**
     * Runs a write and returns its row count.
     */
    public long update(String sql)
    {
        return execute(sql).getUpdateCount().orElseThrow();
    }

    /**
     * The result as sorted {@link TextRows}, comparable with {@link OracleTable#read}.
     */
    public List<String> query(String sql)
    {
        return TextRows.of(rows(execute(sql)));
    }

    public List<String> read(String table)
    {
        return query("SELECT * FROM " + table);
    }

    /**
     * The result in the plain Java values of {@link TextRows}.
     */
    public static List<List<Object>> rows(MaterializedResult result)
    {
        return result.getMaterializedRows().stream().map(row -> row.getFields().stream().map(SharedCluster::toJava).toList()).toList();
    }

    private static Object toJava(Object value)
    {
        return switch (value) {
            case null -> null;
            case MaterializedRow row -> toJava(row.getFields());
            case List<?> list -> list.stream().map(SharedCluster::toJava).toList();
            case Map<?, ?> map -> {
                Map<Object, Object> entries = new LinkedHashMap<>();
                map.forEach((key, entry) -> entries.put(toJava(key), toJava(entry)));
                yield entries;
            }
            case Variant variant -> new GenericVariant(variant.data().getBytes(), variant.metadata().toSlice().getBytes()).toJson();
            case ZonedDateTime zoned -> zoned.toInstant();
            default -> value;
        };
    }

    private static SharedCluster start()
    {
        try {
            Path root = Files.createTempDirectory("trino-paimon");
            Path warehouse = Files.createDirectory(root.resolve("warehouse"));
            Path external = Files.createDirectory(root.resolve("external"));
            DistributedQueryRunner runner = DistributedQueryRunner.builder(TestingSession.testSessionBuilder().setCatalog("paimon").setSchema(PaimonOracle.DATABASE).setTimeZoneKey(TimeZoneKey.UTC_KEY).build())
                    .setWorkerCount(2)
                    // Small queries spend their time on the requests for their tasks
                    .addCoordinatorProperty("node-scheduler.include-coordinator", "false")
                    // A split that prefers a worker always gets the same one
                    .addCoordinatorProperty("node-scheduler.cache-preferred-hosts-count", "1")
                    .addExtraProperty("exchange.acknowledge-pages", "false")
                    .build();
            Logging.initialize().setLevel("io.trino.event", io.airlift.log.Level.WARN);
            runner.installPlugin(new TpchPlugin());
            runner.createCatalog("tpch", "tpch");
            runner.installPlugin(new PaimonPlugin());
            runner.createCatalog("paimon", "paimon", ImmutableMap.of(
                    "warehouse", "file://" + warehouse,
                    "paimon.external-locations", "file://" + external,
                    "paimon.remove-orphan-files.min-retention", "0s",
                    // What a join skips must not depend on the load of the machine
                    "paimon.dynamic-filtering.wait-timeout", "2m"));
            runner.execute("CREATE SCHEMA " + PaimonOracle.DATABASE);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(root)));
            return new SharedCluster(runner, new PaimonOracle(warehouse), external);
        }
        catch (Exception e) {
            throw new IllegalStateException("Cannot start the test cluster", e);
        }
    }

    private static void delete(Path directory)
    {
        try {
            MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
