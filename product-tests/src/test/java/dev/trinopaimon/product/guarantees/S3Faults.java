package dev.trinopaimon.product.guarantees;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.server.HttpTap;
import dev.trinopaimon.server.HttpTap.Interference;
import dev.trinopaimon.writer.testing.Faults;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Runs a statement on S3 while the store misbehaves, and has Paimon check what the statement reported.
 */
record S3Faults(SmallServer server, UnreliableS3 store, Tally tally)
{
    /**
     * An object store cannot rename a table. A drop and the first step of a replacement are not undone there, as the manual says.
     * A real server sends variants and blobs as other text than Paimon prints.
     */
    static final List<FaultyStatement> STATEMENTS = FaultyStatement.ALL.stream()
            .filter(statement -> !statement.needsLocalWarehouse() && !statement.sql().matches("(CREATE OR REPLACE|DROP) .*|.* AS variant.*"))
            .toList();

    private static final String DECISIVE = "PUT .*/((snapshot/snapshot|schema/schema)-\\d+|consumer-.*|_SUCCESS)";

    enum Weather
    {
        /**
         * Single requests go wrong at random.
         */
        FLAKY,
        /**
         * The commit is carried out, and only its reply is lost.
         */
        LOST_COMMIT_REPLY,
        /**
         * The commit is carried out, and from then on nothing is answered.
         */
        OUTAGE_FROM_THE_COMMIT,
        /**
         * From a random request on, nothing is answered.
         */
        OUTAGE,
    }

    void run(FaultyStatement statement, Weather weather, Random random)
            throws IOException, SQLException
    {
        String schema = SharedCluster.uniqueName("faults");
        server.executeOnS3(schema, "CREATE SCHEMA " + schema);
        for (String sql : statement.setup()) {
            server.executeOnS3(schema, sql);
        }
        List<String> before = rows(store.copy(schema));

        store.spoil(schema, interference(weather, random));
        Faults.Outcome outcome = UnreliableS3.outcomeOf(server, schema, statement.sql());
        store.mend(schema);
        if (outcome != Faults.Outcome.SUCCEEDED && statement.sql().startsWith("CREATE BRANCH")) {
            server.executeOnS3(schema, "DROP BRANCH IF EXISTS past IN TABLE t");
        }

        Optional<OracleTable> table = store.copy(schema);
        List<String> rows = rows(table);
        // CREATE TABLE AS shows an empty table during its commit, and cannot drop it from a store that does not answer
        boolean leftEmpty = outcome != Faults.Outcome.SUCCEEDED && before.equals(FaultyStatement.NO_TABLE) && rows.isEmpty();
        assertThat(leftEmpty ? before : rows).as("%s in %s, reported as %s", statement.name(), weather, outcome).isIn(switch (outcome) {
            case SUCCEEDED -> ImmutableList.of(statement.rowsAfter());
            case FAILED -> ImmutableList.of(before);
            case UNKNOWN -> ImmutableList.of(before, statement.rowsAfter());
        });
        if (weather == Weather.LOST_COMMIT_REPLY) {
            assertThat(outcome).as(statement.name()).isEqualTo(Faults.Outcome.SUCCEEDED);
        }
        if (outcome == Faults.Outcome.SUCCEEDED) {
            statement.effect().ifPresent(effect -> assertThat(table.orElseThrow().paimon()).as(statement.name()).matches(effect));
        }
        if (statement.recovery() == FaultyStatement.Recovery.REFRESH) {
            for (String sql : statement.nextWrite(table.isPresent())) {
                server.executeOnS3(schema, sql);
            }
            assertThat(rows(store.copy(schema))).containsExactlyElementsOf(Iterables.concat(statement.rowsAfter(), ImmutableList.of("99|99")));
        }
        else if (table.isPresent()) {
            store.assertRecovers(server, schema, rows);
        }
        tally.add("S3 faults in " + weather);
        tally.add("S3 faults reported as " + outcome);
    }

    private Interference interference(Weather weather, Random random)
    {
        return switch (weather) {
            case FLAKY -> UnreliableS3.flaky(random, 6, tally);
            case LOST_COMMIT_REPLY -> HttpTap.first(1, DECISIVE, HttpTap.afterCarryingOut(UnreliableS3.NO_REPLY));
            case OUTAGE_FROM_THE_COMMIT -> outageAfter(request -> request.is(DECISIVE));
            case OUTAGE -> {
                AtomicInteger remaining = new AtomicInteger(random.nextInt(50));
                yield outageAfter(_ -> remaining.getAndDecrement() == 0);
            }
        };
    }

    private static Interference outageAfter(Predicate<HttpTap.Request> last)
    {
        AtomicBoolean down = new AtomicBoolean();
        return (request, server) -> {
            if (!down.get()) {
                HttpTap.Reply reply = server.send(request);
                if (!last.test(request)) {
                    return reply;
                }
                down.set(true);
            }
            return UnreliableS3.NO_REPLY.handle(request, server);
        };
    }

    private static List<String> rows(Optional<OracleTable> table)
    {
        return table.map(OracleTable::read).orElse(FaultyStatement.NO_TABLE);
    }
}
