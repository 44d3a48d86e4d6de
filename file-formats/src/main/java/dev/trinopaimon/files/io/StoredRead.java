package dev.trinopaimon.files.io;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * A read in the terms of the schema that the file was written with.
 *
 * @param columns matched to the file's by name; one that the file lacks reads as null
 * @param filter by index in {@code columns}, on scalars only
 * @param rowCount of the whole file, if a manifest tells it
 * @param needsPositions false if the rows' positions may be left unknown
 * @param fewRows whether only a few neighboring rows are wanted, so that small batches decode less
 */
public record StoredRead(List<DataField> columns, Map<Integer, Domain> filter, long start, long length, OptionalLong rowCount, boolean needsPositions, boolean fewRows)
{
    public StoredRead
    {
        columns = ImmutableList.copyOf(columns);
        filter = ImmutableMap.copyOf(filter);
    }

    public void checkRowCount(long actual)
            throws IOException
    {
        if (actual != rowCount.orElse(actual)) {
            throw new IOException("it has %s rows, but the manifest says %s".formatted(actual, rowCount.orElseThrow()));
        }
    }

    /**
     * Returns the null that stands for a column which the file lacks, as files taken over from other tables may.
     */
    public static Block absentValue(DataField column)
            throws IOException
    {
        checkMayBeAbsent(column);
        return column.storageType().createNullBlock();
    }

    public static void checkMayBeAbsent(DataField column)
            throws IOException
    {
        if (!column.type().nullable()) {
            throw new IOException("it lacks column '%s', which is NOT NULL".formatted(column.name()));
        }
    }
}
