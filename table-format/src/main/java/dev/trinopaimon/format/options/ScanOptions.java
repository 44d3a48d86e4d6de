package dev.trinopaimon.format.options;

import static dev.trinopaimon.format.options.OptionTypes.SIZE;
import static dev.trinopaimon.format.options.TableOption.Trait.TUNES_READS;

/**
 * The options that shape the splits of a query.
 */
public final class ScanOptions
{
    public static final TableOption<Long> SPLIT_TARGET_SIZE = TableOption.of("source.split.target-size", SIZE, "64 mb", "Bytes that one split reads; larger files and buckets are cut").with(TUNES_READS);

    public static final TableOption<Boolean> POSTPONE_MERGE_ON_READ = TableOption.flag("postpone.merge-on-read", false, "Queries also see the rows that wait for a bucket");
    public static final TableOption<Boolean> BARE_PARTITION_FOLDERS = TableOption.flag("format-table.partition-path-only-value", false, "The partition folders of a format table are named by values alone");

    private ScanOptions() {}
}
