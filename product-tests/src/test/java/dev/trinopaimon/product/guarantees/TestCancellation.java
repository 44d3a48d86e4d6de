package dev.trinopaimon.product.guarantees;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

import java.util.Random;

final class TestCancellation
{
    @Test
    @EnabledOnOs(OS.LINUX)
    void testCancelledStatementsStopAndLeaveNothing()
    {
        new CancellationTrial(new Random(1), new Tally()).run();
    }
}
