package dev.trinopaimon.reader.file;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.predicate.TupleDomain;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;

import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNull;

/**
 * What to read from one data file.
 *
 * @param fields one per output channel, in today's schema and matched to the file's by id. A row type may list only
 *         some of its fields. {@code SystemFields} other than key copies are allowed.
 * @param filter by top-level field id, in storage types. It is a hint: rows that fail it may be skipped or returned.
 * @param start with {@code length}, selects the row groups, stripes or blocks that begin in this range of bytes
 * @param rows if present, only the rows at these positions are returned
 */
public record FileRead(List<DataField> fields, TupleDomain<Integer> filter, long start, long length, Optional<BitSet> rows)
{
    public FileRead
    {
        fields = ImmutableList.copyOf(fields);
        requireNonNull(filter, "filter is null");
        requireNonNull(rows, "rows is null");
    }

    public FileRead(List<DataField> fields, TupleDomain<Integer> filter, long start, long length)
    {
        this(fields, filter, start, length, Optional.empty());
    }

    public static FileRead wholeFile(DataFileMeta file, List<DataField> fields, TupleDomain<Integer> filter)
    {
        return new FileRead(fields, filter, 0, file.fileSize());
    }

    /**
     * Narrows the read to those of its rows that are at these positions.
     */
    public FileRead only(BitSet positions)
    {
        BitSet both = rows.map(chosen -> (BitSet) chosen.clone()).orElse(positions);
        both.and(positions);
        return new FileRead(fields, filter, start, length, Optional.of(both));
    }

    /**
     * Narrows the read to the positions from {@code first} up to {@code end}, of a file with so many rows.
     */
    public FileRead between(long first, long end, long rowCount)
    {
        if (first == 0 && end == rowCount) {
            return this;
        }
        BitSet positions = new BitSet();
        positions.set(toIntExact(first), toIntExact(end));
        return only(positions);
    }
}
