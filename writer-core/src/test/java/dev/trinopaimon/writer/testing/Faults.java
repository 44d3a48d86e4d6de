package dev.trinopaimon.writer.testing;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import io.trino.spi.ErrorCode;
import io.trino.spi.TrinoException;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_DATA;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_MISSING_FILE;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Runs an action once for each of its I/O operations and each way of failing it, every time from the same files.
 */
public final class Faults
{
    public enum Outcome
    {
        SUCCEEDED,
        FAILED,
        UNKNOWN,
    }

    private Faults() {}

    /**
     * @param check sees the table as the fault left it
     * @return the number of runs with a fault
     */
    public static int atEveryStep(OracleTable table, Consumer<Table> action, Consumer<Outcome> check)
    {
        DirectoryImage files = DirectoryImage.of(table.directory());
        int runs = 0;
        for (Fault.Kind kind : ImmutableList.of(Fault.Kind.BEFORE_EFFECT, Fault.Kind.AFTER_EFFECT, Fault.Kind.CRASH)) {
            for (int step = 0; ; step++) {
                files.restore();
                Fault fault = new Fault(kind, step);
                AtomicBoolean armed = new AtomicBoolean();
                Table faulty = WatchedStorage.open(table, (name, operation) -> armed.get() ? fault.around(name, operation) : operation.run());
                armed.set(true);
                Outcome outcome = run(action, faulty);
                if (fault.struck().isEmpty()) {
                    assertThat(outcome).as("outcome without a fault").isEqualTo(Outcome.SUCCEEDED);
                    break;
                }
                runs++;
                try {
                    check.accept(outcome);
                }
                catch (RuntimeException | AssertionError e) {
                    throw new AssertionError("%s at step %s (%s), reported as %s".formatted(kind, step, fault.struck().orElseThrow(), outcome), e);
                }
            }
        }
        return runs;
    }

    public static void assertBlamesNoFile(ErrorCode code)
    {
        assertThat(code).as("the error for a failed I/O operation").isNotIn(PAIMON_BAD_DATA.toErrorCode(), PAIMON_BAD_METADATA.toErrorCode(), PAIMON_MISSING_FILE.toErrorCode());
    }

    private static Outcome run(Consumer<Table> action, Table table)
    {
        try {
            action.accept(table);
            return Outcome.SUCCEEDED;
        }
        catch (TrinoException e) {
            assertThat(e).hasMessageContaining(table.name().toString());
            assertBlamesNoFile(e.getErrorCode());
            return e.getErrorCode().equals(PAIMON_COMMIT_UNKNOWN.toErrorCode()) ? Outcome.UNKNOWN : Outcome.FAILED;
        }
    }
}
