package dev.trinopaimon.writer.file;

import com.google.common.collect.ImmutableList;
import com.google.common.io.CountingOutputStream;
import dev.trinopaimon.files.io.FormatWriter;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.index.file.FileIndexWriter;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.Bytes;
import dev.trinopaimon.format.row.RowEncoder;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.SystemFields;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.LongArrayBlock;

import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.OptionalLong;

import static io.trino.memory.context.AggregatedMemoryContext.newSimpleAggregatedMemoryContext;
import static io.trino.spi.type.BigintType.BIGINT;

/**
 * Writes one file and gathers what its manifest entry says about it.
 */
final class DataFileWriter
{
    private static final Logger log = Logger.get(DataFileWriter.class);

    private final FileLayout layout;
    private final TableFiles table;
    private final Location location;
    private final boolean external;
    private final StatisticsCollector statistics;
    private final Optional<FileIndexWriter> indexWriter;
    private final AggregatedMemoryContext streamMemory = newSimpleAggregatedMemoryContext();
    private final CountingOutputStream output;
    private final FormatWriter writer;

    private boolean hasNewVersion;
    private long rowCount;
    private long retractionCount;
    private long minSequenceNumber;
    private long maxSequenceNumber = Long.MIN_VALUE;
    private BinaryRow minKey = BinaryRow.EMPTY;
    private BinaryRow maxKey = BinaryRow.EMPTY;

    /**
     * @param firstSequenceNumber counts only in append tables, whose rows carry no numbers
     */
    DataFileWriter(FileLayout layout, Location location, boolean external, long firstSequenceNumber)
    {
        this.external = external;
        this.layout = layout;
        this.table = layout.table();
        this.location = location;
        this.statistics = new StatisticsCollector(layout);
        this.indexWriter = layout.newIndexWriter();
        this.minSequenceNumber = table.semantics().isKeyed() || table.semantics().tracksRows() ? Long.MAX_VALUE : firstSequenceNumber;
        try {
            this.output = new CountingOutputStream(table.location().fileSystem().newOutputFile(location).create(streamMemory));
        }
        catch (IOException e) {
            throw TableErrors.writeFailure(table.name(), location, e);
        }
        try {
            this.writer = layout.format().newWriter(output);
        }
        catch (IOException | RuntimeException e) {
            abort();
            throw TableErrors.writeFailure(table.name(), location, e);
        }
    }

    void write(Page page)
    {
        NullConstraints.check(table.semantics(), layout.fields(), page);
        try {
            writer.write(layout.storedColumns(page));
            statistics.add(page);
            indexWriter.ifPresent(index -> index.add(page));
        }
        catch (IOException | RuntimeException e) {
            throw TableErrors.writeFailure(table.name(), location, e);
        }
        if (table.semantics().isKeyed()) {
            addRecords(page);
        }
        else if (table.semantics().tracksRows()) {
            addVersions(page);
        }
        else {
            maxSequenceNumber = minSequenceNumber + rowCount + page.getPositionCount() - 1;
        }
        rowCount += page.getPositionCount();
    }

    DataFileMeta finish(FileSource source)
    {
        Optional<Bytes> embeddedIndex = Optional.empty();
        try {
            writer.close();
            if (indexWriter.isPresent()) {
                embeddedIndex = embedOrStore(indexWriter.orElseThrow().serialize());
            }
        }
        catch (IOException | RuntimeException e) {
            throw TableErrors.writeFailure(table.name(), location, e);
        }
        // Under row tracking, the commit puts its snapshot id in place of a 0
        return new DataFileMeta(
                location.fileName(),
                output.getCount(),
                rowCount,
                minKey,
                maxKey,
                statistics.keyStats(),
                statistics.valueStats(),
                hasNewVersion && minSequenceNumber == Long.MAX_VALUE ? 0 : minSequenceNumber,
                hasNewVersion ? 0 : maxSequenceNumber,
                table.schema().id(),
                layout.level(),
                indexWriter.isPresent() && embeddedIndex.isEmpty() ? ImmutableList.of(indexLocation().fileName()) : ImmutableList.of(),
                OptionalLong.of(LocalDateTime.now(table.semantics().zone()).toInstant(ZoneOffset.UTC).toEpochMilli()),
                OptionalLong.of(retractionCount),
                embeddedIndex,
                Optional.of(source),
                statistics.valueStatsColumns(),
                Optional.of(location.toString()).filter(_ -> external),
                OptionalLong.empty(),
                layout.writeColumns());
    }

    void abort()
    {
        try {
            output.close();
        }
        catch (IOException | RuntimeException e) {
            log.debug(e, "Cannot close the abandoned file %s", location);
        }
        Cleanup.deleteQuietly(table.location(), indexWriter.isPresent() ? ImmutableList.of(location, indexLocation()) : ImmutableList.of(location));
    }

    long rowCount()
    {
        return rowCount;
    }

    long estimatedFileSize()
    {
        return writer.estimatedFileSize();
    }

    long retainedBytes()
    {
        return writer.retainedBytes() + streamMemory.getBytes() + indexWriter.map(FileIndexWriter::retainedBytes).orElse(0L);
    }

    private Optional<Bytes> embedOrStore(byte[] index)
            throws IOException
    {
        if (index.length <= table.options().get(FileOptions.EMBEDDED_INDEX_LIMIT)) {
            return Optional.of(new Bytes(index));
        }
        table.location().fileSystem().newOutputFile(indexLocation()).createOrOverwrite(index);
        return Optional.empty();
    }

    private Location indexLocation()
    {
        return location.appendSuffix(FileIndexWriter.FILE_SUFFIX);
    }

    private void addRecords(Page records)
    {
        Page keys = layout.keyColumns(records);
        RowEncoder encoder = table.semantics().keyCodec().newEncoder();
        if (rowCount == 0) {
            minKey = encoder.encode(keys, 0);
        }
        maxKey = encoder.encode(keys, keys.getPositionCount() - 1);

        int fieldCount = table.schema().fields().size();
        Block sequenceNumbers = records.getBlock(fieldCount);
        Block kinds = records.getBlock(fieldCount + 1);
        LongArrayBlock sequenceValues = (LongArrayBlock) sequenceNumbers.getUnderlyingValueBlock();
        ByteArrayBlock kindValues = (ByteArrayBlock) kinds.getUnderlyingValueBlock();
        for (int position = 0; position < records.getPositionCount(); position++) {
            long sequenceNumber = sequenceValues.getLong(sequenceNumbers.getUnderlyingValuePosition(position));
            minSequenceNumber = Math.min(minSequenceNumber, sequenceNumber);
            maxSequenceNumber = Math.max(maxSequenceNumber, sequenceNumber);
            retractionCount += RowKind.isRetraction(kindValues.getByte(kinds.getUnderlyingValuePosition(position))) ? 1 : 0;
        }
    }

    /**
     * A row without a stored version has that of the commit.
     */
    private void addVersions(Page rows)
    {
        int channel = layout.fields().indexOf(SystemFields.ROW_VERSION);
        hasNewVersion |= channel < 0;
        for (int position = 0; channel >= 0 && position < rows.getPositionCount(); position++) {
            if (rows.getBlock(channel).isNull(position)) {
                hasNewVersion = true;
                continue;
            }
            long version = BIGINT.getLong(rows.getBlock(channel), position);
            minSequenceNumber = Math.min(minSequenceNumber, version);
            maxSequenceNumber = Math.max(maxSequenceNumber, version);
        }
    }
}
