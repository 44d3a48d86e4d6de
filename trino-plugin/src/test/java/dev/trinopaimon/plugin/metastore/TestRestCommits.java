package dev.trinopaimon.plugin.metastore;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.catalogs.testing.ReferenceServer;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.server.HttpTap.Interference;
import dev.trinopaimon.server.HttpTap.Reply;
import dev.trinopaimon.server.HttpTap.Request;
import dev.trinopaimon.writer.testing.PendingWrite;
import org.apache.paimon.options.ExpireConfig;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

import static dev.trinopaimon.catalogs.testing.CatalogValues.assertFails;
import static dev.trinopaimon.catalogs.testing.CatalogValues.identifier;
import static dev.trinopaimon.catalogs.testing.CatalogValues.paimonInsert;
import static dev.trinopaimon.catalogs.testing.CatalogValues.paimonRows;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static dev.trinopaimon.server.HttpTap.afterCarryingOut;
import static dev.trinopaimon.server.HttpTap.first;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A commit through a REST catalog counts once, whatever happens to its requests and replies.
 */
final class TestRestCommits
{
    private static final String COMMIT = "POST .*/commit";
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
    void testEachCommitCountsOnce()
            throws Exception
    {
        Table table = rest.createTable("once");
        AtomicReference<Request> delayed = new AtomicReference<>();
        List<List<Interference>> mishaps = ImmutableList.of(
                ImmutableList.of(BUSY, (_, _) -> Reply.of(429, "")),
                ImmutableList.of(afterCarryingOut(BUSY)),
                ImmutableList.of(afterCarryingOut(CUT)),
                ImmutableList.of((_, _) -> Reply.of(500, "")),
                ImmutableList.of(afterCarryingOut(Interference.NONE)),
                ImmutableList.of(afterCarryingOut((_, _) -> Reply.of(409, ""))),
                // The last reply is a refusal, but not of the try that counted
                ImmutableList.of(afterCarryingOut(BUSY), (_, _) -> Reply.of(401, "")),
                ImmutableList.of(afterCarryingOut(BUSY), BUSY, BUSY, BUSY, BUSY, (_, _) -> Reply.of(429, "")),
                // The first try arrives just ahead of the second
                ImmutableList.of(
                        (request, server) -> {
                            delayed.set(request);
                            return CUT.handle(request, server);
                        },
                        (request, server) -> {
                            server.send(delayed.get());
                            return server.send(request);
                        }));
        List<String> rows = new ArrayList<>();
        for (List<Interference> mishap : mishaps) {
            rest.tap().record(onCommits(mishap), pendingInsert(table, rows.size())::commit);
            rows.add(String.valueOf(rows.size()));
        }
        assertThat(paimonRows(rest.paimon(), table.name())).isEqualTo(rows);
        assertThat(rest.paimon().loadSnapshot(identifier(table.name())).orElseThrow().recordCount()).isEqualTo(rows.size());
    }

    @Test
    void testRivalsAroundARepeatedCommit()
            throws Exception
    {
        Table table = rest.createTable("rivals");
        Interference rival = (_, _) -> {
            paimonInsert(rest.paimon(), table.name(), 9);
            return Reply.of(503, "");
        };
        rest.tap().record(onCommits(ImmutableList.of(rival)), pendingInsert(table, 1)::commit);
        rest.tap().record(onCommits(ImmutableList.of(afterCarryingOut(rival))), pendingInsert(table, 2)::commit);
        assertThat(paimonRows(rest.paimon(), table.name())).containsExactly("1", "2", "9", "9");

        Interference expiringRival = (_, _) -> {
            paimonInsert(rest.paimon(), table.name(), 9).newExpireSnapshots().config(ExpireConfig.builder().snapshotRetainMin(1).snapshotRetainMax(1).build()).expire();
            return Reply.of(503, "");
        };
        rest.tap().record(onCommits(ImmutableList.of(afterCarryingOut(expiringRival))), () -> assertFails(pendingInsert(table, 3)::commit, PAIMON_COMMIT_UNKNOWN, "rivals"));
        assertThat(paimonRows(rest.paimon(), table.name())).containsExactly("1", "2", "3", "9", "9", "9");
    }

    @Test
    void testRefusedCommitKeepsItsCause()
            throws Exception
    {
        Table table = rest.createTable("refused");
        List<Interference> refusal = ImmutableList.of((_, _) -> Reply.of(429, ""), (_, _) -> Reply.of(403, "{\"message\": \"not yours\"}"));
        rest.tap().record(onCommits(refusal), () -> assertFails(pendingInsert(table, 1)::commit, PERMISSION_DENIED, "sales.refused", "not yours"));
        assertThat(paimonRows(rest.paimon(), table.name())).isEmpty();
    }

    private static Interference onCommits(List<Interference> inTurn)
    {
        Iterator<Interference> remaining = inTurn.iterator();
        return first(inTurn.size(), COMMIT, (request, server) -> remaining.next().handle(request, server));
    }

    private static PendingWrite pendingInsert(Table table, int id)
    {
        return PendingWrite.insertPages(table, ImmutableList.of(ImmutableList.of(ImmutableList.of(id))));
    }
}
