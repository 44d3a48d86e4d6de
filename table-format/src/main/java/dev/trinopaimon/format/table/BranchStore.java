package dev.trinopaimon.format.table;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.store.HistoryFolders;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

/**
 * The branches of a table.
 */
public final class BranchStore
{
    private final Table table;

    public BranchStore(Table table)
    {
        this.table = requireNonNull(table, "table is null");
    }

    /**
     * The sorted names of the branches other than main. They include one that has no schema, because it is half created or half dropped.
     */
    public List<String> names()
    {
        return ImmutableList.copyOf(folders().filesByBranch().keySet());
    }

    /**
     * Whether a slash in another branch's name has put it inside this branch's folder.
     */
    public boolean hasNestedBranch(String name)
    {
        return names().stream().anyMatch(other -> other.startsWith(name + "/"));
    }

    /**
     * Deletes a branch's schemas, snapshots, tags and consumers, but no branch that is nested in its folder.
     */
    public void delete(String name)
    {
        TablePaths paths = new TablePaths(table.paths().root(), name);
        try {
            // Without schemas the branch is gone, so a failure cannot leave it with part of its history
            if (hasNestedBranch(name)) {
                String schemas = paths.schemaDirectory() + "/";
                List<Location> files = folders().filesByBranch().get(name);
                table.location().fileSystem().deleteFiles(files.stream().filter(file -> file.toString().startsWith(schemas)).toList());
                table.location().fileSystem().deleteFiles(files);
                for (Location folder : ImmutableSet.copyOf(Lists.transform(files, Location::parentDirectory))) {
                    table.location().storage().deleteIfEmpty(folder);
                }
                return;
            }
            table.location().fileSystem().deleteDirectory(paths.schemaDirectory());
            table.location().fileSystem().deleteDirectory(paths.branchRoot());
            // Paimon would list the empty folder that 'a/b' leaves as a branch 'a'
            for (int slash = name.lastIndexOf('/'); slash >= 0; slash = name.lastIndexOf('/', slash - 1)) {
                table.location().storage().deleteIfEmpty(TablePaths.descendant(paths.branchesDirectory(), TablePaths.BRANCH_PREFIX + name.substring(0, slash)));
            }
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(table.name(), "delete", paths.branchRoot(), e);
        }
    }

    public HistoryFolders folders()
    {
        return new HistoryFolders(table.name(), table.location().storage(), table.paths().root());
    }

    /**
     * Opens the branch that SQL names in lower case.
     */
    public Optional<Table> findIgnoringCase(String name)
    {
        List<String> all = ImmutableList.<String>builder().add(TableName.MAIN_BRANCH).addAll(names()).build();
        return CatalogNames.findOnly("Branch", name, all, Function.identity()).flatMap(table::loadBranch);
    }

    /**
     * Opens every branch, main included, but the one that this table is on.
     */
    public List<Table> others()
    {
        return Stream.concat(Stream.of(TableName.MAIN_BRANCH), names().stream())
                .filter(name -> !name.equals(table.paths().branch()))
                .flatMap(name -> table.loadBranch(name).stream())
                .collect(toImmutableList());
    }
}
