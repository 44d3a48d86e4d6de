package dev.trinopaimon.writer.commit.conflict;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import dev.trinopaimon.reader.merge.KeyRanges;
import dev.trinopaimon.reader.merge.Sections;
import io.airlift.slice.XxHash64;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.BigintType;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;

import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.function.InvocationConvention.InvocationArgumentConvention.BLOCK_POSITION_NOT_NULL;
import static io.trino.spi.function.InvocationConvention.InvocationReturnConvention.FAIL_ON_NULL;
import static io.trino.spi.function.InvocationConvention.simpleConvention;

/**
 * Finds out whether two sets of files have a key in common: by their key ranges, and only where those overlap by reading
 * the key columns. Keys are compared by 64-bit hashes, so a common key is never missed, and a false match is very unlikely.
 */
final class SharedKeys
{
    private static final int MAX_HASHES_IN_MEMORY = 1_500_000;

    private final TableFiles table;
    private final List<CopiedRecords> ignored;

    private final ReadContext context;
    private final List<ManifestEntry> left;
    private final List<ManifestEntry> right;
    private final List<MethodHandle> hashOperators;

    /**
     * A file whose records up to a sequence number were only copied from the files that it replaces.
     */
    record CopiedRecords(ManifestEntry file, long lastSequenceNumber) {}

    /**
     * @param ignored records whose keys do not count
     */
    SharedKeys(TableFiles table, List<ManifestEntry> left, List<ManifestEntry> right, List<CopiedRecords> ignored, ReadContext context)
    {
        this.table = table;
        this.ignored = ignored;
        this.context = context;
        this.left = overlapping(table.semantics(), left, right);
        this.right = overlapping(table.semantics(), right, this.left);
        this.hashOperators = table.schema().keyFields().stream()
                .map(field -> StorageTypes.TYPE_OPERATORS.getXxHash64Operator(field.storageType(), simpleConvention(FAIL_ON_NULL, BLOCK_POSITION_NOT_NULL)))
                .collect(toImmutableList());
    }

    /**
     * The size of the files of which {@link #exist} may read the key columns. It is 0 if no key ranges overlap.
     */
    long bytesToCompare()
    {
        return Stream.concat(left.stream(), right.stream()).mapToLong(entry -> entry.file().fileSize()).sum();
    }

    boolean exist()
    {
        return !left.isEmpty() && (rowCount(left) <= rowCount(right) ? join(left, right) : join(right, left));
    }

    private boolean join(List<ManifestEntry> smaller, List<ManifestEntry> larger)
    {
        LongSet hashes = new LongOpenHashSet();
        Set<ManifestEntry> sources = new HashSet<>();
        for (ManifestEntry entry : smaller) {
            boolean found = anyPage(entry, table.schema().keyFields(), TupleDomain.all(), keys -> {
                sources.add(entry);
                Arrays.stream(hash(keys)).forEach(hashes::add);
                return hashes.size() >= MAX_HASHES_IN_MEMORY && probeAndClear(hashes, sources, larger);
            });
            if (found) {
                return true;
            }
        }
        return probeAndClear(hashes, sources, larger);
    }

    private boolean probeAndClear(LongSet hashes, Set<ManifestEntry> sources, List<ManifestEntry> larger)
    {
        for (CopiedRecords copied : ignored) {
            if (overlapsAny(table.semantics(), copied.file(), sources)) {
                removeCopiedKeys(copied, firstKeyRange(sources), hashes);
            }
        }
        boolean found = !hashes.isEmpty() && overlapping(table.semantics(), larger, sources).stream()
                .anyMatch(entry -> anyPage(entry, table.schema().keyFields(), firstKeyRange(sources), keys -> Arrays.stream(hash(keys)).anyMatch(hashes::contains)));
        hashes.clear();
        sources.clear();
        return found;
    }

    private void removeCopiedKeys(CopiedRecords copied, TupleDomain<Integer> filter, LongSet hashes)
    {
        List<DataField> fields = ImmutableList.<DataField>builder().addAll(table.schema().keyFields()).add(SystemFields.SEQUENCE_NUMBER).build();
        anyPage(copied.file(), fields, filter, page -> {
            long[] keys = hash(page);
            Block sequenceNumbers = page.getBlock(fields.size() - 1);
            for (int position = 0; position < keys.length; position++) {
                if (BigintType.BIGINT.getLong(sequenceNumbers, position) <= copied.lastSequenceNumber()) {
                    hashes.remove(keys[position]);
                }
            }
            return hashes.isEmpty();
        });
    }

    private TupleDomain<Integer> firstKeyRange(Set<ManifestEntry> files)
    {
        return KeyRanges.covering(table.semantics(), files.stream().map(entry -> LiveFile.of(entry.file())).collect(toImmutableList()));
    }

    private boolean anyPage(ManifestEntry entry, List<DataField> fields, TupleDomain<Integer> filter, Predicate<Page> test)
    {
        FileRead read = FileRead.wholeFile(entry.file(), fields, filter);
        try (PageReader reader = DataFiles.open(table, entry.bucket(), LiveFile.of(entry.file()), read, context)) {
            for (Optional<Page> page = Pages.next(reader); page.isPresent(); page = Pages.next(reader)) {
                if (test.test(page.orElseThrow())) {
                    return true;
                }
            }
            return false;
        }
    }

    private long[] hash(Page keys)
    {
        long[] hashes = new long[keys.getPositionCount()];
        try {
            for (int channel = 0; channel < hashOperators.size(); channel++) {
                MethodHandle operator = hashOperators.get(channel);
                Block block = keys.getBlock(channel);
                for (int position = 0; position < hashes.length; position++) {
                    hashes[position] = XxHash64.hash(hashes[position]) + (long) operator.invokeExact(block, position);
                }
            }
        }
        catch (Throwable e) {
            Throwables.throwIfUnchecked(e);
            throw new IllegalStateException(e);
        }
        return hashes;
    }

    private static List<ManifestEntry> overlapping(TableSemantics table, Collection<ManifestEntry> files, Collection<ManifestEntry> others)
    {
        return files.stream().filter(entry -> overlapsAny(table, entry, others)).collect(toImmutableList());
    }

    private static boolean overlapsAny(TableSemantics table, ManifestEntry entry, Collection<ManifestEntry> others)
    {
        return others.stream().anyMatch(other -> Sections.overlap(table.keyCodec(), entry.file(), other.file()));
    }

    private static long rowCount(List<ManifestEntry> files)
    {
        return files.stream().mapToLong(entry -> entry.file().rowCount()).sum();
    }
}
