package dev.trinopaimon.writer.route;

import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.options.WriteOptions;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The number of buckets that a partition of a postpone table gets with its first real files.
 */
public final class PostponeBuckets
{
    private PostponeBuckets() {}

    /**
     * As in Paimon, a configured count comes first, then the target number of rows, then the target size.
     *
     * @param files the files whose rows the buckets are to hold
     */
    public static int countFor(TableOptions options, List<DataFileMeta> files)
    {
        return options.find(WriteOptions.POSTPONE_DEFAULT_BUCKETS).orElseGet(() -> {
            long count = options.find(WriteOptions.POSTPONE_TARGET_ROWS)
                    .map(target -> Math.ceilDiv(files.stream().mapToLong(DataFileMeta::rowCount).sum(), target))
                    .orElseGet(() -> Math.ceilDiv(files.stream().mapToLong(DataFileMeta::fileSize).sum(), options.get(WriteOptions.POSTPONE_TARGET_SIZE)));
            return Math.clamp(count, 1, Integer.MAX_VALUE);
        });
    }

    /**
     * The key of the target option that the table sets itself, if any.
     */
    public static Optional<String> explicitTarget(TableOptions options)
    {
        return Stream.of(WriteOptions.POSTPONE_TARGET_ROWS, WriteOptions.POSTPONE_TARGET_SIZE).map(TableOption::key).filter(options.values()::containsKey).findFirst();
    }
}
