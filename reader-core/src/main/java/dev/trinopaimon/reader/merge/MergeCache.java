package dev.trinopaimon.reader.merge;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.hash.HashCode;
import com.google.common.primitives.Ints;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import io.trino.filesystem.Location;
import io.trino.spi.predicate.TupleDomain;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Comparator.comparingLong;

/**
 * Remembers which records of a section are its rows, so that the next query scans the files without merging them.
 * <p>
 * An entry is named by everything that decides the outcome of the merge: the files with their levels and deletion vectors, the key
 * range, and the schema with its options. Files never change and their names hold a UUID, so no rollback or replacement can make
 * an entry wrong. It serves the merge engines whose rows are whole records.
 */
public final class MergeCache
{
    public static final MergeCache NONE = new MergeCache(0);

    private static final int MAX_SIGHTINGS = 10_000;

    private final long maxSizeInBytes;
    // A section keeps its largest file from commit to commit, so that file leads to the outcomes of earlier merges
    private final Cache<Anchor, List<Survivors>> outcomes;
    private final Cache<Integer, Boolean> sightings = CacheBuilder.newBuilder().maximumSize(MAX_SIGHTINGS).build();
    private final LongAdder hits = new LongAdder();
    private final LongAdder updates = new LongAdder();
    private final LongAdder misses = new LongAdder();

    private record Anchor(Location table, BucketId bucket, LiveFile largestFile, KeyRange keys, HashCode schema) {}

    /**
     * @param updates merges of only the keys that new files have
     */
    public record Counts(long hits, long updates, long misses, long sizeInBytes) {}

    public MergeCache(long maxSizeInBytes)
    {
        this.maxSizeInBytes = maxSizeInBytes;
        this.outcomes = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(maxSizeInBytes)
                .weigher((Anchor _, List<Survivors> known) -> Ints.saturatedCast(known.stream().mapToLong(Survivors::sizeInBytes).sum()))
                .build();
    }

    public Counts counts()
    {
        return new Counts(hits.sum(), updates.sum(), misses.sum(), outcomes.asMap().values().stream().flatMap(List::stream).mapToLong(Survivors::sizeInBytes).sum());
    }

    /**
     * Like {@link Merger#liveRows}. A section that is not known is learned by a merge of its keys, which pays only if the query
     * reads most of it or comes again. So a filter on keys never learns one, and another filter does so the second time.
     *
     * @param partial whether the query may stop after a few rows
     */
    public PageReader liveRows(TableFiles table, Section section, List<DataField> fields, TupleDomain<Integer> filter, boolean partial, ReadContext context)
    {
        if (!canHold(table.semantics(), section)) {
            return merge(table, section, fields, filter, context);
        }
        LiveFile largest = Collections.max(section.files(), comparingLong(file -> file.meta().rowCount()));
        Anchor anchor = new Anchor(table.location().paths().root(), section.bucket(), largest, section.keys(), table.semantics().fingerprint());
        List<Survivors> known = outcomes.asMap().getOrDefault(anchor, ImmutableList.of());
        Set<LiveFile> files = ImmutableSet.copyOf(section.files());
        Optional<Survivors> nearest = known.stream().filter(earlier -> files.containsAll(earlier.files())).max(Comparator.comparingInt(earlier -> earlier.files().size()));
        if (nearest.filter(earlier -> earlier.files().equals(files)).isPresent()) {
            hits.increment();
            context.metrics().add(ReadCounter.MERGES_REUSED, 1);
            return nearest.orElseThrow().read(table, section, fields, filter, context);
        }
        boolean narrow = partial || !new SafeFilters(table.semantics(), filter).onKeys().isAll();
        if (narrow || (!filter.isAll() && nearest.isEmpty() && sightings.asMap().put(anchor.hashCode(), true) == null)) {
            misses.increment();
            return merge(table, section, fields, filter, context);
        }
        (nearest.isPresent() ? updates : misses).increment();
        SurvivorSearch search = new SurvivorSearch(table, section, nearest, context);
        return PageReader.concat(ImmutableList.<Supplier<PageReader>>of(search::start, () -> {
            Survivors found = search.result();
            // The two before it serve a query that started earlier, or whose filter leaves out some files
            outcomes.put(anchor, Stream.concat(Stream.of(found), known.stream().limit(2)).collect(toImmutableList()));
            return found.read(table, section, fields, filter, context);
        }).iterator());
    }

    private boolean canHold(TableSemantics table, Section section)
    {
        long records = section.files().stream().mapToLong(file -> file.meta().rowCount()).sum();
        return table.rowsAreRecords() && records < Integer.MAX_VALUE && records / Byte.SIZE < maxSizeInBytes / 4;
    }

    private static PageReader merge(TableFiles table, Section section, List<DataField> fields, TupleDomain<Integer> filter, ReadContext context)
    {
        return new Merger(table, fields).liveRows(section.bucket(), section.files(), section.keys(), filter, context);
    }
}
