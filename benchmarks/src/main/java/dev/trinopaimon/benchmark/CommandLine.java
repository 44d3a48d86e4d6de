package dev.trinopaimon.benchmark;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import dev.trinopaimon.benchmark.kernel.Kernel;
import dev.trinopaimon.benchmark.suite.Settings;
import dev.trinopaimon.benchmark.suite.Suite;
import dev.trinopaimon.benchmark.timing.Rounds;
import dev.trinopaimon.server.BuildOutput;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

record CommandLine(List<Suite> suites, List<Kernel> kernels, Settings settings, boolean generateOnly, Optional<Path> chart, List<String> serverOptions)
{
    private static final String USAGE_LINE = "  %-14s  %s";
    private static final Map<String, Suite> SUITES = Maps.uniqueIndex(EnumSet.allOf(Suite.class), Suite::argument);
    private static final Map<String, Kernel> KERNELS = Maps.uniqueIndex(EnumSet.allOf(Kernel.class), Kernel::argument);

    static String usage()
    {
        return """
               Usage: bin/benchmark [OPTION]... [SUITE]...

               Runs the named suites, or all of them. The SQL suites run in a real Trino server.

               %s
               %s

                 --scale FACTOR  Multiplies all row counts; 0.01 is a quick trial. Default: 1 (10 million keys)
                 --data DIR      Where generated tables are kept and reused. Default: target/benchmark-data
                 --warm-up N     Untimed rounds. Default: 3
                 --rounds N      Timed rounds. Default: 5
                 --no-library    Leave Paimon's library out of the read suites
                 --generate      Only have Paimon's library write the suites' tables
                 --chart FILE    Draw the ratios to Iceberg as an SVG
                 --jvm OPTION    Pass an option, such as a profiler, to the server's JVM
               """.formatted(
                Stream.of(Suite.values()).map(suite -> USAGE_LINE.formatted(suite.argument(), suite.description())).collect(joining("\n")),
                Stream.of(Kernel.values()).map(kernel -> USAGE_LINE.formatted(kernel.argument(), kernel.description())).collect(joining("\n")));
    }

    /**
     * @throws IllegalArgumentException with a message for the user
     */
    static CommandLine parse(List<String> arguments)
    {
        Set<Suite> suites = EnumSet.noneOf(Suite.class);
        Set<Kernel> kernels = EnumSet.noneOf(Kernel.class);
        BigDecimal scale = BigDecimal.ONE;
        Path data = BuildOutput.projectRoot().resolve("target/benchmark-data");
        int warmUpRounds = 3;
        int rounds = 5;
        boolean readsWithLibrary = true;
        boolean generateOnly = false;
        Optional<Path> chart = Optional.empty();
        ImmutableList.Builder<String> serverOptions = ImmutableList.builder();

        Iterator<String> remaining = arguments.iterator();
        while (remaining.hasNext()) {
            String argument = remaining.next();
            switch (argument) {
                case "--scale" -> scale = scale(value(argument, remaining));
                case "--data" -> data = Path.of(value(argument, remaining));
                case "--warm-up" -> warmUpRounds = count(argument, remaining, 0);
                case "--rounds" -> rounds = count(argument, remaining, 1);
                case "--no-library" -> readsWithLibrary = false;
                case "--generate" -> generateOnly = true;
                case "--chart" -> chart = Optional.of(Path.of(value(argument, remaining)));
                case "--jvm" -> serverOptions.add(value(argument, remaining));
                case String name when SUITES.containsKey(name) -> suites.add(SUITES.get(name));
                case String name when KERNELS.containsKey(name) -> kernels.add(KERNELS.get(name));
                default -> throw new IllegalArgumentException("Unknown suite or option: " + argument);
            }
        }
        if (suites.isEmpty() && kernels.isEmpty()) {
            // The light suite includes the aggregation
            suites = EnumSet.complementOf(EnumSet.of(Suite.AGGREGATION));
            kernels = EnumSet.allOf(Kernel.class);
        }
        return new CommandLine(
                ImmutableList.copyOf(suites),
                ImmutableList.copyOf(kernels),
                new Settings(scale, data, new Rounds(warmUpRounds, rounds), readsWithLibrary),
                generateOnly,
                chart,
                serverOptions.build());
    }

    private static String value(String option, Iterator<String> remaining)
    {
        checkArgument(remaining.hasNext(), "%s needs a value", option);
        return remaining.next();
    }

    private static int count(String option, Iterator<String> remaining, int minimum)
    {
        Integer count = Ints.tryParse(value(option, remaining));
        checkArgument(count != null && count >= minimum, "%s needs a whole number of at least %s", option, minimum);
        return count;
    }

    private static BigDecimal scale(String value)
    {
        Double scale = Doubles.tryParse(value);
        checkArgument(scale != null && scale >= 0.001 && scale <= 40, "--scale needs a number from 0.001 to 40");
        return BigDecimal.valueOf(scale).stripTrailingZeros();
    }
}
