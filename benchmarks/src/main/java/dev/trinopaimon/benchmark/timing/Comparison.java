package dev.trinopaimon.benchmark.timing;

import com.google.common.collect.ImmutableMap;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;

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

    /**
     * Every run must give the answer that the first side gave first.
     */
    public static Comparison measure(String work, Map<Side, Callable<Sample>> sides, Rounds rounds)
            throws Exception
    {
        AtomicReference<Sample> first = new AtomicReference<>();
        return new Comparison(work, rounds.interleave(sides, (side, sample) -> {
            first.compareAndSet(null, sample);
            sample.checkAnswer("%s (%s)".formatted(work, side.label()), first.get().answer());
        }));
    }

    public static Comparison total(String work, List<Comparison> parts)
    {
        Map<Side, Double> seconds = new EnumMap<>(Side.class);
        parts.forEach(part -> part.medianSeconds().forEach((side, time) -> seconds.merge(side, time, Double::sum)));
        return new Comparison(work, seconds);
    }

    /**
     * This connector's time as a multiple of the other side's.
     */
    public OptionalDouble ratioTo(Side side)
    {
        if (!medianSeconds.containsKey(side)) {
            return OptionalDouble.empty();
        }
        return OptionalDouble.of(medianSeconds.get(CONNECTOR) / medianSeconds.get(side));
    }
}
