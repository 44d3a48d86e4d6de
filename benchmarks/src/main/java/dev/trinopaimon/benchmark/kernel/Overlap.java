package dev.trinopaimon.benchmark.kernel;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * How the keys of sorted runs relate.
 */
public enum Overlap
{
    /**
     * Each run has a key range of its own.
     */
    DISJOINT,
    /**
     * The oldest run has every key, and the others together change a fifth of them.
     */
    LIGHT,
    /**
     * The oldest run has every key, and each of the others changes half of them.
     */
    HEAVY;

    /**
     * The keys of each run, oldest run first, with the given number of records in all.
     */
    List<long[]> keys(int runCount, int records)
    {
        SplittableRandom random = new SplittableRandom(0);
        List<LongStream.Builder> runs = Stream.generate(LongStream::builder).limit(runCount).toList();
        int remaining = records;
        for (long key = 0; remaining > 0; key++) {
            for (int run = 0; run < runCount && remaining > 0; run++) {
                boolean present = switch (this) {
                    case DISJOINT -> run == key * runCount / records;
                    case LIGHT -> run == 0 || random.nextDouble() < 0.2 / (runCount - 1);
                    case HEAVY -> run == 0 || random.nextBoolean();
                };
                if (present) {
                    runs.get(run).add(key);
                    remaining--;
                }
            }
        }
        return runs.stream().map(run -> run.build().toArray()).toList();
    }
}
