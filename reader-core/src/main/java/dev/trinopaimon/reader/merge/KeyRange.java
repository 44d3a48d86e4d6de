package dev.trinopaimon.reader.merge;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;

import java.util.Optional;

/**
 * A share of a bucket's keys, cut on the first key column. Each bound is a row of that one column.
 */
public record KeyRange(Optional<BinaryRow> lowInclusive, Optional<BinaryRow> highExclusive)
{
    public static final KeyRange ALL = new KeyRange(Optional.empty(), Optional.empty());

    public boolean overlaps(TableSemantics table, DataFileMeta file)
    {
        RowCodec codec = boundCodec(table);
        return lowInclusive.map(low -> codec.compare(file.maxKey(), low) >= 0).orElse(true)
                && highExclusive.map(high -> codec.compare(file.minKey(), high) < 0).orElse(true);
    }

    TupleDomain<Integer> toFilter(TableSemantics table)
    {
        if (equals(ALL)) {
            return TupleDomain.all();
        }
        RowCodec codec = boundCodec(table);
        DataField field = codec.fields().getFirst();
        Type type = field.storageType();
        Range above = lowInclusive.flatMap(low -> codec.value(low, 0)).map(low -> Range.greaterThanOrEqual(type, low)).orElseGet(() -> Range.all(type));
        Range below = highExclusive.flatMap(high -> codec.value(high, 0)).map(high -> Range.lessThan(type, high)).orElseGet(() -> Range.all(type));
        ValueSet values = ValueSet.ofRanges(above).intersect(ValueSet.ofRanges(below));
        return TupleDomain.withColumnDomains(ImmutableMap.of(field.id(), Domain.create(values, field.type().nullable() && lowInclusive.isEmpty())));
    }

    /**
     * Encodes bounds. It also reads and compares the first column of whole keys.
     */
    public static RowCodec boundCodec(TableSemantics table)
    {
        return new RowCodec(table.keyCodec().fields().subList(0, 1));
    }
}
