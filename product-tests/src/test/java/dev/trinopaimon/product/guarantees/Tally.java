package dev.trinopaimon.product.guarantees;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

import static java.util.stream.Collectors.joining;

/**
 * Counts what the trials have survived.
 */
final class Tally
{
    private final Map<String, Long> counts = new ConcurrentSkipListMap<>();

    void add(String name)
    {
        counts.merge(name, 1L, Long::sum);
    }

    @Override
    public String toString()
    {
        return counts.entrySet().stream().map(count -> "%10d  %s".formatted(count.getValue(), count.getKey())).collect(joining("\n"));
    }
}
