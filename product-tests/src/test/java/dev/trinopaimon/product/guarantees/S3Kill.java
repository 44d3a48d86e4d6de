package dev.trinopaimon.product.guarantees;

import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.server.HttpTap;
import dev.trinopaimon.server.QueryResult;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Holds an UPDATE on S3 at one moment of its commit, so that its server can be killed exactly there.
 */
final class S3Kill
{
    enum Moment
    {
        BEFORE_THE_COMMIT("PUT .*/manifest/manifest-list-.*"),
        /**
         * The store gets the snapshot only after the server has died.
         */
        WHILE_THE_COMMIT_IS_ON_ITS_WAY(UnreliableS3.SNAPSHOT_PUT),
        BEFORE_THE_COMMIT_IS_ANSWERED(UnreliableS3.SNAPSHOT_PUT),
        AFTER_THE_COMMIT("PUT .*/snapshot/LATEST");

        private final String request;

        Moment(String request)
        {
            this.request = request;
        }
    }

    private final String schema = SharedCluster.uniqueName("kill");
    private final CompletableFuture<Void> killed = new CompletableFuture<>();
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private final UnreliableS3 store;
    private final Moment moment;
    private final FutureTask<QueryResult> statement;

    /**
     * Returns when the statement has reached the moment.
     */
    S3Kill(SmallServer server, UnreliableS3 store, Moment moment)
            throws SQLException
    {
        this.store = store;
        this.moment = moment;
        server.executeOnS3(schema, "CREATE SCHEMA " + schema);
        server.executeOnS3(schema, "CREATE TABLE t WITH (primary_key = ARRAY['k'], bucket = '2') AS SELECT k, 1 AS v FROM UNNEST(sequence(1, 4)) AS keys(k)");

        CompletableFuture<Void> reached = new CompletableFuture<>();
        store.spoil(schema, HttpTap.first(Integer.MAX_VALUE, moment.request, (request, s3) -> {
            if (moment == Moment.BEFORE_THE_COMMIT_IS_ANSWERED) {
                s3.send(request);
            }
            reached.complete(null);
            killed.join();
            if (moment == Moment.WHILE_THE_COMMIT_IS_ON_ITS_WAY) {
                s3.send(request);
            }
            released.complete(null);
            return UnreliableS3.NO_REPLY.handle(request, s3);
        }));
        this.statement = new FutureTask<>(() -> server.executeOnS3(schema, "UPDATE t SET v = v + 1"));
        Thread.ofPlatform().daemon().start(statement);
        assertThat(reached).succeedsWithin(Duration.ofMinutes(2));
    }

    static List<S3Kill> atEveryMoment(SmallServer server, UnreliableS3 store)
            throws SQLException
    {
        List<S3Kill> kills = new ArrayList<>();
        for (Moment moment : Moment.values()) {
            kills.add(new S3Kill(server, store, moment));
        }
        return kills;
    }

    /**
     * @param survivor any server but the killed one
     */
    void recover(SmallServer survivor, Tally tally)
            throws IOException, SQLException
    {
        statement.cancel(true);
        killed.complete(null);
        released.join();
        store.mend(schema);

        List<String> rows = IntStream.rangeClosed(1, 4).mapToObj(key -> key + (moment == Moment.BEFORE_THE_COMMIT ? "|1" : "|2")).toList();
        assertThat(store.copy(schema).orElseThrow().read()).as("after a kill %s", moment).isEqualTo(rows);
        store.assertRecovers(survivor, schema, rows);
        tally.add("S3 kills " + moment);
    }
}
