package dev.trinopaimon.reader.scan;

import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.manifest.BucketFiles;
import dev.trinopaimon.format.manifest.LiveFile;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.reader.merge.Sections;

import java.util.List;
import java.util.OptionalLong;

/**
 * Counts live rows from metadata alone. A count is empty where only reading the files would tell.
 */
public final class RowCounts
{
    private RowCounts() {}

    public static OptionalLong ofBuckets(Table table, List<BucketFiles> buckets)
    {
        long rows = 0;
        for (BucketFiles bucket : buckets) {
            if (table.schema().hasPrimaryKey() && !hasOneRecordPerKey(table, bucket)) {
                return OptionalLong.empty();
            }
            for (LiveFile file : bucket.files()) {
                OptionalLong count = ofFile(table, file);
                if (count.isEmpty()) {
                    return count;
                }
                rows += count.orElseThrow();
            }
        }
        return OptionalLong.of(rows);
    }

    /**
     * The file must need no merge with others.
     */
    static OptionalLong ofFile(Table table, LiveFile file)
    {
        OptionalLong deleted = file.deletedRows();
        if (deleted.isEmpty() || (table.schema().hasPrimaryKey() && file.meta().mayHaveRetractions())) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(file.meta().rowCount() - deleted.orElseThrow());
    }

    private static boolean hasOneRecordPerKey(Table table, BucketFiles bucket)
    {
        if (bucket.bucket().bucket() < 0) {
            return false;
        }
        if (table.options().get(CoreOptions.DELETION_VECTORS) || table.hidesLevelZero()) {
            return bucket.files().stream().allMatch(file -> file.meta().level() > 0);
        }
        return Sections.of(table, bucket.files()).size() == bucket.files().size();
    }
}
