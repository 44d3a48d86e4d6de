package dev.trinopaimon.plugin.scan;

import com.google.common.base.CaseFormat;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.files.io.ReadMetrics;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.metrics.Metrics;

import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

/**
 * The counters that EXPLAIN ANALYZE VERBOSE shows.
 */
final class ScanMetrics
{
    // The engine reports these itself
    private static final Set<ReadCounter> OMITTED = EnumSet.of(ReadCounter.BYTES_READ, ReadCounter.READ_NANOS);

    private ScanMetrics() {}

    static Metrics toMetrics(ReadMetrics metrics)
    {
        return new Metrics(Stream.of(ReadCounter.values())
                .filter(counter -> !OMITTED.contains(counter) && metrics.get(counter) != 0)
                .collect(toImmutableMap(counter -> CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, counter.name()), counter -> new LongCount(metrics.get(counter)))));
    }
}
