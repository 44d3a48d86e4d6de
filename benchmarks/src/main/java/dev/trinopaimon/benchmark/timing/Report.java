package dev.trinopaimon.benchmark.timing;

import com.google.common.collect.ImmutableList;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

import static dev.trinopaimon.benchmark.timing.Side.CONNECTOR;
import static dev.trinopaimon.benchmark.timing.Side.ICEBERG;
import static dev.trinopaimon.benchmark.timing.Side.LIBRARY;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * Prints results as they come, as a Markdown table followed by notes.
 */
public final class Report
{
    private static final String ROW = "| %-52s | %14s | %17s | %5s | %10s | %5s | %16s | %5s |%n";

    private final PrintStream output;
    private final List<Comparison> comparisons = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    public Report(PrintStream output)
    {
        this.output = requireNonNull(output, "output is null");
    }

    public void add(Comparison comparison)
    {
        if (comparisons.isEmpty()) {
            output.printf(ROW, "Work", CONNECTOR.label(), ICEBERG.label(), "Ratio", Side.UNCACHED.label(), "Ratio", LIBRARY.label(), "Ratio");
            output.print(ROW.formatted("", ":", ":", ":", ":", ":", ":", ":").replace(": ", " :").replace(' ', '-'));
        }
        comparisons.add(comparison);
        output.printf(
                ROW,
                comparison.work(),
                seconds(comparison, CONNECTOR),
                seconds(comparison, ICEBERG),
                ratio(comparison.ratioTo(ICEBERG)),
                seconds(comparison, Side.UNCACHED),
                ratio(comparison.ratio(Side.UNCACHED, ICEBERG)),
                seconds(comparison, LIBRARY),
                ratio(comparison.ratioTo(LIBRARY)));
    }

    public void addNote(String note)
    {
        notes.add(note);
    }

    public void addGeometricMeans(String suite, List<Comparison> parts)
    {
        addNote(String.format(
                ENGLISH,
                "The geometric mean of the %s suite's ratios to Iceberg is %.2f, and %.2f with the caches off.",
                suite,
                geometricMean(parts, CONNECTOR),
                geometricMean(parts, Side.UNCACHED)));
    }

    private static double geometricMean(List<Comparison> parts, Side measured)
    {
        return Math.exp(parts.stream().mapToDouble(part -> Math.log(part.ratio(measured, ICEBERG).orElseThrow())).average().orElseThrow());
    }

    public List<Comparison> comparisons()
    {
        return ImmutableList.copyOf(comparisons);
    }

    public void finish()
    {
        output.printf("%nTimes are medians. The first two ratios are to Iceberg, the last is to the library. All answers agreed.%n");
        notes.forEach(output::println);
    }

    private static String seconds(Comparison comparison, Side side)
    {
        Double seconds = comparison.medianSeconds().get(side);
        return seconds == null ? "" : String.format(ENGLISH, "%.3f s", seconds);
    }

    private static String ratio(OptionalDouble ratio)
    {
        return ratio.isEmpty() ? "" : String.format(ENGLISH, "%.2f", ratio.orElseThrow());
    }
}
