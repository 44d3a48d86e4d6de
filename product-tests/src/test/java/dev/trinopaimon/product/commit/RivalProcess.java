package dev.trinopaimon.product.commit;

import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.publish.Committer;
import dev.trinopaimon.writer.testing.PaimonAudit;
import dev.trinopaimon.writer.testing.PendingWrite;
import io.trino.spi.TrinoException;

import java.nio.file.Path;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;

/**
 * Adds one to the counter of key 0, again and again, from a JVM of its own.
 */
public final class RivalProcess
{
    static final String READY = "ready";
    static final int INCREMENTS = 12;

    private RivalProcess() {}

    /**
     * @param arguments the warehouse and the table
     */
    public static void main(String[] arguments)
    {
        OracleTable table = new PaimonOracle(Path.of(arguments[0])).table(arguments[1]);
        increment(table);
        System.out.println(READY);
        for (int count = 1; count < INCREMENTS; count++) {
            increment(table);
        }
    }

    private static void increment(OracleTable table)
    {
        while (true) {
            Optional<Snapshot> read = table.open().snapshots().latest();
            int counter = Integer.parseInt(PaimonAudit.readSnapshot(table, read.orElseThrow().id()).getFirst().substring("0|".length()));
            PendingWrite update = PendingWrite.update(table, TextRows.row(0, counter + 1));
            try {
                new Committer(update.table(), CommitHooks.NONE).changeRows(read, update.changes());
                return;
            }
            catch (TrinoException e) {
                if (!e.getErrorCode().equals(TRANSACTION_CONFLICT.toErrorCode())) {
                    throw e;
                }
            }
        }
    }
}
