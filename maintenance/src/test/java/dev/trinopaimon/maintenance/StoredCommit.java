package dev.trinopaimon.maintenance;

import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.format.testing.TextRows;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.tag.Tag;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A snapshot, long-lived changelog or tag, as found on disk and read by Paimon's library alone.
 *
 * @param folder {@code snapshot}, {@code changelog} or {@code tag}
 */
record StoredCommit(String branch, String folder, String name, Snapshot snapshot)
{
    static List<StoredCommit> list(Path table, String branch)
    {
        Path root = branch.equals("main") ? table : table.resolve("branch/branch-" + branch);
        List<StoredCommit> commits = new ArrayList<>();
        for (String folder : ImmutableList.of("snapshot", "changelog", "tag")) {
            for (Path file : MoreFiles.fileTraverser().breadthFirst(root.resolve(folder))) {
                String path = root.resolve(folder).relativize(file).toString();
                if (path.startsWith(folder + "-") && Files.isRegularFile(file)) {
                    commits.add(new StoredCommit(branch, folder, path.substring(folder.length() + 1), Tag.fromPath(LocalFileIO.create(), new org.apache.paimon.fs.Path(file.toString())).trimToSnapshot()));
                }
            }
        }
        commits.sort(Comparator.comparing(StoredCommit::folder).thenComparing(StoredCommit::id).thenComparing(StoredCommit::name));
        return commits;
    }

    long id()
    {
        return snapshot.id();
    }

    /**
     * The same for all copies of a commit, and unlike its id never used again.
     */
    String key()
    {
        return snapshot.deltaManifestList();
    }

    boolean is(String kind)
    {
        return folder.equals(kind);
    }

    List<String> read(FileStoreTable table)
    {
        List<List<Object>> rows = new ArrayList<>();
        try (RecordReader<InternalRow> reader = table.newRead().createReader(table.newSnapshotReader().withSnapshot(snapshot).read().splits())) {
            reader.forEachRemaining(row -> rows.add(PaimonValues.toJavaRow(table.rowType(), row)));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return TextRows.of(rows);
    }

    /**
     * The files that a streaming reader needs for this commit's changes.
     */
    Set<String> changeFiles(FileStoreTable table)
    {
        Set<String> names = new HashSet<>();
        boolean appends = table.coreOptions().changelogProducer() == org.apache.paimon.CoreOptions.ChangelogProducer.NONE && snapshot.commitKind() == Snapshot.CommitKind.APPEND;
        Optional.ofNullable(appends ? snapshot.deltaManifestList() : snapshot.changelogManifestList()).ifPresent(list -> {
            names.add(list);
            for (ManifestFileMeta manifest : table.store().manifestListFactory().create().read(list)) {
                names.add(manifest.fileName());
                table.store().manifestFileFactory().create().read(manifest.fileName()).stream().filter(entry -> entry.kind() == FileKind.ADD).forEach(entry -> names.add(entry.fileName()));
            }
        });
        return names;
    }

    @Override
    public String toString()
    {
        return "%s '%s' of branch '%s'".formatted(folder, name, branch);
    }
}
