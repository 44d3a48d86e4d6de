package dev.trinopaimon.maintenance.sort;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Comparator.comparingLong;

/**
 * The pages of several readers, of which only one is open at a time.
 */
public final class InputPages
        implements PageReader
{
    private final Iterator<Supplier<PageReader>> openers;
    private Optional<PageReader> current = Optional.empty();

    public InputPages(List<Supplier<PageReader>> openers)
    {
        this.openers = ImmutableList.copyOf(openers).iterator();
    }

    /**
     * The rows of an append table's files that are not deleted, in the order in which they were written.
     */
    public static InputPages ofAppendFiles(TableFiles table, BucketId bucket, List<LiveFile> files, List<DataField> fields, ReadContext context)
    {
        return new InputPages(files.stream()
                .sorted(comparingLong(file -> file.meta().minSequenceNumber()))
                .<Supplier<PageReader>>map(file -> () -> DataFiles.open(table, bucket, file, FileRead.wholeFile(file.meta(), fields, TupleDomain.all()), context))
                .collect(toImmutableList()));
    }

    @Override
    public Optional<SourcePage> nextPage()
    {
        if (current.isEmpty()) {
            if (!openers.hasNext()) {
                return Optional.empty();
            }
            current = Optional.of(openers.next().get());
        }
        Optional<SourcePage> page = current.orElseThrow().nextPage();
        if (page.isEmpty()) {
            close();
        }
        return page.or(() -> Optional.of(SourcePage.create(0)));
    }

    @Override
    public void close()
    {
        Optional<PageReader> reader = current;
        current = Optional.empty();
        reader.ifPresent(PageReader::close);
    }
}
