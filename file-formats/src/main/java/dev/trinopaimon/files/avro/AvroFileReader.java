package dev.trinopaimon.files.avro;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.io.FileInput;
import dev.trinopaimon.files.io.FormatReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.RowSpan;
import dev.trinopaimon.files.io.StoredRead;
import dev.trinopaimon.format.codec.AvroLengths;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.SystemFields;
import io.trino.memory.context.LocalMemoryContext;
import io.trino.spi.Page;
import io.trino.spi.PageBuilder;
import io.trino.spi.block.BlockBuilder;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Decodes Avro records straight into blocks. Avro has neither statistics nor columns, so nothing is skipped or lazy.
 * A block of records belongs to the byte range in which the sync marker before it begins.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The engine waits for memory between pages
public final class AvroFileReader
        implements FormatReader
{
    private static final int MAX_BATCH_ROWS = 8192;

    private final StoredRead read;
    private final AvroInput input;
    private final DataFileReader<Void> file;
    private final AvroRecordReader record;
    private final boolean recordInUnion;
    private final PageBuilder page;
    private final List<BlockBuilder> builders = new ArrayList<>();
    private final LocalMemoryContext memory;
    private final boolean positionKnown;
    private long position;
    private long checkedBlock;

    public AvroFileReader(FileInput fileInput, StoredRead read, ReadContext context)
            throws IOException
    {
        this.read = read;
        this.input = new AvroInput(fileInput);
        this.memory = context.memory().newLocalMemoryContext(AvroFileReader.class.getSimpleName());
        this.page = new PageBuilder(StorageTypes.of(read.columns()));
        AvroLengths.checkHeader(input, input.length());
        input.seek(0);
        this.file = new DataFileReader<>(input, new RowAppender());

        // Paimon declares the record nullable if its row type is
        this.recordInUnion = file.getSchema().isUnion();
        Schema schema = recordInUnion ? file.getSchema().getTypes().getLast() : file.getSchema();
        List<DataField> columns = read.columns().stream()
                .map(column -> column.withName(SystemFields.storedName(column, name -> schema.getField(name) != null)))
                .collect(toImmutableList());
        for (DataField column : columns) {
            if (schema.getField(column.name()) == null) {
                StoredRead.checkMayBeAbsent(column);
            }
        }
        this.record = new AvroRecordReader(schema, columns);

        this.positionKnown = read.start() == 0 || read.needsPositions();
        if (read.start() > 0) {
            long firstBlock = file.previousSync();
            file.sync(read.start());
            if (positionKnown) {
                long rangeStart = file.previousSync();
                this.position = countRows(firstBlock, rangeStart);
                file.seek(rangeStart);
            }
        }
    }

    private long countRows(long firstBlock, long end)
            throws IOException
    {
        long rows = 0;
        input.seek(firstBlock);
        while (input.tell() < end) {
            rows += AvroLengths.skipBlock(input, input.length() - input.tell());
        }
        return rows;
    }

    private void checkNextBlock()
            throws IOException
    {
        checkedBlock = file.previousSync();
        long resume = input.tell();
        input.seek(checkedBlock);
        AvroLengths.skipBlock(input, input.length() - checkedBlock);
        input.seek(resume);
    }

    @Override
    public Optional<Batch> nextBatch()
            throws IOException
    {
        page.reset();
        builders.clear();
        for (int column = 0; column < read.columns().size(); column++) {
            builders.add(page.getBlockBuilder(column));
        }
        long end = read.start() + read.length();
        while (page.getPositionCount() < MAX_BATCH_ROWS && !page.isFull() && !file.pastSync(end)) {
            if (file.previousSync() != checkedBlock) {
                checkNextBlock();
            }
            if (file.hasNext()) {
                file.next(null);
                page.declarePosition();
            }
            else {
                // Avro's reader stops at a block without records, which its C++ library writes
                file.sync(file.previousSync());
            }
        }
        if (page.isEmpty()) {
            if (positionKnown && end >= input.length()) {
                read.checkRowCount(position);
            }
            return Optional.empty();
        }
        memory.setBytes(input.retainedSizeInBytes() + page.getRetainedSizeInBytes());
        Page rows = page.build();
        RowSpan span = new RowSpan(position, rows.getPositionCount());
        position = span.end();
        return Optional.of(new Batch(rows.getPositionCount(), ImmutableList.of(span), rows::getBlock));
    }

    @Override
    public void close()
            throws IOException
    {
        memory.close();
        file.close();
    }

    private final class RowAppender
            implements DatumReader<Void>
    {
        @Override
        public void setSchema(Schema schema) {}

        @Override
        public Void read(Void reuse, Decoder decoder)
                throws IOException
        {
            if (recordInUnion) {
                checkArgument(decoder.readIndex() == file.getSchema().getTypes().size() - 1, "it holds a null in place of a row");
            }
            record.read(decoder, builders);
            return null;
        }
    }
}
