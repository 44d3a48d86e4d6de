package dev.trinopaimon.writer.file;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.memory.NodeMemory;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.store.TableFiles;
import io.trino.filesystem.Location;
import io.trino.spi.Page;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.UUID.randomUUID;

/**
 * Writes pages of storage types to files of one bucket, starting a new file at the table's target size. It keeps no
 * page after {@link #write} returns. After any failure the caller must {@link #abort}. Not thread-safe.
 */
public final class RollingFileWriter
{
    private static final int ROWS_PER_SIZE_CHECK = 1000;
    private static final long MIN_EARLY_FILE_SIZE = 4 << 20;

    private final FileLayout layout;
    private final BucketId bucket;
    private final FileSource source;
    private final long targetSize;
    private final long targetRows;
    private final UUID writerId = randomUUID();
    private final List<DataFileMeta> finished = new ArrayList<>();

    private Optional<DataFileWriter> current = Optional.empty();
    private Optional<NodeMemory.Reservation> memory = Optional.empty();
    private long nextSequenceNumber;

    /**
     * Takes record pages, with the channels [fields..., _SEQUENCE_NUMBER, _VALUE_KIND], in key order and with one record per key.
     */
    public static RollingFileWriter keyFiles(TableFiles table, BucketId bucket, int level, FileSource source)
    {
        checkArgument(table.semantics().isKeyed(), "table has no primary key");
        return new RollingFileWriter(FileLayout.forData(table, level), bucket, source, 0);
    }

    /**
     * Takes record pages in key order; a key may have several records.
     *
     * @param level 0 for the input of a write, else the output level of the compaction
     */
    public static RollingFileWriter changelogFiles(TableFiles table, BucketId bucket, int level)
    {
        checkArgument(table.semantics().isKeyed(), "table has no primary key");
        return new RollingFileWriter(FileLayout.forChangelog(table, level), bucket, FileSource.APPEND, 0);
    }

    /**
     * Takes pages with one channel per field, and numbers their rows.
     */
    public static RollingFileWriter appendFiles(TableFiles table, BucketId bucket, long firstSequenceNumber, FileSource source)
    {
        checkArgument(!table.semantics().isKeyed(), "table has a primary key");
        return new RollingFileWriter(FileLayout.forData(table, 0), bucket, source, firstSequenceNumber);
    }

    /**
     * Refuses a table with a format, codec, type or file index that cannot be written, at any level. It touches no file.
     */
    public static void checkWritable(TableFiles table)
    {
        TableOptions options = table.options();
        Set<Integer> levels = new TreeSet<>(ImmutableSet.of(0, Integer.MAX_VALUE));
        levels.addAll(options.get(FileOptions.FILE_FORMAT_PER_LEVEL).keySet());
        levels.addAll(options.get(FileOptions.COMPRESSION_PER_LEVEL).keySet());
        for (int level : levels) {
            new StatisticsCollector(table.semantics(), FileLayout.forData(table, level).statsMode());
            if (options.get(CoreOptions.CHANGELOG_PRODUCER) != ChangelogProducer.NONE) {
                FileLayout.forChangelog(table, level);
            }
        }
    }

    private RollingFileWriter(FileLayout layout, BucketId bucket, FileSource source, long firstSequenceNumber)
    {
        this.layout = layout;
        this.bucket = requireNonNull(bucket, "bucket is null");
        this.source = requireNonNull(source, "source is null");
        this.nextSequenceNumber = firstSequenceNumber;
        this.targetSize = layout.table().semantics().targetFileSize();
        Optional<Long> rowLimit = source == FileSource.APPEND ? layout.table().options().find(FileOptions.TARGET_FILE_ROWS) : Optional.empty();
        this.targetRows = Math.max(1, rowLimit.orElse(Long.MAX_VALUE));
    }

    /**
 * Counts the open file against the node's budget. When that runs out, files end before their target size.
 */
    public RollingFileWriter countedOnNode()
    {
        memory = Optional.of(layout.table().memory().forStatement("an open file of table " + layout.table().name()));
        return this;
    }

    public void write(Page page)
    {
        long pageSize = page.getSizeInBytes();
        int offset = 0;
        while (offset < page.getPositionCount()) {
            DataFileWriter file = currentFile();
            int length = (int) Math.min(page.getPositionCount() - offset, targetRows - file.rowCount());
            if (file.estimatedFileSize() + pageSize > targetSize) {
                length = Math.min(length, ROWS_PER_SIZE_CHECK);
            }
            file.write(page.getRegion(offset, length));
            offset += length;
            nextSequenceNumber += length;
            if (file.estimatedFileSize() >= targetSize || file.rowCount() >= targetRows || !reserve(file)) {
                roll();
            }
        }
    }

    /**
     * Returns false if the file should end to free its memory. For a small file it is better to wait.
     */
    private boolean reserve(DataFileWriter file)
    {
        if (memory.isPresent() && file.estimatedFileSize() >= MIN_EARLY_FILE_SIZE) {
            return memory.orElseThrow().trySetBytes(file.retainedBytes());
        }
        memory.ifPresent(reservation -> reservation.setBytes(file.retainedBytes()));
        return true;
    }

    /**
     * Finishes the open file, if any, which frees its memory. The next page starts a new one.
     */
    public void roll()
    {
        current.ifPresent(file -> finished.add(file.finish(source)));
        memory.ifPresent(NodeMemory.Reservation::close);
        current = Optional.empty();
    }

    /**
     * Returns all files in the order of their rows; none if no row was written.
     */
    public List<DataFileMeta> finish()
    {
        roll();
        return ImmutableList.copyOf(finished);
    }

    /**
     * Deletes all that was written, also after {@link #finish}. It never throws.
     */
    public void abort()
    {
        memory.ifPresent(NodeMemory.Reservation::close);
        current.ifPresent(DataFileWriter::abort);
        current = Optional.empty();
        Cleanup.deleteQuietly(layout.table(), bucket, finished);
        finished.clear();
    }

    /**
     * The number that the next row of an append file would get.
     */
    public long nextSequenceNumber()
    {
        return nextSequenceNumber;
    }

    public long writtenBytes()
    {
        return finished.stream().mapToLong(DataFileMeta::fileSize).sum() + current.map(DataFileWriter::estimatedFileSize).orElse(0L);
    }

    public long retainedBytes()
    {
        return current.map(DataFileWriter::retainedBytes).orElse(0L);
    }

    private DataFileWriter currentFile()
    {
        if (current.isEmpty()) {
            Location directory = layout.table().dataPaths().bucketDirectory(bucket);
            current = Optional.of(new DataFileWriter(layout, TablePaths.child(directory, layout.fileName(writerId, finished.size())), nextSequenceNumber));
        }
        return current.orElseThrow();
    }
}
