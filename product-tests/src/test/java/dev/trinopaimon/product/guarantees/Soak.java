package dev.trinopaimon.product.guarantees;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.maintenance.HistoryTrial;
import dev.trinopaimon.server.NativeServer;
import org.junit.jupiter.api.condition.OS;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Runs the long forms of the trials in rounds, until the time is up. Each round has a seed, from which each trial gets its own.
 */
public final class Soak
{
    // Trino's logging takes over the standard streams
    private static final PrintStream OUT = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    private static final Duration HANG = Duration.ofMinutes(15);
    private static final List<List<String>> RACE_OPTIONS = ImmutableList.of(ImmutableList.of(), ImmutableList.of("num-sorted-run.compaction-trigger=2"), ImmutableList.of("changelog-producer=input", "file.format=orc"));

    private final Tally tally = new Tally();
    private final Path directory;

    private interface Trial
    {
        void run(Random random)
                throws Exception;
    }

    private Soak(Path directory)
    {
        this.directory = directory;
    }

    /**
     * @param arguments a directory to work in, the minutes, the first seed, and a part of the names of the trials to run
     */
    public static void main(String[] arguments)
    {
        Instant end = Instant.now().plus(Duration.ofMinutes(Long.parseLong(arguments[1])));
        System.exit(new Soak(Path.of(arguments[0])).run(end, Long.parseLong(arguments[2]), arguments[3]) ? 0 : 1);
    }

    private boolean run(Instant end, long firstSeed, String filter)
    {
        for (long seed = firstSeed; Instant.now().isBefore(end); seed++) {
            Map<String, Trial> trials = Maps.filterKeys(trials(seed == firstSeed), name -> name.contains(filter));
            if (trials.isEmpty()) {
                break;
            }
            for (Map.Entry<String, Trial> trial : trials.entrySet()) {
                if (Instant.now().isBefore(end) && !run(trial.getKey(), trial.getValue(), seed)) {
                    return false;
                }
            }
        }
        if (tally.toString().isEmpty()) {
            OUT.println("No trial ran. Their names are: " + String.join("; ", trials(true).keySet()));
            return false;
        }
        OUT.printf("%nNo failure. Survived:%n%s%n", tally);
        return true;
    }

    private boolean run(String name, Trial trial, long seed)
    {
        Stopwatch stopwatch = Stopwatch.createStarted();
        FutureTask<Void> task = new FutureTask<>(() -> {
            trial.run(new Random(new SplittableRandom(seed).nextLong() + name.hashCode()));
            return null;
        });
        Thread.ofPlatform().daemon().start(task);
        try {
            task.get(HANG.toSeconds(), TimeUnit.SECONDS);
            OUT.printf("seed %s  %-40s %4s s%n", seed, name, stopwatch.elapsed().toSeconds());
            return true;
        }
        catch (ExecutionException | InterruptedException | TimeoutException e) {
            e.printStackTrace(OUT);
            OUT.printf("%nFAILED with seed %s. To repeat it: bin/soak --seed %<s --only '%s'%n", seed, name);
            return false;
        }
    }

    /**
     * @param withSweeps they draw nothing at random, so once is enough
     */
    private Map<String, Trial> trials(boolean withSweeps)
    {
        Map<String, Trial> trials = new LinkedHashMap<>();
        trials.put("races and kills", this::racesAndKills);
        if (NativeServer.find("minio").isPresent()) {
            trials.put("on S3", this::onS3);
        }
        trials.put("parsers", random -> new ParserFuzz(random, tally).run(20_000));
        for (HistoryTrial.Kind kind : HistoryTrial.Kind.values()) {
            trials.put("history of " + kind, random -> history(kind, random));
        }
        if (OS.LINUX.isCurrentOs()) {
            trials.put("cancellation", random -> new CancellationTrial(random, tally).run());
        }
        for (DamageTrial.Writer writer : DamageTrial.Writer.values()) {
            for (String format : ImmutableList.of("parquet", "orc", "avro")) {
                trials.put("damage, %s by %s".formatted(format, writer), random -> new DamageTrial(writer, format, tally).run(random, 5, 60));
            }
        }
        if (withSweeps) {
            FaultyStatement.ALL.forEach(statement -> trials.put("faults in " + statement.name(), _ -> new FaultSweep(statement, tally).atEveryStep()));
        }
        return trials;
    }

    private void racesAndKills(Random random)
            throws Exception
    {
        Path root = Files.createTempDirectory(directory, "servers");
        PaimonOracle oracle = new PaimonOracle(Files.createDirectories(root.resolve("lake/test.db")).getParent());
        try (SmallServer first = new SmallServer(root.resolve("first"), oracle, Optional.empty()); SmallServer second = new SmallServer(root.resolve("second"), oracle, Optional.empty())) {
            List<SmallServer> servers = ImmutableList.of(first, second);
            for (List<String> options : RACE_OPTIONS) {
                new TransferRace(servers, oracle, options, tally).run(random, 20);
            }
            List<KillTrial> kills = Stream.of(KillTrial.Work.values()).map(work -> new KillTrial(oracle, work, tally)).toList();
            for (int index = 0; index < servers.size(); index++) {
                // The statements create about this many files, the last of them in their commit
                KillTrial.kill(servers.get(index), ImmutableList.of(kills.get(index)), 1 + random.nextInt(KillTrial.FILES));
            }
            first.start();
            for (KillTrial kill : kills) {
                kill.recover(first);
            }
        }
        MoreFiles.deleteRecursively(root, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    private void onS3(Random random)
            throws Exception
    {
        Path root = Files.createTempDirectory(directory, "s3");
        PaimonOracle oracle = new PaimonOracle(Files.createDirectories(root.resolve("lake")));
        try (UnreliableS3 store = new UnreliableS3(NativeServer.find("minio").orElseThrow(), root);
                SmallServer first = new SmallServer(root.resolve("first"), oracle, Optional.of(store));
                SmallServer second = new SmallServer(root.resolve("second"), oracle, Optional.of(store))) {
            try (ExecutorService executor = Executors.newFixedThreadPool(4)) {
                List<Future<Void>> faults = new ArrayList<>();
                for (FaultyStatement statement : S3Faults.STATEMENTS) {
                    for (S3Faults.Weather weather : S3Faults.Weather.values()) {
                        Random own = new Random(random.nextLong());
                        faults.add(executor.submit(() -> {
                            new S3Faults(first, store, tally).run(statement, weather, own);
                            return null;
                        }));
                    }
                }
                for (Future<Void> fault : faults) {
                    fault.get();
                }
            }
            new S3Race(ImmutableList.of(first, second), store, tally).run(random, 20);
            List<S3Kill> kills = S3Kill.atEveryMoment(first, store);
            first.kill();
            for (S3Kill kill : kills) {
                kill.recover(second, tally);
            }
        }
        MoreFiles.deleteRecursively(root, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    private void history(HistoryTrial.Kind kind, Random random)
            throws IOException
    {
        Path warehouse = Files.createTempDirectory(directory, "history");
        new HistoryTrial(new PaimonOracle(warehouse), kind, random).run(200, 10).forEach(step -> tally.add("history steps: " + step));
        MoreFiles.deleteRecursively(warehouse, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
