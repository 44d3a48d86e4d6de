package dev.trinopaimon.benchmark.timing;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;

/**
 * How often competing pieces of work are run.
 */
public record Rounds(int warmUp, int timed)
{
    public Rounds times(int factor)
    {
        return new Rounds(warmUp * factor, timed * factor);
    }

    /**
     * Runs the competitors in turn, starting each round with another one, so that a drift in
     * the machine's speed hits all alike. Returns the median seconds of each.
     *
     * @param check sees every sample, those of the warm-up too
     */
    public <K> Map<K, Double> interleave(Map<K, Callable<Sample>> competitors, BiConsumer<K, Sample> check)
            throws Exception
    {
        List<K> order = new ArrayList<>(competitors.keySet());
        ListMultimap<K, Double> seconds = ArrayListMultimap.create();
        for (int round = -warmUp; round < timed; round++) {
            for (K competitor : order) {
                Sample sample = competitors.get(competitor).call();
                check.accept(competitor, sample);
                if (round >= 0) {
                    seconds.put(competitor, sample.seconds());
                }
            }
            Collections.rotate(order, 1);
        }
        return Maps.toMap(competitors.keySet(), competitor -> Quantiles.median().compute(seconds.get(competitor)));
    }
}
