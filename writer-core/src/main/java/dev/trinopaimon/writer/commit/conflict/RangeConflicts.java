package dev.trinopaimon.writer.commit.conflict;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeRangeSet;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.writer.commit.BucketEdit;
import dev.trinopaimon.writer.commit.CommitErrors;
import dev.trinopaimon.writer.commit.TableState;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

/**
 * Fails a change to row ranges of a data-evolution table that another commit has changed too. A file with some columns of a range
 * must fit the range's other files, and would undo their newer values.
 */
final class RangeConflicts
{
    private final TableSemantics table;
    private final BucketId bucket;
    private final Map<String, DataFileMeta> filesByName = new HashMap<>();
    private final RangeSet<Long> rewritten = TreeRangeSet.create();
    private final RangeSet<Long> withNewDeletes = TreeRangeSet.create();

    RangeConflicts(TableSemantics table, BucketId bucket, TableState base, TableState latest)
    {
        this.table = table;
        this.bucket = bucket;
        // If the base snapshot has expired, every file counts as new
        List<LiveFile> before = base.unlessExpired(state -> state.files(bucket)).orElse(ImmutableList.of());
        Iterables.concat(before, latest.files(bucket)).forEach(file -> filesByName.put(file.meta().fileName(), file.meta()));
        MapDifference<String, OptionalLong> difference = Maps.difference(deletedRows(before), deletedRows(latest.files(bucket)));
        Sets.union(difference.entriesOnlyOnLeft().keySet(), difference.entriesOnlyOnRight().keySet()).forEach(name -> rowIds(filesByName.get(name)).ifPresent(rewritten::add));
        difference.entriesDiffering().keySet().forEach(name -> rowIds(filesByName.get(name)).ifPresent(withNewDeletes::add));
    }

    /**
     * Two deletes from one range are left to {@link BucketVectors}, which compares their rows.
     */
    void check(BucketEdit edit)
    {
        for (DataFileMeta file : Iterables.concat(edit.files().added(), edit.files().removed())) {
            check(file, rewritten);
            check(file, withNewDeletes);
        }
        edit.indexFiles(IndexFileMeta.DELETION_VECTORS).stream()
                .flatMap(index -> index.deletionVectors().stream())
                .flatMap(vector -> Stream.ofNullable(filesByName.get(vector.dataFileName())))
                .forEach(anchor -> check(anchor, rewritten));
    }

    private void check(DataFileMeta file, RangeSet<Long> changed)
    {
        rowIds(file).filter(changed::intersects).ifPresent(ids -> {
            throw CommitErrors.conflict(table, bucket, "another commit changed the files of the rows with ids %s to %s".formatted(ids.lowerEndpoint(), ids.upperEndpoint() - 1));
        });
    }

    private static Optional<Range<Long>> rowIds(DataFileMeta file)
    {
        return file.firstRowId().stream().mapToObj(first -> Range.closedOpen(first, first + file.rowCount())).findFirst();
    }

    private static Map<String, OptionalLong> deletedRows(List<LiveFile> files)
    {
        return files.stream().collect(toImmutableMap(file -> file.meta().fileName(), LiveFile::deletedRows));
    }
}
