package dev.trinopaimon.benchmark.suite;

import dev.trinopaimon.benchmark.timing.Rounds;

import java.math.BigDecimal;
import java.nio.file.Path;

/**
 * @param scale what all row counts are multiplied by
 * @param data where the tables of all scales are kept between runs
 */
public record Settings(BigDecimal scale, Path data, Rounds rounds, boolean readsWithLibrary)
{
    private static final long KEYS = 10_000_000;

    public long scaled(long rows)
    {
        return scale.multiply(BigDecimal.valueOf(rows)).longValue();
    }

    public long keys()
    {
        return scaled(KEYS);
    }

    public Path directory()
    {
        return data.toAbsolutePath().normalize().resolve(keys() + "-keys");
    }

    public Path warehouse()
    {
        return directory().resolve("paimon");
    }
}
