package dev.trinopaimon.writer.bucket;

import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.blocks.RowBuffer;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.writer.buffer.SpillFile;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.Page;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Inserts into a bucket of an append table, in arrival order. An open file takes much memory, so only one bucket of a
 * writer streams into its file, and the others wait for their turn in buffers and on local disk.
 */
public final class AppendBucketWriter
        implements BucketWriter
{
    private final WriterFiles files;
    private final BucketFiles base;
    private final boolean streaming;
    private final List<DataField> fields;
    private final RowBuffer buffer;
    private final List<SpillFile.Run> spilled = new ArrayList<>();
    private Optional<RollingFileWriter> writer = Optional.empty();

    public AppendBucketWriter(WriterFiles files, BucketFiles base, boolean streaming)
    {
        this(files, files.table().schema().fields(), base, streaming);
    }

    /**
     * @param fields the leading channels of the changes
     */
    public AppendBucketWriter(WriterFiles files, List<DataField> fields, BucketFiles base, boolean streaming)
    {
        this.files = files;
        this.base = base;
        this.streaming = streaming;
        this.fields = fields;
        this.buffer = new RowBuffer(StorageTypes.of(fields));
    }

    @Override
    public void append(Page changes)
    {
        if (streaming) {
            writer().write(Pages.firstChannels(changes, fields.size()));
        }
        else {
            buffer.append(changes);
        }
    }

    @Override
    public long bufferedBytes()
    {
        return buffer.retainedBytes();
    }

    @Override
    public void releaseBuffer()
    {
        if (!files.maySpill()) {
            flush();
        }
        else if (!buffer.isEmpty()) {
            spilled.add(files.spillFile().write(Pages.split(buffer.take())));
        }
    }

    @Override
    public long pinnedBytes()
    {
        return writer.map(RollingFileWriter::retainedBytes).orElse(0L);
    }

    @Override
    public FileChanges finish()
    {
        flush();
        return FileChanges.adding(writer().finish());
    }

    private void flush()
    {
        RollingFileWriter output = writer();
        spilled.forEach(run -> Pages.drain(files.spillFile().read(run), output::write));
        spilled.clear();
        if (!buffer.isEmpty()) {
            Pages.drain(Pages.split(buffer.take()), output::write);
        }
        output.roll();
    }

    private RollingFileWriter writer()
    {
        if (writer.isEmpty()) {
            writer = Optional.of(files.appendFiles(fields, base.bucket(), base.nextSequenceNumber()));
        }
        return writer.orElseThrow();
    }
}
