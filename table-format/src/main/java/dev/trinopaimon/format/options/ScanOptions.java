package dev.trinopaimon.format.options;

import static dev.trinopaimon.format.options.OptionTypes.SIZE;
import static dev.trinopaimon.format.options.TableOption.Trait.TUNES_READS;

/**
 * The options that shape the splits of a query.
 */
public final class ScanOptions
{
    public static final TableOption<Long> SPLIT_TARGET_SIZE = TableOption.of("source.split.target-size", SIZE, "64 mb", "Bytes that one split reads; larger files and buckets are cut").with(TUNES_READS);

    private ScanOptions() {}
}
