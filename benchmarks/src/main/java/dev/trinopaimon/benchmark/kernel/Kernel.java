package dev.trinopaimon.benchmark.kernel;

import dev.trinopaimon.benchmark.timing.Rounds;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

import java.io.PrintStream;
import java.util.Collection;

import static java.util.Locale.ENGLISH;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

/**
 * The JMH benchmarks. Each case runs in a JVM of its own, at a size that no scale changes.
 */
public enum Kernel
{
    MERGE(MergeBenchmark.class, "JMH: the merger by key type, run count and overlap, beside a binary heap"),
    SORT(SortBenchmark.class, "JMH: the sort of a write buffer, beside a quicksort");

    private static final TimeValue ITERATION = TimeValue.milliseconds(500);

    private final Class<?> benchmark;
    private final String description;

    Kernel(Class<?> benchmark, String description)
    {
        this.benchmark = benchmark;
        this.description = description;
    }

    public String argument()
    {
        return "jmh-" + name().toLowerCase(ENGLISH);
    }

    public String description()
    {
        return description;
    }

    public void run(Rounds rounds, PrintStream output)
            throws RunnerException
    {
        Options options = new OptionsBuilder()
                .include(benchmark.getName())
                .forks(1)
                .jvmArgsAppend("--add-modules=jdk.incubator.vector")
                .warmupIterations(rounds.warmUp())
                .warmupTime(ITERATION)
                .measurementIterations(rounds.timed())
                .measurementTime(ITERATION)
                .timeUnit(MICROSECONDS)
                .shouldFailOnError(true)
                .build();
        Collection<RunResult> results = new Runner(options, OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL)).run();
        output.printf("%nOne op/us is a million input rows per second.%n");
        ResultFormatFactory.getInstance(ResultFormatType.TEXT, output).writeOut(results);
    }
}
