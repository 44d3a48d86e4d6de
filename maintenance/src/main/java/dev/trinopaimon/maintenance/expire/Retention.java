package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Ints;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import io.trino.spi.TrinoException;

import java.time.Duration;
import java.util.function.LongSupplier;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static java.util.Objects.requireNonNull;

/**
 * How many of the newest commits are kept, and for how long.
 */
public record Retention(int min, int max, Duration time)
{
    public Retention
    {
        checkArgument(min >= 1 && min <= max, "cannot keep at least %s and at most %s", min, max);
        requireNonNull(time, "time is null");
    }

    public static Retention ofSnapshots(TableSemantics table)
    {
        TableOptions options = table.options();
        int min = options.get(ExpiryOptions.SNAPSHOTS_RETAINED_MIN);
        int max = options.get(ExpiryOptions.SNAPSHOTS_RETAINED_MAX);
        if (min < 1 || min > max) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Option '%s' of table %s must be between 1 and '%s'".formatted(ExpiryOptions.SNAPSHOTS_RETAINED_MIN.key(), table.name(), ExpiryOptions.SNAPSHOTS_RETAINED_MAX.key()));
        }
        return new Retention(min, max, options.get(ExpiryOptions.SNAPSHOT_TIME_RETAINED));
    }

    public Retention withMin(int min)
    {
        return new Retention(min, Math.max(min, max), time);
    }

    public Retention withTime(Duration time)
    {
        return new Retention(min, max, time);
    }

    /**
     * The retention of changelogs, which last at least as long as their snapshots.
     */
    Retention forChangelogs(TableOptions options)
    {
        int changelogMin = Math.max(min, options.find(ExpiryOptions.CHANGELOGS_RETAINED_MIN).orElse(min));
        return new Retention(
                changelogMin,
                Ints.max(changelogMin, max, options.find(ExpiryOptions.CHANGELOGS_RETAINED_MAX).orElse(max)),
                Comparators.max(time, options.find(ExpiryOptions.CHANGELOG_TIME_RETAINED).orElse(time)));
    }

    /**
     * @param ageFrom the time in milliseconds from which the commit's age counts
     */
    boolean expires(long id, long latestId, LongSupplier ageFrom)
    {
        long newer = latestId - id;
        return newer >= min && (newer >= max || Duration.ofMillis(System.currentTimeMillis() - ageFrom.getAsLong()).compareTo(time) >= 0);
    }
}
