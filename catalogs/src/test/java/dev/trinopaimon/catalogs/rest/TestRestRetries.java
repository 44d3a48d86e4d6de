package dev.trinopaimon.catalogs.rest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.catalogs.testing.ReferenceServer;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.server.HttpTap.Interference;
import dev.trinopaimon.server.HttpTap.Reply;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.catalogs.testing.CatalogValues.assertFails;
import static dev.trinopaimon.catalogs.testing.CatalogValues.idSchema;
import static dev.trinopaimon.catalogs.testing.CatalogValues.paimonInsert;
import static dev.trinopaimon.catalogs.testing.CatalogValues.paimonRows;
import static dev.trinopaimon.catalogs.testing.ReferenceServer.DATABASE;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_CATALOG_ERROR;
import static dev.trinopaimon.server.HttpTap.afterCarryingOut;
import static dev.trinopaimon.server.HttpTap.first;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Which requests are sent again, after what wait, and that a change still counts once.
 */
final class TestRestRetries
{
    private static final Interference BUSY = (_, _) -> Reply.of(503, "");
    private static final Interference CUT = (_, _) -> { throw new IOException("The connection is cut"); };

    private static ReferenceServer rest;

    @BeforeAll
    static void start(@TempDir Path directory)
            throws Exception
    {
        rest = new ReferenceServer(directory);
    }

    @AfterAll
    static void stop()
            throws IOException
    {
        rest.close();
    }

    @Test
    void testFiveRetriesOverHalfAMinute()
    {
        for (int status : new int[] {429, 503}) {
            List<Duration> waits = rest.waitsOf(first(5, ".*", (_, _) -> Reply.of(status, "")), () -> rest.catalog().createDatabase("after" + status));
            assertThat(waits).hasSize(5);
            for (int retry = 0; retry < 5; retry++) {
                assertThat(waits.get(retry)).isBetween(Duration.ofMillis(1000L << retry), Duration.ofMillis(1100L << retry));
            }
            assertThat(rest.tap().record((_, _) -> Reply.of(status, ""), () -> assertFails(rest.catalog()::listDatabases, PAIMON_CATALOG_ERROR, "status " + status))).hasSize(6);
        }
    }

    @Test
    void testRetryAfter()
    {
        Function<String, List<Duration>> waits = value -> rest.waitsOf(first(1, ".*", (_, _) -> Reply.of(429, "").withHeader("Retry-After", value)), rest.catalog()::listDatabases);
        assertThat(waits.apply("7")).containsExactly(Duration.ofSeconds(7));
        assertThat(getOnlyElement(waits.apply(RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC).plusMinutes(4))))).isBetween(Duration.ofMinutes(1), Duration.ofMinutes(4));
        for (String useless : ImmutableList.of("0", "-1", "soon", "Wed, 21 Oct 2015 07:28:00 GMT")) {
            assertThat(getOnlyElement(waits.apply(useless))).as(useless).isBetween(Duration.ofSeconds(1), Duration.ofMillis(1100));
        }
        assertFails(() -> waits.apply("3600"), PAIMON_CATALOG_ERROR, "status 429", "Retry-After: 3600");
    }

    @Test
    void testCancelledStatementStopsWaiting()
    {
        RestRetries cancelled = new RestRetries(wait -> {
            Thread.currentThread().interrupt();
            return wait;
        });
        RestAttempt last = cancelled.run(RestOperation.GET_TABLE, () -> new RestAttempt.Answered(503, Json.newObject(), "", Optional.empty()));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(last).isInstanceOf(RestAttempt.Unanswered.class);
    }

    @Test
    void testOtherFailuresAreRepeatedOnlyWhereThatIsSafe()
    {
        for (Interference failure : ImmutableList.of(CUT, (_, _) -> Reply.of(502, ""), (_, _) -> Reply.of(504, ""))) {
            assertThat(rest.waitsOf(first(2, ".*", failure), () -> assertThat(rest.catalog().listDatabases()).contains(DATABASE))).hasSize(2);
            assertThat(rest.tap().record(failure, () -> assertFails(() -> rest.catalog().createDatabase("once"), PAIMON_CATALOG_ERROR, "may have carried out"))).hasSize(1);
        }
        assertThat(rest.tap().record((_, _) -> Reply.of(500, ""), () -> assertFails(rest.catalog()::listDatabases, PAIMON_CATALOG_ERROR, "status 500"))).hasSize(1);
    }

    @Test
    void testRepeatedChangeIsNotMistakenForARival()
    {
        TableName name = new TableName(DATABASE, "repeated");
        Runnable create = () -> rest.catalog().createTable(name, idSchema(ImmutableMap.of()));
        rest.tap().record(first(1, "POST .*", afterCarryingOut(BUSY)), () -> assertFails(create::run, PAIMON_CATALOG_ERROR, "409", "may have carried out"));
        for (Interference failure : ImmutableList.of(BUSY, CUT)) {
            create.run();
            rest.tap().record(first(1, "DELETE .*", afterCarryingOut(failure)), () -> rest.catalog().dropTable(name));
            assertThat(rest.catalog().loadTable(name)).isEmpty();
        }
    }

    @Test
    void testRepeatedRollbackSparesLaterCommits()
            throws Exception
    {
        Table table = rest.createTable("undone");
        for (int id = 1; id <= 3; id++) {
            paimonInsert(rest.paimon(), table.name(), id);
        }
        Interference rival = (_, _) -> {
            paimonInsert(rest.paimon(), table.name(), 9);
            return Reply.of(503, "");
        };
        rest.tap().record(first(1, "POST .*/rollback", afterCarryingOut(rival)), () -> assertFails(
                () -> table.snapshotServer().orElseThrow().rollBack(table, table.snapshots().read(1), Optional.empty()), PAIMON_CATALOG_ERROR, "may have carried out"));
        assertThat(paimonRows(rest.paimon(), table.name())).containsExactly("1", "9");
    }
}
