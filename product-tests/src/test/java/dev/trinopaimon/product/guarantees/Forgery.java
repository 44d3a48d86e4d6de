package dev.trinopaimon.product.guarantees;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestListRef;
import dev.trinopaimon.format.row.Bytes;
import dev.trinopaimon.format.store.ManifestStore;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.Iterables.getOnlyElement;

/**
 * Writes metadata that no sound writer would, or that would take one too long.
 */
final class Forgery
{
    private Forgery() {}

    static ManifestEntry onlyEntry(OracleTable oracle)
    {
        Table table = oracle.open();
        return getOnlyElement(SnapshotFiles.liveEntries(table, table.snapshots().latest().orElseThrow(), _ -> true));
    }

    static ManifestEntry moved(ManifestEntry entry, String fileName, Optional<String> externalPath)
    {
        return new ManifestEntry(entry.kind(), entry.bucket(), entry.totalBuckets(), copy(entry.file(), fileName, externalPath, entry.file().embeddedIndex()));
    }

    static DataFileMeta withIndex(DataFileMeta file, byte[] index)
    {
        return copy(file, file.fileName(), file.externalPath(), Optional.of(new Bytes(index)));
    }

    /**
     * Makes the table's first and only snapshot hold just these files.
     */
    static void replaceFiles(OracleTable oracle, List<ManifestEntry> entries, List<IndexManifestEntry> indexEntries)
            throws IOException
    {
        ManifestStore manifests = oracle.open().manifests();
        ManifestListRef list = manifests.writeList(manifests.writeEntries(entries));
        Path file = oracle.directory().resolve("snapshot/snapshot-1");
        ObjectNode snapshot = (ObjectNode) Json.parse(Files.readString(file));
        snapshot.put("deltaManifestList", list.fileName()).put("deltaManifestListSize", list.size().orElseThrow()).put("indexManifest", manifests.writeIndexEntries(indexEntries));
        snapshot.remove("trinoChecksum");
        Files.writeString(file, snapshot.toString());
    }

    private static DataFileMeta copy(DataFileMeta file, String fileName, Optional<String> externalPath, Optional<Bytes> index)
    {
        return new DataFileMeta(fileName, file.fileSize(), file.rowCount(), file.minKey(), file.maxKey(), file.keyStats(), file.valueStats(), file.minSequenceNumber(), file.maxSequenceNumber(), file.schemaId(), file.level(), file.extraFiles(), file.creationTime(), file.deleteRowCount(), index, file.fileSource(), file.valueStatsColumns(), externalPath, file.firstRowId(), file.writeColumns());
    }
}
