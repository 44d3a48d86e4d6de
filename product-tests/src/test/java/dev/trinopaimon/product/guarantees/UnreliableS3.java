package dev.trinopaimon.product.guarantees;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.server.HttpTap;
import dev.trinopaimon.server.HttpTap.Interference;
import dev.trinopaimon.server.Minio;
import dev.trinopaimon.writer.testing.Faults;
import dev.trinopaimon.writer.testing.PaimonAudit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_ERROR;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_FILESYSTEM_ERROR;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_WRITE_ERROR;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * MinIO behind a proxy that spoils the requests for chosen schemas. Paimon judges what is stored by reading a local copy.
 */
final class UnreliableS3
        implements AutoCloseable
{
    static final String CATALOG = "s3";
    static final String SNAPSHOT_PUT = "PUT .*/snapshot/snapshot-\\d+";
    static final Interference NO_REPLY = (_, _) -> {
        throw new IOException("The connection is cut");
    };
    static final Interference BUSY = (_, _) -> HttpTap.Reply.of(503, "<Error><Code>SlowDown</Code></Error>");

    private static final Pattern SCHEMA = Pattern.compile("(\\w+_\\d+)\\.db");

    private final Minio minio;
    private final HttpTap tap;
    private final PaimonOracle copies;
    private final Map<String, Interference> spoiled = new ConcurrentHashMap<>();

    UnreliableS3(Path program, Path directory)
            throws IOException
    {
        this.minio = Minio.start(program, directory.resolve("minio"));
        this.copies = new PaimonOracle(Files.createDirectories(directory.resolve("copies")));
        this.tap = new HttpTap(minio.endpoint());
        tap.interfere((request, server) -> SCHEMA.matcher(request.uri().replace("%2F", "/")).results().findFirst()
                .map(schema -> spoiled.get(schema.group(1)))
                .orElse(Interference.NONE)
                .handle(request, server));
    }

    /**
     * The client gives up early, so that failures reach the connector.
     */
    Map<String, String> catalog()
    {
        return ImmutableMap.<String, String>builder()
                .put("warehouse", "s3://lake/warehouse")
                .put("s3.region", "us-east-1")
                .put("s3.path-style-access", "true")
                .put("s3.max-error-retries", "2")
                .putAll(minio.trinoSettings(tap.uri()))
                .buildOrThrow();
    }

    void spoil(String schema, Interference interference)
    {
        spoiled.put(schema, interference);
    }

    void mend(String schema)
    {
        spoiled.remove(schema);
    }

    /**
     * Drops, refuses or delays about one request in {@code interval}, before or after the store has carried it out.
     */
    static Interference flaky(Random random, int interval, Tally tally)
    {
        Map<String, Interference> mishaps = ImmutableMap.of(
                "dropped requests", NO_REPLY,
                "dropped replies", HttpTap.afterCarryingOut(NO_REPLY),
                "503 instead of the effect", BUSY,
                "503 after the effect", HttpTap.afterCarryingOut(BUSY),
                "delayed replies", (request, server) -> {
                    HttpTap.Reply reply = server.send(request);
                    Thread.sleep(random.nextInt(300));
                    return reply;
                });
        return (request, server) -> {
            if (random.nextInt(interval) > 0) {
                return server.send(request);
            }
            String mishap = Iterables.get(mishaps.keySet(), random.nextInt(mishaps.size()));
            tally.add("S3 requests: " + mishap);
            return mishaps.get(mishap).handle(request, server);
        };
    }

    /**
     * A copy of the schema's table {@code t}, if that exists.
     */
    Optional<OracleTable> copy(String schema)
            throws IOException
    {
        OracleTable table = copies.table(schema, "t");
        if (Files.exists(table.directory())) {
            MoreFiles.deleteRecursively(table.directory(), RecursiveDeleteOption.ALLOW_INSECURE);
        }
        List<String> keys = minio.keys("warehouse/%s.db/t/".formatted(schema));
        for (String key : Iterables.filter(keys, name -> !name.endsWith("/"))) {
            Path file = copies.warehouse().resolve(key.substring("warehouse/".length()));
            Files.createDirectories(file.getParent());
            Files.write(file, minio.client().getObjectAsBytes(request -> request.bucket(Minio.BUCKET).key(key)).asByteArray());
        }
        return Optional.of(table).filter(_ -> keys.stream().anyMatch(key -> key.contains("/schema/schema-")));
    }

    /**
     * Runs the next statements on a mended store, after which no file may be missing or left over.
     */
    void assertRecovers(SmallServer server, String schema, List<String> rows)
            throws IOException, SQLException
    {
        assertThat(TextRows.of(server.executeOnS3(schema, "TABLE t").rows()).stream().map(row -> row.replace("NULL", "null"))).as("Trino's rows against Paimon's").containsExactlyInAnyOrderElementsOf(rows);
        server.executeOnS3(schema, "INSERT INTO t (k, v) VALUES (999, 999)");
        server.executeOnS3(schema, "ALTER TABLE t EXECUTE remove_orphan_files(retention_threshold => '0s')");
        OracleTable table = copy(schema).orElseThrow();
        assertThat(table.read()).anyMatch(row -> row.startsWith("999|999"));
        PaimonAudit.assertNoFileMissingOrUnused(table);
    }

    static Faults.Outcome outcomeOf(SmallServer server, String schema, String sql)
    {
        try {
            server.executeOnS3(schema, sql);
            return Faults.Outcome.SUCCEEDED;
        }
        catch (SQLException e) {
            if (e.getErrorCode() == PAIMON_COMMIT_UNKNOWN.toErrorCode().getCode()) {
                return Faults.Outcome.UNKNOWN;
            }
            // A view whose schema cannot be read counts as a broken table, so that DROP TABLE can remove it
            if (e.getMessage().contains("Materialized view 's3.%s.t' does not exist".formatted(schema))) {
                return Faults.Outcome.FAILED;
            }
            assertThat(Stream.of(PAIMON_FILESYSTEM_ERROR, PAIMON_WRITE_ERROR, PAIMON_COMMIT_ERROR, TRANSACTION_CONFLICT).map(code -> code.toErrorCode().getCode()))
                    .as("the code of %s", Throwables.getStackTraceAsString(e))
                    .contains(e.getErrorCode());
            return Faults.Outcome.FAILED;
        }
    }

    @Override
    public void close()
            throws IOException
    {
        tap.close();
        minio.close();
    }
}
