package dev.trinopaimon.product.guarantees;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.server.NativeServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

/**
 * Races, kills and limits share two real servers, because starting one costs more than any of them.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
final class TestSmallServers
{
    @TempDir
    private static Path directory;
    private static PaimonOracle oracle;
    private static Optional<UnreliableS3> store;
    private static SmallServer first;
    private static SmallServer second;

    @BeforeAll
    static void start()
            throws IOException
    {
        oracle = new PaimonOracle(Files.createDirectories(directory.resolve("lake/test.db")).getParent());
        Optional<Path> minio = NativeServer.find("minio");
        store = minio.isPresent() ? Optional.of(new UnreliableS3(minio.orElseThrow(), directory)) : Optional.empty();
        first = new SmallServer(directory.resolve("first"), oracle, store);
        second = new SmallServer(directory.resolve("second"), oracle, store);
    }

    @AfterAll
    static void stop()
            throws IOException
    {
        try (SmallServer _ = first) {
            second.close();
        }
        if (store.isPresent()) {
            store.orElseThrow().close();
        }
    }

    @Test
    @Order(1)
    void testTransfersLoseNothing()
            throws Exception
    {
        new TransferRace(ImmutableList.of(first, second), oracle, ImmutableList.of(), new Tally()).run(new Random(1), 10);
    }

    @TestFactory
    @Order(2)
    Stream<DynamicTest> testLimits()
    {
        LimitChecks limits = new LimitChecks(first, oracle);
        return Stream.of(
                DynamicTest.dynamicTest("2,000 columns", limits::wideTable),
                DynamicTest.dynamicTest("10 MB values", limits::largeValues),
                DynamicTest.dynamicTest("optimize of 500 columns", limits::wideCompaction),
                DynamicTest.dynamicTest("1,000 level-0 files", limits::thousandRuns),
                DynamicTest.dynamicTest("deepest type", limits::deepestType),
                DynamicTest.dynamicTest("too many runs", limits::tooManyOrTooLargeRuns),
                DynamicTest.dynamicTest("too large metadata", limits::tooLargeMetadata),
                DynamicTest.dynamicTest("too large hash index", limits::tooLargeHashIndex),
                DynamicTest.dynamicTest("too large schema", limits::tooLargeSchema));
    }

    @TestFactory
    @Order(2)
    @Tag("long")
    Stream<DynamicTest> testLargestWork()
    {
        LimitChecks limits = new LimitChecks(first, oracle);
        return Stream.of(
                DynamicTest.dynamicTest("500 MB of 500 kB values", limits::valuesLargerThanTheHeapTogether),
                DynamicTest.dynamicTest("four updates of a cross-partition table", limits::concurrentUpdatesAcrossPartitions));
    }

    @Test
    @Order(3)
    void testFaultsAndRacesOnS3()
            throws Exception
    {
        assumeTrue(store.isPresent(), "This test needs MinIO on the PATH");
        Random random = new Random(1);
        for (S3Faults.Weather weather : S3Faults.Weather.values()) {
            // The first statements are INSERT and MERGE on each kind of table
            new S3Faults(second, store.orElseThrow(), new Tally()).run(S3Faults.STATEMENTS.get(weather.ordinal()), weather, random);
        }
        new S3Race(ImmutableList.of(first, second), store.orElseThrow(), new Tally()).run(random, 3);
    }

    /**
     * One kill hits all the statements, because a restart costs more than any of them.
     */
    @Test
    @Order(4)
    void testKilledServerLeavesTablesWhole()
            throws IOException, SQLException
    {
        KillTrial write = new KillTrial(oracle, KillTrial.Work.WRITE, new Tally());
        KillTrial compaction = new KillTrial(oracle, KillTrial.Work.COMPACTION, new Tally());
        List<S3Kill> onS3 = store.isPresent() ? S3Kill.atEveryMoment(first, store.orElseThrow()) : ImmutableList.of();
        KillTrial.kill(first, ImmutableList.of(write, compaction), 1);
        write.recover(second);
        compaction.recover(second);
        for (S3Kill kill : onS3) {
            kill.recover(second, new Tally());
        }
    }
}
