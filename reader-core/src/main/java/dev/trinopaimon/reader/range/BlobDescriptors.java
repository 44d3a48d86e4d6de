package dev.trinopaimon.reader.range;

import dev.trinopaimon.files.blob.BlobDescriptor;
import dev.trinopaimon.files.blob.BlobIndex;
import dev.trinopaimon.files.io.FileInput;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.store.TableFiles;
import io.trino.spi.block.Block;
import io.trino.spi.block.VariableWidthBlockBuilder;

import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

import static io.trino.spi.type.BigintType.BIGINT;
import static java.util.stream.Collectors.toCollection;

/**
 * The descriptors of a column that lies in blob files. A file's index is read when one of its rows is first asked for.
 */
final class BlobDescriptors
        implements JoinedColumns
{
    private final TableFiles table;
    private final BucketId bucket;
    private final long firstRowId;
    private final List<DataFileMeta> files;
    private final ReadContext context;
    private final IdentityHashMap<DataFileMeta, BlobIndex> indexes = new IdentityHashMap<>();

    /**
     * @param files newest first
     */
    BlobDescriptors(TableFiles table, BucketId bucket, long firstRowId, List<LiveFile> files, ReadContext context)
    {
        this.table = table;
        this.bucket = bucket;
        this.firstRowId = firstRowId;
        this.files = files.stream().map(LiveFile::meta).collect(toCollection(ArrayList::new));
        this.context = context;
    }

    @Override
    public long seek(long position)
    {
        Predicate<DataFileMeta> passed = file -> file.firstRowId().orElseThrow() + file.rowCount() <= firstRowId + position;
        files.removeIf(passed);
        indexes.keySet().removeIf(passed);
        return Long.MAX_VALUE;
    }

    @Override
    public Block block(int column, Block positions)
    {
        VariableWidthBlockBuilder descriptors = new VariableWidthBlockBuilder(null, positions.getPositionCount(), 0);
        for (int index = 0; index < positions.getPositionCount(); index++) {
            find(firstRowId + BIGINT.getLong(positions, index)).ifPresentOrElse(blob -> descriptors.writeEntry(blob.serialize()), descriptors::appendNull);
        }
        return descriptors.build();
    }

    @Override
    public void close()
    {
        indexes.clear();
    }

    private Optional<BlobDescriptor> find(long rowId)
    {
        for (DataFileMeta file : files) {
            long row = rowId - file.firstRowId().orElseThrow();
            if (row >= 0 && row < file.rowCount()) {
                BlobIndex index = indexes.computeIfAbsent(file, this::readIndex);
                if (!index.isUnchanged((int) row)) {
                    return index.descriptor((int) row);
                }
            }
        }
        return Optional.empty();
    }

    private BlobIndex readIndex(DataFileMeta file)
    {
        if (!file.isBlobFile()) {
            throw TableErrors.unsupported(table.name(), "read", "file %s is no plain blob file; other columns can be read".formatted(file.fileName()));
        }
        FileInput input = new FileInput(table.location(), table.dataPaths().dataFile(bucket, file), file.fileSize(), context);
        try (input) {
            context.metrics().add(ReadCounter.FILES_OPENED, 1);
            return new BlobIndex(input, file.rowCount());
        }
        catch (IOException | RuntimeException e) {
            throw input.failure("blob file", e);
        }
    }
}
