package dev.trinopaimon.format.options;

/**
 * The options that shape the splits of a query.
 */
public final class ScanOptions
{
    public static final TableOption<Long> SPLIT_TARGET_SIZE = TableOption.of("source.split.target-size", OptionValues::parseBytes, "64 mb", "Bytes that one split reads; larger files and buckets are cut");

    private ScanOptions() {}
}
