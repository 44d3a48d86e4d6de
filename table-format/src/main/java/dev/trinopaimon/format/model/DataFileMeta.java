package dev.trinopaimon.format.model;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.Bytes;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

/**
 * What a manifest knows about a data or changelog file.
 *
 * @param minKey with {@code maxKey}, in the key types of the table that read the manifest; see {@code StoredKeys}
 * @param keyStats with {@code valueStats}, in the types of the file's own schema
 * @param creationTime the writer's local wall clock in milliseconds, not an instant
 * @param deleteRowCount retractions in the file; absent means unknown
 * @param valueStatsColumns the columns that {@code valueStats} covers, by their names in the file's schema; absent means all
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/manifest/">Paimon's specification</a>
 */
public record DataFileMeta(
        String fileName,
        long fileSize,
        long rowCount,
        BinaryRow minKey,
        BinaryRow maxKey,
        SimpleStats keyStats,
        SimpleStats valueStats,
        long minSequenceNumber,
        long maxSequenceNumber,
        long schemaId,
        int level,
        List<String> extraFiles,
        OptionalLong creationTime,
        OptionalLong deleteRowCount,
        Optional<Bytes> embeddedIndex,
        Optional<FileSource> fileSource,
        Optional<List<String>> valueStatsColumns,
        Optional<String> externalPath,
        OptionalLong firstRowId,
        Optional<List<String>> writeColumns)
{
    public DataFileMeta
    {
        requireNonNull(fileName, "fileName is null");
        checkArgument(fileSize >= 0 && rowCount >= 0 && level >= 0, "file %s has a negative size, row count or level", fileName);
        extraFiles = ImmutableList.copyOf(extraFiles);
    }

    /**
     * The creation time is a wall-clock reading in the writer's zone, stored as if it were UTC.
     */
    public Optional<Instant> createdAt(ZoneId zone)
    {
        return creationTime.stream().mapToObj(wallClock -> Instant.ofEpochMilli(wallClock).atZone(ZoneOffset.UTC).withZoneSameLocal(zone).toInstant()).findFirst();
    }

    public boolean mayHaveRetractions()
    {
        return deleteRowCount.orElse(1) != 0;
    }

    public boolean isOrc()
    {
        return fileName.endsWith(".orc");
    }

    public boolean isBlobFile()
    {
        return fileName.endsWith(".blob");
    }

    /**
     * Whether the file holds blobs or vectors of rows whose other columns are in an ordinary file.
     */
    public boolean isDedicated()
    {
        return isBlobFile() || fileName.endsWith(".video") || fileName.contains(".vector.");
    }

    public DataFileMeta withSequenceNumbers(long min, long max)
    {
        return numbered(min, max, firstRowId);
    }

    public DataFileMeta withFirstRowId(long id)
    {
        return numbered(minSequenceNumber, maxSequenceNumber, OptionalLong.of(id));
    }

    public DataFileMeta withLevel(int level)
    {
        return with(level, minKey, maxKey, keyStats, valueStats, valueStatsColumns);
    }

    /**
     * The same file, small enough to send to a worker.
     */
    public DataFileMeta withoutStats()
    {
        return with(level, minKey, maxKey, SimpleStats.EMPTY, SimpleStats.EMPTY, Optional.of(ImmutableList.of()));
    }

    public long estimatedSizeInBytes()
    {
        long rows = minKey.sizeInBytes() + maxKey.sizeInBytes() + 2L * (keyStats.minValues().sizeInBytes() + valueStats.minValues().sizeInBytes());
        return 800 + rows + 32L * valueStats.nullCounts().size() + embeddedIndex.map(index -> index.slice().length()).orElse(0);
    }

    public DataFileMeta withKeys(BinaryRow minKey, BinaryRow maxKey)
    {
        return with(level, minKey, maxKey, keyStats, valueStats, valueStatsColumns);
    }

    private DataFileMeta with(int level, BinaryRow minKey, BinaryRow maxKey, SimpleStats keyStats, SimpleStats valueStats, Optional<List<String>> valueStatsColumns)
    {
        return new DataFileMeta(fileName, fileSize, rowCount, minKey, maxKey, keyStats, valueStats, minSequenceNumber, maxSequenceNumber, schemaId, level, extraFiles, creationTime, deleteRowCount, embeddedIndex, fileSource, valueStatsColumns, externalPath, firstRowId, writeColumns);
    }

    private DataFileMeta numbered(long minSequenceNumber, long maxSequenceNumber, OptionalLong firstRowId)
    {
        return new DataFileMeta(fileName, fileSize, rowCount, minKey, maxKey, keyStats, valueStats, minSequenceNumber, maxSequenceNumber, schemaId, level, extraFiles, creationTime, deleteRowCount, embeddedIndex, fileSource, valueStatsColumns, externalPath, firstRowId, writeColumns);
    }
}
