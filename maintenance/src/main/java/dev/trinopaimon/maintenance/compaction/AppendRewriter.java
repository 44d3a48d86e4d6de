package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.Iterators;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import io.trino.spi.predicate.TupleDomain;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * Copies the live rows of append files in order.
 */
final class AppendRewriter
        implements Rewriter
{
    private final Iterator<PageReader> files;
    private final TaskOutput output;
    private Optional<PageReader> current = Optional.empty();

    AppendRewriter(TableFiles table, BucketId bucket, List<LiveFile> inputs, TaskOutput output, ReadContext context)
    {
        this.files = Iterators.transform(inputs.iterator(), file -> DataFiles.open(table, bucket, file, FileRead.wholeFile(file.meta(), table.schema().fields(), TupleDomain.all()), context));
        this.output = output;
    }

    @Override
    public boolean advance()
    {
        if (current.isEmpty()) {
            if (!files.hasNext()) {
                return false;
            }
            current = Optional.of(files.next());
        }
        if (!Rewriter.copyPage(current.orElseThrow(), output::writeData)) {
            close();
        }
        return true;
    }

    @Override
    public void close()
    {
        Optional<PageReader> reader = current;
        current = Optional.empty();
        reader.ifPresent(PageReader::close);
    }
}
