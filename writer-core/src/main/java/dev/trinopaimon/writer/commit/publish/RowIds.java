package dev.trinopaimon.writer.commit.publish;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.SystemFields;

import java.util.List;

/**
 * Gives the new files of a table with row tracking their row ids and versions. Both depend on the snapshot, so each attempt to
 * commit does it anew.
 */
record RowIds(List<ManifestEntry> entries, long nextRowId)
{
    static RowIds assign(TableSemantics table, List<ManifestEntry> entries, long snapshotId, long firstRowId)
    {
        if (!table.tracksRows()) {
            return new RowIds(entries, firstRowId);
        }
        ImmutableList.Builder<ManifestEntry> assigned = ImmutableList.builder();
        long rangeStart = firstRowId;
        long next = firstRowId;
        for (ManifestEntry entry : entries) {
            DataFileMeta file = entry.file();
            if (entry.kind() == FileKind.DELETE) {
                assigned.add(entry);
                continue;
            }
            if (file.firstRowId().isEmpty() && !file.writeColumns().orElse(ImmutableList.of()).contains(SystemFields.ROW_ID.name())) {
                // A blob or vector file has the rows of the ordinary file before it
                if (!file.isDedicated()) {
                    rangeStart = next;
                    next += file.rowCount();
                }
                file = file.withFirstRowId(rangeStart);
            }
            if (file.maxSequenceNumber() == 0) {
                file = file.withSequenceNumbers(file.minSequenceNumber() == 0 ? snapshotId : file.minSequenceNumber(), snapshotId);
            }
            assigned.add(entry.withFile(file));
        }
        return new RowIds(assigned.build(), next);
    }
}
