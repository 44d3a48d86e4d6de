package dev.trinopaimon.benchmark.timing;

import com.google.common.collect.ImmutableMap;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;

import static dev.trinopaimon.benchmark.timing.Side.CONNECTOR;

/**
 * The median times of one piece of work on several sides.
 */
public record Comparison(String work, Map<Side, Double> medianSeconds)
{
    public Comparison
    {
        medianSeconds = ImmutableMap.copyOf(medianSeconds);
    }

    public static Comparison measure(String work, Map<Side, Callable<Sample>> sides, Rounds rounds)
            throws Exception
    {
        return new Comparison(work, rounds.interleave(sides, sameAnswers(side -> "%s (%s)".formatted(work, side.label()))));
    }

    /**
     * A check that every sample has the answer of the first.
     */
    public static <K> BiConsumer<K, Sample> sameAnswers(Function<K, String> describe)
    {
        AtomicReference<Sample> first = new AtomicReference<>();
        return (competitor, sample) -> {
            first.compareAndSet(null, sample);
            sample.checkAnswer(describe.apply(competitor), first.get().answer());
        };
    }

    public static Comparison total(String work, List<Comparison> parts)
    {
        Map<Side, Double> seconds = new EnumMap<>(Side.class);
        parts.forEach(part -> part.medianSeconds().forEach((side, time) -> seconds.merge(side, time, Double::sum)));
        return new Comparison(work, seconds);
    }

    public OptionalDouble ratioTo(Side side)
    {
        return ratio(CONNECTOR, side);
    }

    public OptionalDouble ratio(Side measured, Side baseline)
    {
        if (!medianSeconds.containsKey(measured) || !medianSeconds.containsKey(baseline)) {
            return OptionalDouble.empty();
        }
        return OptionalDouble.of(medianSeconds.get(measured) / medianSeconds.get(baseline));
    }
}
