package dev.trinopaimon.reader.scan;

import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.reader.merge.KeyLimit;
import io.trino.spi.predicate.TupleDomain;

import java.util.Optional;
import java.util.function.Predicate;

/**
 * @param partitions decides exactly which partitions are read
 * @param domains by field id in storage types, partition columns too; only used to skip what cannot match
 */
public record ScanFilter(Predicate<BinaryRow> partitions, TupleDomain<Integer> domains, Optional<KeyLimit> keyLimit)
{
    public static final ScanFilter ALL = new ScanFilter(_ -> true, TupleDomain.all());

    public ScanFilter(Predicate<BinaryRow> partitions, TupleDomain<Integer> domains)
    {
        this(partitions, domains, Optional.empty());
    }
}
