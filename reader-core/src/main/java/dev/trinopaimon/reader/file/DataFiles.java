package dev.trinopaimon.reader.file;

import dev.trinopaimon.files.FileFormat;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.FileInput;
import dev.trinopaimon.files.io.FormatReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.files.io.StoredRead;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.index.DeletionVector;
import dev.trinopaimon.format.index.DeletionVectorFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import io.trino.spi.connector.SourcePage;

import java.io.IOException;
import java.util.BitSet;
import java.util.Optional;

import static io.trino.plugin.base.util.Closables.closeAllSuppress;

/**
 * Opens data and changelog files.
 */
public final class DataFiles
{
    private DataFiles() {}

    /**
     * Returns the file's rows that are not deleted, in stored order, in storage types and today's schema.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The engine waits for memory between pages
    public static PageReader open(TableFiles table, BucketId bucket, LiveFile file, FileRead read, ReadContext context)
    {
        DataFileMeta meta = file.meta();
        checkLayout(table.semantics(), meta);
        ColumnMapping mapping = new ColumnMapping(table, bucket, meta, read);
        if (mapping.matchesNothing() || read.rows().filter(BitSet::isEmpty).isPresent()) {
            return new NoPages();
        }
        Optional<DeletionVector> deletions = file.deletions().map(deletionFile -> DeletionVectorFiles.read(table.location(), deletionFile));
        StoredRead storedRead = mapping.storedRead(deletions.isPresent());

        ReadContext fileContext = new ReadContext(context.memory().newAggregatedMemoryContext(), context.metrics(), context.tails());
        FileInput input = new FileInput(table.location(), table.dataPaths().dataFile(bucket, meta), meta.fileSize(), fileContext);
        try {
            deletions.ifPresent(vector -> fileContext.memory().newLocalMemoryContext(DeletionVector.class.getSimpleName()).setBytes(vector.retainedSizeInBytes()));
            FormatReader reader = FileFormat.openReader(table.semantics(), input, storedRead, fileContext);
            context.metrics().add(ReadCounter.FILES_OPENED, 1);
            return new DataFileReader(input, reader, mapping.sources(), storedRead.columns().size(), new LiveRows(deletions, read.rows()), fileContext);
        }
        catch (IOException | RuntimeException e) {
            throw closeAllSuppress(input.failure(e), input, fileContext.memory()::close);
        }
    }

    /**
     * Announces that a file will be opened soon, so that a remote store can be asked for several at once.
     */
    public static void prefetch(TableFiles table, BucketId bucket, LiveFile file, ReadContext context)
    {
        context.tails().prefetch(table.location(), table.dataPaths().dataFile(bucket, file.meta()), file.meta().fileSize(), context.metrics());
    }

    /**
     * Up to Paimon 0.5, a table without a primary key could store each distinct row as a key, with the number of its copies.
     */
    public static void checkLayout(TableSemantics table, DataFileMeta file)
    {
        if (!table.isKeyed() && file.minKey().fieldCount() > 0) {
            throw TableErrors.unsupported(table.name(), "read", "it has no primary key, but data file %s has keys, as with option 'write-mode' = 'change-log'. Copy the rows to a new table with Paimon 0.5".formatted(file.fileName()));
        }
    }

    private static final class NoPages
            implements PageReader
    {
        @Override
        public Optional<SourcePage> nextPage()
        {
            return Optional.empty();
        }

        @Override
        public void close() {}
    }
}
