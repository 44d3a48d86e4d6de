package dev.trinopaimon.files.parquet;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.io.FileInput;
import dev.trinopaimon.files.io.FormatReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.files.io.RowSpan;
import dev.trinopaimon.files.io.StoredRead;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.SystemFields;
import io.airlift.units.DataSize;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.parquet.AbstractParquetDataSource;
import io.trino.parquet.ChunkReader;
import io.trino.parquet.Column;
import io.trino.parquet.DiskRange;
import io.trino.parquet.Field;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.ParquetTypeUtils;
import io.trino.parquet.PrimitiveField;
import io.trino.parquet.metadata.ParquetMetadata;
import io.trino.parquet.reader.ParquetReader;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.io.ColumnIO;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.schema.MessageType;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

import static com.google.common.base.Verify.verify;
import static org.joda.time.DateTimeZone.UTC;

public final class ParquetFileReader
        implements FormatReader
{
    // A merge holds a buffer per column of every run
    private static final ParquetReaderOptions OPTIONS = ParquetReaderOptions.builder()
            .withMaxBufferSize(DataSize.of(4, DataSize.Unit.MEGABYTE))
            .withMaxMergeDistance(DataSize.of(256, DataSize.Unit.KILOBYTE))
            .build();

    private static final int SMALL_BATCH_ROWS = 512;
    private final ParquetReader reader;
    private final List<Function<SourcePage, Block>> loaders = new ArrayList<>();
    private final Deque<RowSpan> remainingRows;

    public ParquetFileReader(FileInput input, StoredRead read, ReadContext context)
            throws IOException
    {
        Source source = new Source(input);
        ParquetMetadata footer = ParquetFooter.read(source, OPTIONS, read.columns());
        if (!read.filter().isEmpty()) {
            source.indexChecksums = IndexChecksums.of(footer.getParquetMetadata());
        }
        source.rawLz4 = RawLz4Chunks.claim(footer.getParquetMetadata());
        read.checkRowCount(footer.getParquetMetadata().getRow_groups().stream().mapToLong(RowGroup::getNum_rows).sum());
        MessageType schema = footer.getFileMetaData().getSchema();
        MessageColumnIO fileColumns = ParquetTypeUtils.getColumnIO(schema, schema);

        List<Column> columns = new ArrayList<>();
        Map<ColumnDescriptor, Domain> domains = new HashMap<>();
        for (int index = 0; index < read.columns().size(); index++) {
            DataField column = read.columns().get(index);
            String name = SystemFields.storedName(column, candidate -> schema.containsField(ParquetFooter.escape(candidate)));
            Optional<ColumnIO> stored = Optional.ofNullable(fileColumns.getChild(ParquetFooter.escape(name)));
            ColumnDecoding decoding = ColumnDecoding.of(column.type(), stored);
            Optional<Field> field = stored.flatMap(found -> ParquetTypeUtils.constructField(decoding.requested(), found));
            if (field.isEmpty()) {
                Block absent = StoredRead.absentValue(column);
                loaders.add(page -> RunLengthEncodedBlock.create(absent, page.getPositionCount()));
                continue;
            }
            int channel = columns.size();
            columns.add(new Column(column.name(), field.orElseThrow()));
            loaders.add(page -> decoding.cast().apply(page.getBlock(channel)));
            if (read.filter().containsKey(index)) {
                ColumnDescriptor descriptor = ((PrimitiveField) field.orElseThrow()).getDescriptor();
                ParquetDomains.physicalDomain((ScalarType) column.type(), read.filter().get(index), descriptor.getPrimitiveType())
                        .ifPresent(domain -> domains.put(descriptor, domain));
            }
        }

        List<ColumnDescriptor> leaves = Lists.transform(ParquetReader.getPrimitiveFields(Lists.transform(columns, Column::field)), PrimitiveField::getDescriptor);
        RowGroupSelection selection = RowGroupSelection.select(source, OPTIONS, footer.getBlocks(read.start(), read.length()), leaves, domains);
        context.metrics().add(ReadCounter.ROWS_SKIPPED, selection.skippedRows());
        this.remainingRows = new ArrayDeque<>(selection.rows());
        int batchRows = Math.min(read.fewRows() ? SMALL_BATCH_ROWS : Integer.MAX_VALUE, BatchRows.of(source, footer.getParquetMetadata(), selection.rowGroups(), leaves));
        this.reader = new ParquetReader(
                Optional.ofNullable(footer.getFileMetaData().getCreatedBy()),
                columns,
                false,
                selection.rowGroups(),
                source,
                UTC,
                context.memory(),
                ParquetReaderOptions.builder(OPTIONS).withMaxReadBlockRowCount(batchRows).build(),
                exception -> new IllegalStateException(exception.getMessage(), exception),
                Optional.of(selection.predicate()),
                Optional.empty(),
                Optional.empty());
    }

    @Override
    public Optional<Batch> nextBatch()
            throws IOException
    {
        SourcePage page = reader.nextPage();
        if (page == null) {
            verify(remainingRows.isEmpty(), "Fewer rows were read than selected");
            return Optional.empty();
        }
        return Optional.of(new Batch(page.getPositionCount(), takeRows(page.getPositionCount()), column -> loaders.get(column).apply(page)));
    }

    private List<RowSpan> takeRows(int count)
    {
        List<RowSpan> rows = new ArrayList<>(1);
        long needed = count;
        while (needed > 0) {
            RowSpan span = remainingRows.removeFirst();
            long taken = Math.min(needed, span.count());
            rows.add(new RowSpan(span.start(), taken));
            if (taken < span.count()) {
                remainingRows.addFirst(new RowSpan(span.start() + taken, span.count() - taken));
            }
            needed -= taken;
        }
        return rows;
    }

    @Override
    public void close()
            throws IOException
    {
        reader.close();
    }

    private static final class Source
            extends AbstractParquetDataSource
    {
        private final FileInput input;
        // Known from the footer, and needed only under a filter
        private IndexChecksums indexChecksums = IndexChecksums.NONE;
        private RawLz4Chunks rawLz4 = RawLz4Chunks.NONE;

        Source(FileInput input)
        {
            super(new ParquetDataSourceId(input.location().fileName()), input.size(), OPTIONS);
            this.input = input;
        }

        @Override
        public <K> ListMultimap<K, ChunkReader> planChunksRead(ListMultimap<K, DiskRange> diskRanges, AggregatedMemoryContext memoryContext)
        {
            ImmutableListMultimap.Builder<K, ChunkReader> verified = ImmutableListMultimap.builder();
            super.planChunksRead(diskRanges, memoryContext).asMap().forEach((chunk, pieces) -> {
                PageChecksums checksums = new PageChecksums();
                verified.putAll(chunk, rawLz4.framed(pieces.stream().map(checksums::verifying).toList()));
            });
            return verified.build();
        }

        @Override
        protected void readInternal(long position, byte[] buffer, int bufferOffset, int bufferLength)
                throws IOException
        {
            input.readFully(position, buffer, bufferOffset, bufferLength);
            indexChecksums.verify(position, buffer, bufferOffset, bufferLength);
        }
    }
}
