package dev.trinopaimon.writer.file;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.memory.NodeMemory;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.store.ExternalPaths;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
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
 * Writes pages of storage types to files of one bucket, starting a new file at the table's target size. Blobs and vectors that
 * have files of their own are written side by side, and their files end with the ordinary one. It keeps no page after {@link
 * #write} returns. After any failure the caller must {@link #abort}. Not thread-safe.
 */
public final class RollingFileWriter
{
    private static final int ROWS_PER_SIZE_CHECK = 1000;
    private static final long MIN_EARLY_FILE_SIZE = 4 << 20;

    private final TableFiles table;
    private final List<DataField> fields;
    private final List<FileLayout> layouts;
    private final BucketId bucket;
    private final FileSource source;
    private final Optional<ExternalPaths> externalPaths;
    private final UUID writerId = randomUUID();
    private final List<DataFileMeta> finished = new ArrayList<>();
    // One for each layout, or none
    private final List<DataFileWriter> open = new ArrayList<>();

    private long targetSize;
    private long targetRows;
    private Optional<NodeMemory.Reservation> memory = Optional.empty();
    private long nextSequenceNumber;

    /**
     * Takes record pages, with the channels [fields..., _SEQUENCE_NUMBER, _VALUE_KIND], in key order and with one record per key.
     */
    public static RollingFileWriter keyFiles(TableFiles table, BucketId bucket, int level, FileSource source)
    {
        checkArgument(table.semantics().isKeyed(), "table has no primary key");
        return new RollingFileWriter(FileLayout.forData(table, level), bucket, source);
    }

    /**
     * Takes record pages in key order; a key may have several records.
     *
     * @param level 0 for the input of a write, else the output
     *         level of the compaction
     */
    public static RollingFileWriter changelogFiles(TableFiles table, BucketId bucket, int level)
    {
        checkArgument(table.semantics().isKeyed(), "table has no primary key");
        return new RollingFileWriter(FileLayout.forChangelog(table, level), bucket, FileSource.APPEND);
    }

    /**
     * Takes new rows, with one channel per field, and numbers them.
     */
    public static RollingFileWriter appendFiles(TableFiles table, BucketId bucket, long firstSequenceNumber, FileSource source)
    {
        return appendFiles(table, table.schema().fields(), bucket, firstSequenceNumber, source);
    }

    /**
     * @param fields one for each channel: some of the table's columns, and perhaps the row id and version
     */
    public static RollingFileWriter appendFiles(TableFiles table, List<DataField> fields, BucketId bucket, long firstSequenceNumber, FileSource source)
    {
        checkArgument(!table.semantics().isKeyed(), "table has a primary key");
        return new RollingFileWriter(fields, FileLayout.splitting(table, fields), bucket, source, firstSequenceNumber);
    }

    /**
     * Writes a single ordinary file, even of columns whose new values have files of their own.
     */
    public static RollingFileWriter compactedRange(TableFiles table, List<DataField> fields, BucketId bucket)
    {
        return new RollingFileWriter(FileLayout.forColumns(table, fields), bucket, FileSource.COMPACT).withoutRolling();
    }

    /**
     * Refuses a table with a format, codec, type, file index or external path that cannot be written, at any level. It touches no
     * file.
     */
    public static void checkWritable(TableFiles table)
    {
        TableOptions options = table.options();
        ExternalPaths.of(table).ifPresent(paths -> paths.checkReachable(table.location()));
        Set<Integer> levels = new TreeSet<>(ImmutableSet.of(0, Integer.MAX_VALUE));
        levels.addAll(options.get(FileOptions.FILE_FORMAT_PER_LEVEL).keySet());
        levels.addAll(options.get(FileOptions.COMPRESSION_PER_LEVEL).keySet());
        for (int level : levels) {
            List<FileLayout> layouts = table.semantics().isKeyed() ? ImmutableList.of(FileLayout.forData(table, level)) : FileLayout.splitting(table, table.schema().fields());
            layouts.forEach(StatisticsCollector::new);
            if (options.get(CoreOptions.CHANGELOG_PRODUCER) != ChangelogProducer.NONE) {
                FileLayout.forChangelog(table, level);
            }
        }
    }

    private RollingFileWriter(FileLayout layout, BucketId bucket, FileSource source)
    {
        this(layout.fields(), ImmutableList.of(layout), bucket, source, 0);
    }

    private RollingFileWriter(List<DataField> fields, List<FileLayout> layouts, BucketId bucket, FileSource source, long firstSequenceNumber)
    {
        this.table = layouts.getFirst().table();
        this.fields = fields;
        this.layouts = layouts;
        this.bucket = requireNonNull(bucket, "bucket is null");
        this.source = requireNonNull(source, "source is null");
        this.externalPaths = ExternalPaths.of(table);
        this.nextSequenceNumber = firstSequenceNumber;
        this.targetSize = table.semantics().targetFileSize();
        Optional<Long> rowLimit = source == FileSource.APPEND ? table.options().find(FileOptions.TARGET_FILE_ROWS) : Optional.empty();
        this.targetRows = Math.max(1, rowLimit.orElse(Long.MAX_VALUE));
    }

    /**
     * Counts the open file against the node's budget. When that runs out, files end before their target size.
     */
    public RollingFileWriter countedOnNode()
    {
        memory = Optional.of(table.memory().forStatement("an open file of table " + table.name()));
        return this;
    }

    /**
     * Ends a file only on {@link #roll}, for the rows of a range that must stay together.
     */
    public RollingFileWriter withoutRolling()
    {
        targetSize = Long.MAX_VALUE;
        targetRows = Long.MAX_VALUE;
        return this;
    }

    public void write(Page page)
    {
        long pageSize = page.getSizeInBytes();
        int offset = 0;
        while (offset < page.getPositionCount()) {
            openFiles();
            int length = (int) Math.min(page.getPositionCount() - offset, targetRows - open.getFirst().rowCount());
            if (largestOpenSize() + pageSize > targetSize) {
                length = Math.min(length, ROWS_PER_SIZE_CHECK);
            }
            Page rows = page.getRegion(offset, length);
            for (int file = 0; file < open.size(); file++) {
                open.get(file).write(open.size() == 1 ? rows : rows.getColumns(Pages.channels(fields, layouts.get(file).fields())));
            }
            offset += length;
            nextSequenceNumber += length;
            if (largestOpenSize() >= targetSize || open.getFirst().rowCount() >= targetRows || !reserve()) {
                roll();
            }
        }
    }

    /**
     * Returns false if the file should end to free its memory. For a small file it is better to wait.
     */
    private boolean reserve()
    {
        if (memory.isPresent() && largestOpenSize() >= MIN_EARLY_FILE_SIZE && targetSize < Long.MAX_VALUE) {
            return memory.orElseThrow().trySetBytes(retainedBytes());
        }
        memory.ifPresent(reservation -> reservation.setBytes(retainedBytes()));
        return true;
    }

    /**
     * Finishes the open file, if any, which frees its memory. The next page starts a new one.
     */
    public void roll()
    {
        while (!open.isEmpty()) {
            finished.add(open.getFirst().finish(source));
            open.removeFirst();
        }
        memory.ifPresent(NodeMemory.Reservation::close);
    }

    /**
     * Returns all files in the order of their rows; none if no row was written. Blob and vector files follow the ordinary file of
     * their rows.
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
        open.forEach(DataFileWriter::abort);
        open.clear();
        Cleanup.deleteQuietly(table, bucket, finished);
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
        return finished.stream().mapToLong(DataFileMeta::fileSize).sum() + open.stream().mapToLong(DataFileWriter::estimatedFileSize).sum();
    }

    public long retainedBytes()
    {
        return open.stream().mapToLong(DataFileWriter::retainedBytes).sum();
    }

    private long largestOpenSize()
    {
        return open.stream().mapToLong(DataFileWriter::estimatedFileSize).max().orElse(0);
    }

    private void openFiles()
    {
        while (open.size() < layouts.size()) {
            FileLayout layout = layouts.get(open.size());
            String name = layout.fileName(writerId, finished.size() + open.size());
            Location location = externalPaths.map(paths -> paths.newFile(bucket, name)).orElseGet(() -> TablePaths.child(table.dataPaths().bucketDirectory(bucket), name));
            open.add(new DataFileWriter(layout, location, externalPaths.isPresent(), nextSequenceNumber));
        }
    }
}
