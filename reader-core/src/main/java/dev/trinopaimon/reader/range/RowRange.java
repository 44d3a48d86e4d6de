package dev.trinopaimon.reader.range;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.SystemFields;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.partitioningBy;

/**
 * The files of a data-evolution table that hold the same rows. Each ordinary file has all the rows and some of their columns. A
 * blob or vector file has one stretch of the rows.
 *
 * @param ordinary newest first
 * @param dedicated the blob and vector files, newest
 *         first
 */
public record RowRange(long firstRowId, long rowCount, List<LiveFile> ordinary, List<LiveFile> dedicated)
{
    private static final Comparator<LiveFile> OLDEST_FIRST = comparingLong(file -> file.meta().maxSequenceNumber());

    public RowRange
    {
        ordinary = ImmutableList.sortedCopyOf(OLDEST_FIRST.reversed(), ordinary);
        dedicated = ImmutableList.sortedCopyOf(OLDEST_FIRST.reversed(), dedicated);
    }

    /**
     * Groups the files of a partition, in the order of their row ids.
     */
    public static List<RowRange> of(TableName table, List<LiveFile> files)
    {
        NavigableMap<Long, List<LiveFile>> byStart = new TreeMap<>();
        files.stream().filter(file -> !file.meta().isDedicated()).forEach(file -> byStart.computeIfAbsent(startOf(table, file), _ -> new ArrayList<>()).add(file));
        for (LiveFile file : Iterables.filter(files, file -> file.meta().isDedicated())) {
            Optional.ofNullable(byStart.floorEntry(startOf(table, file))).orElseThrow(() -> misfit(table, file)).getValue().add(file);
        }
        List<RowRange> ranges = new ArrayList<>();
        byStart.forEach((start, members) -> {
            long end = start + members.getFirst().meta().rowCount();
            for (LiveFile file : members) {
                long fileEnd = startOf(table, file) + file.meta().rowCount();
                if (fileEnd > end || (fileEnd < end && !file.meta().isDedicated()) || (!ranges.isEmpty() && start < ranges.getLast().endRowId())) {
                    throw misfit(table, file);
                }
            }
            Map<Boolean, List<LiveFile>> kinds = members.stream().collect(partitioningBy(file -> file.meta().isDedicated()));
            ranges.add(new RowRange(start, end - start, kinds.get(false), kinds.get(true)));
        });
        return ranges;
    }

    /**
     * The id after the last.
     */
    public long endRowId()
    {
        return firstRowId + rowCount;
    }

    public List<LiveFile> files()
    {
        return ImmutableList.copyOf(Iterables.concat(ordinary, dedicated));
    }

    /**
     * The oldest ordinary file. Its deletion vector applies to all files of the range.
     */
    public LiveFile anchor()
    {
        return Collections.min(ordinary, OLDEST_FIRST.thenComparing(file -> file.meta().fileName()));
    }

    public RowRange withoutDeletions()
    {
        return new RowRange(firstRowId, rowCount, Lists.transform(ordinary, file -> LiveFile.of(file.meta())), dedicated);
    }

    /**
     * The newest ordinary file that has a column. Its values count even where they are null.
     */
    public Optional<LiveFile> holderOf(TableFiles table, int fieldId)
    {
        return ordinary.stream().filter(file -> SystemFields.tracksRows(fieldId) || holds(table, file, fieldId)).findFirst();
    }

    /**
     * The blob or vector files of a column, newest first.
     */
    public List<LiveFile> tilesOf(TableFiles table, int fieldId)
    {
        return dedicated.stream().filter(file -> holds(table, file, fieldId)).collect(toImmutableList());
    }

    /**
     * The part of a filter that the statistics and indexes of one file can judge, because that file decides its columns.
     */
    public TupleDomain<Integer> decidedBy(TableFiles table, LiveFile file, TupleDomain<Integer> filter)
    {
        return filter.filter((id, _) -> holderOf(table, id).map(holder -> holder.meta().fileName().equals(file.meta().fileName())).orElseGet(() -> tilesOf(table, id).isEmpty()));
    }

    private static boolean holds(TableFiles table, LiveFile file, int fieldId)
    {
        return table.schema(file.meta().schemaId()).findField(fieldId).filter(column -> table.holds(file.meta(), column)).isPresent();
    }

    private static long startOf(TableName table, LiveFile file)
    {
        return file.meta().firstRowId().orElseThrow(() -> misfit(table, file));
    }

    private static TrinoException misfit(TableName table, LiveFile file)
    {
        return new TrinoException(PAIMON_BAD_METADATA, "Cannot read table %s: the row ids of data file %s do not match those of the other files of its rows. Roll back to a snapshot without it".formatted(table, file.meta().fileName()));
    }
}
