package dev.trinopaimon.product.upkeep;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.writer.testing.PaimonAudit;
import org.apache.paimon.partition.file.SuccessFile;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

import static dev.trinopaimon.format.testing.TextRows.row;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * The procedures that undo or mark rows, beside writers. {@code TransferRace} has those that change no row.
 */
final class TestProcedureRaces
{
    @Test
    void testRollbackToATimeBesideAnInsert()
    {
        OracleTable table = Sql.create("WITH (primary_key = ARRAY['k'], bucket = '1') AS SELECT 1 AS k");
        String rollback = "EXECUTE rollback_to_timestamp(from_unixtime_nanos(%s000000))".formatted(table.paimon().snapshot(1).timeMillis());
        for (int round = 0; round < Integer.getInteger("race.rounds", 3); round++) {
            table.insert(row(2));
            AtomicBoolean rolledBack = new AtomicBoolean();
            Runnable rollBack = () -> {
                Sql.alter(table, rollback);
                rolledBack.set(true);
            };
            Sql.race(ImmutableList.of(rollBack, () -> Sql.execute("INSERT INTO %s VALUES 3".formatted(table.name()))), TRANSACTION_CONFLICT);

            List<String> rows = table.read();
            assertThat(rows).contains("1").isEqualTo(Sql.query("TABLE " + table.name()));
            assertThat(rows.contains("2")).isNotEqualTo(rolledBack.get());
            PaimonAudit.assertNoFileMissing(table);
            Sql.alter(table, rollback);
        }
    }

    @Test
    void testPartitionIsMarkedBesideItsWriters()
            throws IOException
    {
        OracleTable table = Sql.create("WITH (partitioned_by = ARRAY['p']) AS SELECT 1 AS p, 0 AS k");
        Runnable mark = () -> Sql.alter(table, "EXECUTE mark_partition_done WHERE p = 1");
        Runnable insert = () -> Sql.execute("INSERT INTO %s VALUES (1, 1)".formatted(table.name()));

        assertThat(Sql.race(ImmutableList.of(mark, mark, insert, () -> Sql.alter(table, "EXECUTE compact")))).isEqualTo(4);

        Sql.assertBothRead(table, "1|0", "1|1");
        SuccessFile marker = SuccessFile.safelyFromPath(table.paimon().fileIO(), new org.apache.paimon.fs.Path(table.paimon().location(), "p=1/_SUCCESS"));
        assertThat(marker.creationTime()).isPositive().isLessThanOrEqualTo(marker.modificationTime());
    }
}
