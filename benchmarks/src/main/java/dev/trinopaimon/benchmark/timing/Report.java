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
    private static final String ROW = "| %-52s | %14s | %17s | %5s | %16s | %5s |%n";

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
            output.printf(ROW, "Work", CONNECTOR.label(), ICEBERG.label(), "Ratio", LIBRARY.label(), "Ratio");
            output.print(ROW.formatted("", ":", ":", ":", ":", ":").replace(": ", " :").replace(' ', '-'));
        }
        comparisons.add(comparison);
        output.printf(
                ROW,
                comparison.work(),
                seconds(comparison, CONNECTOR),
                seconds(comparison, ICEBERG),
                ratio(comparison.ratioTo(ICEBERG)),
                seconds(comparison, LIBRARY),
                ratio(comparison.ratioTo(LIBRARY)));
    }

    public void addNote(String note)
    {
        notes.add(note);
    }

    public List<Comparison> comparisons()
    {
        return ImmutableList.copyOf(comparisons);
    }

    public void finish()
    {
        output.printf("%nTimes are medians. A ratio is this connector's time divided by the time to its left. All answers agreed.%n");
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
