package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.options.ExternalPathOptions;
import dev.trinopaimon.format.storage.Locations;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.BranchStore;
import dev.trinopaimon.format.table.Table;
import io.trino.filesystem.Location;

import java.util.List;
import java.util.stream.Stream;

/**
 * The files of a table that lie outside its folder, and that a catalog therefore leaves behind when it drops the table. Other
 * tables may share an external path by mistake, so only the files that the table's own manifests name are deleted.
 */
public final class OutlyingFiles
{
    private final Table table;
    private final List<Location> dataFiles;

    /**
     * Lists the files. It must come before the drop.
     */
    public OutlyingFiles(Table table)
    {
        this.table = table;
        UnusedFiles files = new UnusedFiles();
        if (table.options().find(ExternalPathOptions.EXTERNAL_PATHS).isPresent()) {
            for (Table branch : Iterables.concat(ImmutableList.of(table), new BranchStore(table).others())) {
                Stream<Snapshot> snapshots = branch.snapshots().ids().stream().flatMap(id -> branch.snapshots().find(id).stream());
                new ReleasedFiles(branch, files).addAllData(Stream.concat(snapshots, new TagStore(branch.files()).list().stream().map(Tag::snapshot)));
            }
        }
        this.dataFiles = files.remaining().stream().filter(file -> !Locations.contains(table.paths().root(), file)).toList();
    }

    /**
     * Does nothing if the catalog has kept the table's folder, as it does for an external table.
     */
    public void deleteAfterDrop()
    {
        if (!dataFiles.isEmpty() && table.snapshots().ids().isEmpty()) {
            FileDeletion.delete(table.files(), dataFiles);
        }
    }
}
