package dev.trinopaimon.reader.merge;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.reader.engine.RecordPage;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

import static java.util.Objects.requireNonNull;

/**
 * A run of files with ascending, disjoint key ranges, opened one at a time.
 */
final class FileRun
        implements SortedRun
{
    private final PeekingIterator<LiveFile> files;
    private final Consumer<LiveFile> prefetch;
    private final Function<LiveFile, PageReader> opener;
    private Optional<OpenFile> current = Optional.empty();

    private record OpenFile(PageReader reader, RecordPage.Origin origin) {}

    FileRun(List<LiveFile> files, Function<LiveFile, PageReader> opener, Consumer<LiveFile> prefetch)
    {
        this.files = Iterators.peekingIterator(ImmutableList.copyOf(files).iterator());
        this.prefetch = requireNonNull(prefetch, "prefetch is null");
        prefetchNext();
        this.opener = requireNonNull(opener, "opener is null");
    }

    @Override
    public Optional<RecordPage> nextPage()
    {
        while (true) {
            Optional<RecordPage> page = current.flatMap(file -> file.reader().nextPage().map(records -> new RecordPage(records, file.origin())));
            if (page.isPresent()) {
                return page;
            }
            close();
            if (!files.hasNext()) {
                return Optional.empty();
            }
            LiveFile file = files.next();
            prefetchNext();
            current = Optional.of(new OpenFile(opener.apply(file), RecordPage.Origin.of(file.meta())));
        }
    }

    @Override
    public void close()
    {
        Optional<OpenFile> file = current;
        current = Optional.empty();
        file.ifPresent(open -> open.reader().close());
    }

    private void prefetchNext()
    {
        if (files.hasNext()) {
            prefetch.accept(files.peek());
        }
    }
}
