package dev.trinopaimon.format.model;

import com.google.common.base.Splitter;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static dev.trinopaimon.format.TableName.MAIN_BRANCH;

/**
 * The directories of a table. Schemas, snapshots, tags, changelogs and consumers belong to a branch; the rest is shared.
 */
public record TablePaths(Location root, String branch)
{
    public static final String BRANCH_PREFIX = "branch-";

    public static TablePaths main(Location root)
    {
        return new TablePaths(root, MAIN_BRANCH);
    }

    public boolean isMain()
    {
        return branch.equals(MAIN_BRANCH);
    }

    public Location branchesDirectory()
    {
        return root.appendPath("branch");
    }

    public Location schemaDirectory()
    {
        return branchRoot().appendPath("schema");
    }

    public Location snapshotDirectory()
    {
        return branchRoot().appendPath("snapshot");
    }

    public Location tagDirectory()
    {
        return branchRoot().appendPath("tag");
    }

    public Location changelogDirectory()
    {
        return branchRoot().appendPath("changelog");
    }

    public Location consumerDirectory()
    {
        return branchRoot().appendPath("consumer");
    }

    public Location manifestDirectory()
    {
        return root.appendPath("manifest");
    }

    public Location indexDirectory()
    {
        return root.appendPath("index");
    }

    public Location statisticsDirectory()
    {
        return root.appendPath("statistics");
    }

    public Location manifest(String fileName)
    {
        return child(manifestDirectory(), fileName);
    }

    /**
     * Appends a name that came from a user or a file, which must not lead out of the directory.
     */
    public static Location child(Location directory, String name)
    {
        if (!isFileName(name)) {
            throw new TrinoException(PAIMON_BAD_METADATA, "'%s' is not a valid name for a file in %s".formatted(name, directory));
        }
        return directory.appendPath(name);
    }

    /**
     * Like {@link #child}, for the name of a branch, tag or consumer, in which Paimon allows slashes.
     */
    public static Location descendant(Location directory, String path)
    {
        Location location = directory;
        for (String name : Splitter.on('/').split(path)) {
            location = child(location, name);
        }
        return location;
    }

    /**
     * For a parser, whose caller names the file that held the name.
     */
    public static String checkFileName(String name)
    {
        checkArgument(isFileName(name), "'%s' is not a file name", name);
        return name;
    }

    private static boolean isFileName(String name)
    {
        return !name.isEmpty() && !name.equals(".") && !name.equals("..") && name.indexOf('/') < 0 && name.indexOf('\0') < 0;
    }

    /**
     * Whether a path has a step to a parent directory.
     */
    public static boolean climbs(String path)
    {
        return ("/" + path + "/").contains("/../");
    }

    /**
     * The folder of the branch's schemas, snapshots and tags. A slash in its name nests it, perhaps in another branch's folder.
     */
    public Location branchRoot()
    {
        return branch.equals(MAIN_BRANCH) ? root : descendant(branchesDirectory(), BRANCH_PREFIX + branch);
    }
}
