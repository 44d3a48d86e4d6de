package dev.trinopaimon.format.catalog;

import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.table.Table;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.util.regex.Pattern;

/**
 * Tells what an unfinished CREATE TABLE leaves in a directory from somebody's files, which dropping a table there would delete.
 */
final class Leftovers
{
    private static final Pattern OURS = Pattern.compile("(schema|snapshot|manifest|index)/[^/]*|(.*/)?bucket-[^/]+/[^/]*|(.*/)?\\.[^/]*");

    private Leftovers() {}

    /**
     * Passes a directory that is a table, which the caller finds out in its own way.
     */
    static void checkNothingElse(Table planned)
    {
        Location directory = planned.paths().root();
        try {
            FileIterator files = planned.location().fileSystem().listFiles(directory);
            while (files.hasNext()) {
                if (!OURS.matcher(files.next().location().path().substring(directory.path().length() + 1)).matches()) {
                    if (planned.schemas().ids().isEmpty()) {
                        throw CatalogErrors.occupied(planned.name(), directory);
                    }
                    return;
                }
            }
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(planned.name(), "list", directory, e);
        }
    }
}
