package dev.trinopaimon.reader.file;

import dev.trinopaimon.files.blocks.LazyPage;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.ProjectedPage;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.Limits;
import dev.trinopaimon.format.options.ColumnFileOptions;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import io.trino.filesystem.Location;
import io.trino.memory.context.LocalMemoryContext;
import io.trino.spi.connector.SourcePage;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

/**
 * Replaces the blob descriptors of a reader's pages by the bytes to which they point. A page is cut so that it holds few megabytes
 * of them or one row, and only the rows that are still selected are fetched.
 */
public final class BlobContents
        implements PageReader
{
    private static final long MAX_PAGE_BYTES = 8 << 20;

    private final PageReader source;
    private final int channelCount;
    private final Map<Integer, BlobColumn> columnsByChannel;
    private final LocalMemoryContext memory;

    private SourcePage page = SourcePage.create(0);
    private int offset;

    private BlobContents(PageReader source, int channelCount, Map<Integer, BlobColumn> columnsByChannel, ReadContext context)
    {
        this.source = source;
        this.channelCount = channelCount;
        this.columnsByChannel = columnsByChannel;
        this.memory = context.memory().newLocalMemoryContext(BlobContents.class.getSimpleName());
    }

    /**
     * Gives what a query shows of each blob.
     *
     * @param fields the leading channels of the pages
     * @param external whether a descriptor
     *         that a user has stored may point to a location
     */
    public static PageReader forQuery(TableFiles table, PageReader descriptors, List<DataField> fields, Predicate<Location> external, ReadContext context)
    {
        boolean keepsDescriptors = fields.stream().noneMatch(field -> field.type() instanceof BlobDataType) || table.options().get(ColumnFileOptions.BLOB_AS_DESCRIPTOR);
        return keepsDescriptors ? descriptors : fetching(table, descriptors, fields, _ -> true, external, context);
    }

    /**
     * Gives what a writer takes: the content for a blob file, and the descriptor of any other blob.
     */
    public static PageReader forCopy(TableFiles table, PageReader descriptors, List<DataField> fields, ReadContext context)
    {
        return fetching(table, descriptors, fields, table.semantics()::hasDedicatedFiles, _ -> false, context);
    }

    private static PageReader fetching(TableFiles table, PageReader descriptors, List<DataField> fields, Predicate<DataField> wanted, Predicate<Location> external, ReadContext context)
    {
        Map<Integer, BlobColumn> columns = IntStream.range(0, fields.size())
                .filter(channel -> fields.get(channel).type() instanceof BlobDataType && wanted.test(fields.get(channel)))
                .boxed()
                .collect(toImmutableMap(Function.identity(), channel -> new BlobColumn(table, fields.get(channel), external, context.metrics())));
        return columns.isEmpty() ? descriptors : new BlobContents(descriptors, fields.size(), columns, context);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The engine waits for memory between pages
    public Optional<SourcePage> nextPage()
    {
        if (offset == page.getPositionCount()) {
            Optional<SourcePage> next = source.nextPage();
            if (next.isEmpty() || next.orElseThrow().getPositionCount() == 0) {
                return next;
            }
            page = next.orElseThrow();
            offset = 0;
        }
        int start = offset;
        long bytes = sizeOfRow(offset++);
        while (offset < page.getPositionCount() && bytes + sizeOfRow(offset) <= MAX_PAGE_BYTES) {
            bytes += sizeOfRow(offset++);
        }
        // A value is read, and then copied into its block
        memory.setBytes(2 * bytes);
        SourcePage whole = page;
        int count = offset - start;
        SourcePage part = new LazyPage(count, Math.max(channelCount, whole.getChannelCount()), channel -> whole.getBlock(channel).getRegion(start, count));
        return Optional.of(new ProjectedPage(part, part.getChannelCount(), channel -> columnsByChannel.containsKey(channel) ? columnsByChannel.get(channel).fetch(part.getBlock(channel)) : part.getBlock(channel)));
    }

    @Override
    public void close()
    {
        memory.close();
        source.close();
    }

    private long sizeOfRow(int position)
    {
        long bytes = 0;
        for (Map.Entry<Integer, BlobColumn> column : columnsByChannel.entrySet()) {
            // One of unknown length gets a page of its own
            bytes += column.getValue().descriptor(page.getBlock(column.getKey()), position).map(blob -> blob.length() < 0 ? MAX_PAGE_BYTES : Math.min(blob.length(), Limits.MAX_BLOB_BYTES)).orElse(0L);
        }
        return bytes;
    }
}
