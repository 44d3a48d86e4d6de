package dev.trinopaimon.reader.scan;

import com.google.common.collect.Lists;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.semantics.TableKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.reader.merge.Sections;
import dev.trinopaimon.reader.range.RowRange;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;

/**
 * Counts live rows from metadata alone. A count is empty where only reading the files would tell.
 */
public final class RowCounts
{
    private RowCounts() {}

    public static OptionalLong ofBuckets(TableFiles table, List<BucketFiles> buckets)
    {
        long rows = 0;
        for (BucketFiles bucket : buckets) {
            if (table.semantics().isKeyed() && !hasOneRecordPerKey(table, bucket)) {
                return OptionalLong.empty();
            }
            for (LiveFile file : countable(table.semantics(), bucket.files())) {
                OptionalLong count = ofFile(table.semantics(), file);
                if (count.isEmpty()) {
                    return count;
                }
                rows += count.orElseThrow();
            }
        }
        return OptionalLong.of(rows);
    }

    /**
     * A lower bound on the rows of some files of a bucket, which must hold all records of their keys. The keys of one run are
     * distinct, and only a retraction takes a key away.
     */
    static long atLeast(TableFiles table, List<LiveFile> files)
    {
        ToLongFunction<List<LiveFile>> records = run -> run.stream().mapToLong(file -> file.meta().rowCount() - file.deletedRows().orElse(file.meta().rowCount())).sum();
        if (!table.semantics().isKeyed()) {
            return records.applyAsLong(countable(table.semantics(), files));
        }
        long retractions = files.stream().mapToLong(file -> file.meta().deleteRowCount().orElse(file.meta().rowCount())).sum();
        return Math.max(0, Sections.runs(table, files).stream().mapToLong(records).max().orElse(0) - retractions);
    }

    /**
     * Leaves out the files that hold further columns of the rows of others.
     */
    public static List<LiveFile> countable(TableSemantics table, List<LiveFile> files)
    {
        return switch (table.structure()) {
            case LSM_TREE, APPENDED_FILES -> files;
            case COLUMN_FILES -> Lists.transform(RowRange.of(table.name(), files), RowRange::anchor);
        };
    }

    /**
     * The file must need no merge with others.
     */
    static OptionalLong ofFile(TableSemantics table, LiveFile file)
    {
        OptionalLong deleted = file.deletedRows();
        if (deleted.isEmpty() || table.kind() != TableKind.SNAPSHOTS || (table.isKeyed() && file.meta().mayHaveRetractions())) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(file.meta().rowCount() - deleted.orElseThrow());
    }

    private static boolean hasOneRecordPerKey(TableFiles table, BucketFiles bucket)
    {
        if (bucket.bucket().isPostponed()) {
            return false;
        }
        if (table.semantics().visibility().hasUniqueKeysAboveLevelZero()) {
            return bucket.files().stream().allMatch(file -> file.meta().level() > 0);
        }
        return Sections.of(table, bucket.files()).size() == bucket.files().size();
    }
}
