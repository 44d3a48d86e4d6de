package dev.trinopaimon.reader.merge;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.reader.engine.RecordPage;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

import static java.util.Objects.requireNonNull;

/**
 * A run of files with ascending, disjoint key ranges, opened one at a time.
 */
final class FileRun
        implements SortedRun
{
    private final Iterator<LiveFile> files;
    private final Function<LiveFile, PageReader> opener;
    private Optional<OpenFile> current = Optional.empty();

    private record OpenFile(PageReader reader, RecordPage.Origin origin) {}

    FileRun(List<LiveFile> files, Function<LiveFile, PageReader> opener)
    {
        this.files = ImmutableList.copyOf(files).iterator();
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
}
