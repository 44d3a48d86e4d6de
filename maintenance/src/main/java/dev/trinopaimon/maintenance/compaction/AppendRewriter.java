package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.Lists;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.function.Supplier;

/**
 * Copies the rows of a table without a primary key in order.
 */
final class AppendRewriter
        implements Rewriter
{
    private final PageReader rows;
    private final TaskOutput output;

    AppendRewriter(List<Supplier<PageReader>> inputs, TaskOutput output)
    {
        this.rows = PageReader.concat(inputs.iterator());
        this.output = output;
    }

    /**
     * The live rows of each file.
     */
    static List<Supplier<PageReader>> readers(TableFiles table, BucketId bucket, List<LiveFile> files, ReadContext context)
    {
        return Lists.transform(files, file -> () -> DataFiles.open(table, bucket, file, FileRead.wholeFile(file.meta(), table.semantics().copiedFields(), TupleDomain.all()), context));
    }

    @Override
    public boolean advance()
    {
        return Rewriter.copyPage(rows, output::writeData);
    }

    @Override
    public void close()
    {
        rows.close();
    }
}
