package dev.trinopaimon.benchmark.timing;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;

import static com.google.common.base.Preconditions.checkState;

/**
 * How long some work took, and the rows, in any order, that show it was done right.
 */
public record Sample(Duration time, Multiset<List<String>> answer)
{
    public interface Work
    {
        void run()
                throws Exception;
    }

    public double seconds()
    {
        return time.toNanos() / 1e9;
    }

    public void checkAnswer(String work, Collection<List<String>> expected)
    {
        checkState(answer.equals(ImmutableMultiset.copyOf(expected)), "The answer to '%s' is %s instead of %s", work, answer, expected);
    }

    public static Sample ofQuery(Callable<List<List<String>>> query)
            throws Exception
    {
        long start = System.nanoTime();
        List<List<String>> rows = query.call();
        return new Sample(Duration.ofNanos(System.nanoTime() - start), ImmutableMultiset.copyOf(rows));
    }

    /**
     * The check is not timed.
     */
    public static Sample ofWork(Work work, Callable<List<List<String>>> check)
            throws Exception
    {
        long start = System.nanoTime();
        work.run();
        Duration time = Duration.ofNanos(System.nanoTime() - start);
        return new Sample(time, ImmutableMultiset.copyOf(check.call()));
    }
}
