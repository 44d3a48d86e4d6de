package dev.trinopaimon.product.differential;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Distinct names, some of them mixed-case, spaced or non-ASCII.
 */
public final class RandomNames
{
    private static final List<String> WORDS = ImmutableList.of("c", "c", "c", "MixedCase", "größe", "列");
    private static final List<String> PHRASES = ImmutableList.of("two words", "a-b", "per%cent", "qu\"ote");

    private final Random random;
    private final List<String> stems;
    private int count;

    /**
     * @param lettersOnly for Avro files, whose field names take nothing else
     */
    public RandomNames(Random random, boolean lettersOnly)
    {
        this.random = random;
        this.stems = lettersOnly ? WORDS : Stream.concat(WORDS.stream(), PHRASES.stream()).toList();
    }

    public String next()
    {
        return stems.get(random.nextInt(stems.size())) + "_" + count++ + "_";
    }

    public static String quote(String name)
    {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
