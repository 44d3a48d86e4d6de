package dev.trinopaimon.reader.scan;

import dev.trinopaimon.format.row.BinaryRow;
import io.trino.spi.predicate.TupleDomain;

import java.util.function.Predicate;

/**
 * @param partitions decides exactly which partitions are read
 * @param domains by field id in storage types, partition columns too; only used to skip what cannot match
 */
public record ScanFilter(Predicate<BinaryRow> partitions, TupleDomain<Integer> domains)
{
    public static final ScanFilter ALL = new ScanFilter(_ -> true, TupleDomain.all());
}
