package dev.trinopaimon.writer;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.row.TypeWidening;
import dev.trinopaimon.format.store.StoredKeys;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.reader.scan.ColumnBounds;
import dev.trinopaimon.reader.scan.FileStatistics;

import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/**
 * A key's bucket follows from its bytes, which can change when its type does. A record written afterwards would miss the
 * stored one, and a compaction would hide that the stored one is misplaced.
 */
public final class KeyPlacement
{
    private KeyPlacement() {}

    /**
     * Refuses to change a partition, given its live files, if its keys would now go to other buckets.
     */
    public static void check(TableFiles table, Supplier<Collection<ManifestEntry>> entries)
    {
        if (!table.semantics().isKeyed() || table.schema().id() == 0) {
            return;
        }
        StoredKeys keys = table.keys();
        FileStatistics statistics = new FileStatistics(table);
        List<DataField> hashed = table.semantics().layout().movesKeys() ? ImmutableList.of() : table.semantics().bucketKeyFields();
        for (ManifestEntry entry : entries.get()) {
            DataFileMeta file = entry.file();
            keys.checkComparable(file);
            if (file.schemaId() == table.schema().id() || entry.bucket().isPostponed()) {
                continue;
            }
            for (DataField field : hashed) {
                ScalarType current = (ScalarType) field.type();
                ScalarType stored = (ScalarType) table.schema(file.schemaId()).findField(field.id()).orElse(field).type();
                if (entry.totalBuckets() != 1 && !TypeWidening.isSameEncoding(stored, current) && !keepsBytes(stored, current, statistics.bounds(file, field.id()))) {
                    throw TableErrors.unsupported(table.name(), "write", ("key column '%s' changed from %s to %s, which sends stored keys to other buckets. "
                            + "Write the rows anew with CREATE OR REPLACE TABLE ... AS SELECT")
                            .formatted(field.name(), stored.withNullable(true), current.withNullable(true)));
                }
            }
        }
    }

    /**
     * Integers are padded with zeros, so only negative ones differ between widths.
     */
    private static boolean keepsBytes(ScalarType stored, ScalarType current, ColumnBounds bounds)
    {
        return TypeWidening.isInteger(stored) && TypeWidening.isInteger(current) && bounds.min().filter(min -> (long) min >= 0).isPresent();
    }
}
