package dev.trinopaimon.product.guarantees;

import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.writer.testing.Faults;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Two servers move money between accounts and maintain the table, while the store misbehaves. Each transfer also inserts a receipt,
 * so the table itself says which transfers took effect.
 */
final class S3Race
{
    private static final int ACCOUNTS = 8;
    private static final String TRANSFER =
            """
            MERGE INTO t USING (VALUES (%s, -1), (%s, 1), (%s, 0)) s (k, v) ON t.k = s.k
            WHEN MATCHED THEN UPDATE SET v = t.v + s.v WHEN NOT MATCHED THEN INSERT VALUES (s.k, s.v)
            """;

    private final String schema = SharedCluster.uniqueName("race");
    private final List<SmallServer> servers;
    private final UnreliableS3 store;
    private final Tally tally;

    private record Transfer(int from, int to, int receipt, Faults.Outcome outcome) {}

    S3Race(List<SmallServer> servers, UnreliableS3 store, Tally tally)
    {
        this.servers = servers;
        this.store = store;
        this.tally = tally;
    }

    void run(Random random, int transfersPerServer)
            throws Exception
    {
        servers.getFirst().executeOnS3(schema, "CREATE SCHEMA " + schema);
        servers.getFirst().executeOnS3(schema, "CREATE TABLE t WITH (primary_key = ARRAY['k'], bucket = '2') AS SELECT k, 100 AS v FROM UNNEST(sequence(0, %s)) AS keys(k)".formatted(ACCOUNTS - 1));

        store.spoil(schema, UnreliableS3.flaky(new Random(random.nextLong()), 30, tally));
        AtomicInteger receipts = new AtomicInteger(1000);
        List<Callable<List<Transfer>>> actors = new ArrayList<>();
        for (SmallServer server : servers) {
            Random own = new Random(random.nextLong());
            actors.add(() -> Stream.generate(() -> transfer(server, own, receipts.incrementAndGet())).limit(transfersPerServer).toList());
        }
        List<Transfer> transfers = new ArrayList<>();
        try (ExecutorService executor = Executors.newCachedThreadPool()) {
            for (Future<List<Transfer>> actor : executor.invokeAll(actors)) {
                transfers.addAll(actor.get());
            }
        }
        store.mend(schema);

        assertThat(transfers).anyMatch(transfer -> transfer.outcome() == Faults.Outcome.SUCCEEDED);
        List<String> rows = store.copy(schema).orElseThrow().read();
        assertThat(rows).containsExactlyInAnyOrderElementsOf(expectedRows(transfers, rows));
        store.assertRecovers(servers.getLast(), schema, rows);
    }

    private Transfer transfer(SmallServer server, Random random, int receipt)
    {
        int from = random.nextInt(ACCOUNTS);
        int to = (from + 1 + random.nextInt(ACCOUNTS - 1)) % ACCOUNTS;
        Faults.Outcome outcome = UnreliableS3.outcomeOf(server, schema, TRANSFER.formatted(from, to, receipt));
        tally.add("S3 races: transfers " + outcome);
        if (random.nextInt(3) == 0) {
            tally.add("S3 races: compactions " + UnreliableS3.outcomeOf(server, schema, "ALTER TABLE t EXECUTE compact"));
        }
        return new Transfer(from, to, receipt, outcome);
    }

    private static List<String> expectedRows(List<Transfer> transfers, List<String> stored)
    {
        Map<Integer, Integer> values = new HashMap<>();
        IntStream.range(0, ACCOUNTS).forEach(account -> values.put(account, 100));
        for (Transfer transfer : transfers) {
            if (transfer.outcome() == Faults.Outcome.SUCCEEDED || (transfer.outcome() == Faults.Outcome.UNKNOWN && stored.contains(transfer.receipt() + "|0"))) {
                values.merge(transfer.from(), -1, Integer::sum);
                values.merge(transfer.to(), 1, Integer::sum);
                values.put(transfer.receipt(), 0);
            }
        }
        return values.entrySet().stream().map(row -> row.getKey() + "|" + row.getValue()).toList();
    }
}
