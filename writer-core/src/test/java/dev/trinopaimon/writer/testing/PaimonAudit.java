package dev.trinopaimon.writer.testing;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.format.testing.TextRows;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.manifest.ManifestList;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.StreamTableScan;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * What Paimon's library makes of a table's history and files.
 */
public final class PaimonAudit
{
    private PaimonAudit() {}

    public static List<String> read(FileStoreTable table, String option, Object value)
    {
        return TextRows.of(OracleTable.rows(table.copy(ImmutableMap.of(option, value.toString())).newReadBuilder()));
    }

    public static List<String> readSnapshot(OracleTable table, long id)
    {
        return read(table.paimon(), "scan.snapshot-id", id);
    }

    public static List<String> readTag(OracleTable table, String name)
    {
        return read(table.paimon(), "scan.tag-name", name);
    }

    /**
     * What a streaming reader gets from a snapshot on, such as {@code +I 1|a}.
     */
    public static List<String> changesFrom(OracleTable table, long snapshotId)
    {
        return recordsFrom(table, snapshotId).stream().map(change -> change.kind().shortString() + " " + TextRows.format(change.row())).toList();
    }

    public static List<OracleTable.Change> recordsFrom(OracleTable oracleTable, long snapshotId)
    {
        FileStoreTable table = oracleTable.paimon();
        StreamTableScan scan = table.newStreamScan();
        scan.restore(snapshotId);
        List<OracleTable.Change> changes = new ArrayList<>();
        while (scan.checkpoint() <= table.snapshotManager().latestSnapshotId()) {
            try (RecordReader<InternalRow> reader = table.newRead().createReader(scan.plan())) {
                reader.forEachRemaining(row -> changes.add(new OracleTable.Change(row.getRowKind(), PaimonValues.toJavaRow(table.rowType(), row))));
            }
            catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return changes;
    }

    /**
     * The names of the data, index, manifest and temporary files on disk.
     */
    public static Set<String> storedFiles(OracleTable table)
    {
        try (Stream<Path> paths = Files.walk(table.directory())) {
            return paths.filter(Files::isRegularFile)
                    .filter(file -> file.getParent().getFileName().toString().matches("bucket-.*|manifest|index|statistics") || file.getFileName().toString().matches("\\..*\\.tmp"))
                    .map(file -> file.getFileName().toString())
                    .collect(toImmutableSet());
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * The files on disk are exactly those of the snapshots and tags of all branches.
     */
    public static void assertNoFileMissingOrUnused(OracleTable table)
    {
        Set<String> stored = storedFiles(table);
        Set<String> used = usedFiles(table);
        assertThat(Sets.difference(used, Sets.union(stored, externalFiles(table)))).as("missing files").isEmpty();
        assertThat(Sets.difference(stored, used)).as("unused files").isEmpty();
    }

    public static void assertNoFileMissing(OracleTable table)
    {
        assertThat(Sets.difference(usedFiles(table), Sets.union(storedFiles(table), externalFiles(table)))).as("missing files").isEmpty();
    }

    /**
     * Orphan removal does not look in external paths, so these files may be unused.
     */
    private static Set<String> externalFiles(OracleTable table)
    {
        return Splitter.on(',').omitEmptyStrings().splitToStream(table.paimon().options().getOrDefault("data-file.external-paths", ""))
                .map(uri -> Path.of(URI.create(uri)))
                .filter(Files::exists)
                .flatMap(root -> DirectoryImage.of(root).files().keySet().stream())
                .map(file -> file.getFileName().toString())
                .collect(toImmutableSet());
    }

    private static Set<String> usedFiles(OracleTable table)
    {
        FileStoreTable main = table.paimon();
        Set<String> used = new HashSet<>();
        for (FileStoreTable branch : Iterables.concat(ImmutableList.of(main), Lists.transform(main.branchManager().branches(), main::switchToBranch))) {
            try {
                for (Snapshot snapshot : branch.snapshotManager().safelyGetAllSnapshots()) {
                    addContent(branch, snapshot, used);
                    addChangelog(branch, snapshot, used);
                }
            }
            catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            branch.tagManager().taggedSnapshots().forEach(snapshot -> addContent(branch, snapshot, used));
        }
        return used;
    }

    /**
     * Adds the names of the files that reading a snapshot needs.
     */
    public static void addContent(FileStoreTable table, Snapshot snapshot, Set<String> used)
    {
        used.add(snapshot.baseManifestList());
        used.add(snapshot.deltaManifestList());
        table.store().manifestListFactory().create().readDataManifests(snapshot).forEach(manifest -> used.add(manifest.fileName()));
        table.store().newScan().withSnapshot(snapshot).plan().files().forEach(entry -> {
            used.add(entry.fileName());
            used.addAll(entry.file().extraFiles());
        });
        if (snapshot.indexManifest() != null) {
            used.add(snapshot.indexManifest());
            table.store().newIndexFileHandler().readManifest(snapshot.indexManifest()).forEach(entry -> used.add(entry.indexFile().fileName()));
        }
        if (snapshot.statistics() != null) {
            used.add(snapshot.statistics());
        }
    }

    private static void addChangelog(FileStoreTable table, Snapshot snapshot, Set<String> used)
    {
        ManifestList lists = table.store().manifestListFactory().create();
        // A snapshot that was copied from a tag may have outlived its changelog
        if (snapshot.changelogManifestList() != null && (lists.exists(snapshot.changelogManifestList()) || snapshot.id() != table.snapshotManager().earliestSnapshotId())) {
            used.add(snapshot.changelogManifestList());
            lists.readChangelogManifests(snapshot).forEach(manifest -> {
                used.add(manifest.fileName());
                table.store().manifestFileFactory().create().read(manifest.fileName()).forEach(entry -> used.add(entry.fileName()));
            });
        }
    }
}
