package dev.trinopaimon.product.differential;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Shorthands for seeded decisions.
 */
public record Choices(Random random)
{
    public boolean oneIn(int count)
    {
        return random.nextInt(count) == 0;
    }

    /**
     * Both bounds are inclusive.
     */
    public int between(int low, int high)
    {
        return random.nextInt(low, high + 1);
    }

    public <T> T of(List<T> choices)
    {
        return choices.get(random.nextInt(choices.size()));
    }

    public String of(String... choices)
    {
        return of(Arrays.asList(choices));
    }

    public <T> List<T> shuffled(Collection<T> items)
    {
        List<T> shuffled = new ArrayList<>(items);
        Collections.shuffle(shuffled, random);
        return shuffled;
    }

    /**
     * At least one of the items, if there are any, in random order.
     */
    public <T> List<T> some(Collection<T> items, int atMost)
    {
        return shuffled(items).stream().limit(between(1, atMost)).toList();
    }

    public <T> List<T> repeat(int low, int high, Supplier<T> source)
    {
        return Stream.generate(source).limit(between(low, high)).toList();
    }
}
