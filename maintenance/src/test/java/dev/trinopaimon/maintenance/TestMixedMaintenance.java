package dev.trinopaimon.maintenance;

import dev.trinopaimon.format.testing.PaimonOracle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * A short run of {@link HistoryTrial} on each kind of table. The system properties {@code maintenance.seed} and
 * {@code maintenance.steps} give other and longer runs, and so does {@code bin/soak --only history}.
 */
final class TestMixedMaintenance
{
    private static final long SEED = Long.getLong("maintenance.seed", 1);
    private static final int STEPS = Integer.getInteger("maintenance.steps", 70);

    @TempDir
    private Path warehouse;

    @Test
    void testEverythingRetainedReadsWhole()
    {
        for (HistoryTrial.Kind kind : HistoryTrial.Kind.values()) {
            Random random = new Random(new SplittableRandom(SEED).nextLong() + kind.ordinal());
            new HistoryTrial(new PaimonOracle(warehouse), kind, random).run(STEPS, 10);
        }
    }
}
