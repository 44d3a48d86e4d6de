package dev.trinopaimon.format.branch;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.catalog.CatalogNames;
import dev.trinopaimon.format.path.TablePaths;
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
     * The sorted names of the branches other than main.
     */
    public List<String> names()
    {
        Location directory = table.paths().branchesDirectory();
        try {
            return table.storage().listDirectoryNames(directory).stream()
                    .filter(name -> name.startsWith(TablePaths.BRANCH_PREFIX))
                    .map(name -> name.substring(TablePaths.BRANCH_PREFIX.length()))
                    .collect(toImmutableList());
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(table.name(), "list", directory, e);
        }
    }

    /**
     * Opens the branch that SQL names in lower case.
     */
    public Optional<Table> findIgnoringCase(String name)
    {
        List<String> all = ImmutableList.<String>builder().add(TablePaths.MAIN_BRANCH).addAll(names()).build();
        return CatalogNames.findOnly("Branch", name, all, Function.identity()).flatMap(table::loadBranch);
    }

    /**
     * Opens every branch, main included, but the one that this table is on.
     */
    public List<Table> others()
    {
        return Stream.concat(Stream.of(TablePaths.MAIN_BRANCH), names().stream())
                .filter(name -> !name.equals(table.paths().branch()))
                .flatMap(name -> table.loadBranch(name).stream())
                .collect(toImmutableList());
    }
}
