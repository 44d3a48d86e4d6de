package dev.trinopaimon.format.storage;

import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TablePaths;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * A directory of files named {@code <prefix><name>}, as tags and consumers are kept. A slash in a name makes a folder.
 */
public record NamedFiles(TableName table, Storage storage, Location directory, String prefix)
{
    private static final Pattern TEMPORARY_FILE = Pattern.compile(".*/\\.([^/]*\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}[^/]*|DS_Store)", Pattern.DOTALL);
    private static final Pattern CHECKSUM_FILE = Pattern.compile("(.*/)\\.([^/]+)\\.crc", Pattern.DOTALL);

    public Location location(String name)
    {
        return TablePaths.descendant(directory, prefix + name);
    }

    /**
     * Lists the names in ascending order.
     */
    public List<String> names()
    {
        try {
            Set<String> paths = ImmutableSet.copyOf(storage.listFilePaths(directory));
            return paths.stream()
                    .filter(path -> path.startsWith(prefix) && !TEMPORARY_FILE.matcher(path).matches() && !isChecksum(path, paths))
                    .map(path -> path.substring(prefix.length()))
                    .sorted()
                    .collect(toImmutableList());
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(table, "list", directory, e);
        }
    }

    /**
     * Also deletes the folders that the name made, because Paimon would take an empty one for a damaged file.
     */
    public void delete(String name)
    {
        try {
            storage.fileSystem().deleteFile(location(name));
            for (int slash = name.lastIndexOf('/'); slash >= 0; slash = name.lastIndexOf('/', slash - 1)) {
                storage.deleteIfEmpty(location(name.substring(0, slash)));
            }
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(table, "delete", location(name), e);
        }
    }

    private static boolean isChecksum(String path, Set<String> paths)
    {
        Matcher matcher = CHECKSUM_FILE.matcher(path);
        return matcher.matches() && paths.contains(matcher.group(1) + matcher.group(2));
    }
}
