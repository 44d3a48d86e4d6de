package dev.trinopaimon.reader.file;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;

import static java.util.Objects.requireNonNull;

/**
 * What to read from one data file.
 *
 * @param fields one per output channel, in today's schema and matched to the file's by id. A row type may list only
 *         some of its fields. {@code SystemFields} other than key copies are allowed.
 * @param filter by top-level field id, in storage types. It is a hint: rows that fail it may be skipped or returned.
 * @param start with {@code length}, selects the row groups, stripes or blocks that begin in this range of bytes
 */
public record FileRead(List<DataField> fields, TupleDomain<Integer> filter, long start, long length)
{
    public FileRead
    {
        fields = ImmutableList.copyOf(fields);
        requireNonNull(filter, "filter is null");
    }

    public static FileRead wholeFile(DataFileMeta file, List<DataField> fields, TupleDomain<Integer> filter)
    {
        return new FileRead(fields, filter, 0, file.fileSize());
    }
}
