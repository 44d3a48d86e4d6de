package dev.trinopaimon.format.catalog;

import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.storage.Locations;
import dev.trinopaimon.format.table.Table;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;

import java.io.IOException;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static java.util.Locale.ENGLISH;
import static java.util.UUID.randomUUID;

/**
 * The directory of a database that holds tables while they are filled or deleted. Moving a table keeps the times of its
 * files, so each entry's name tells why and when it was made.
 */
public final class StagingArea
{
    // No table can have this name, and it has no schema of its own
    private static final String DIRECTORY = ".$staging";
    private static final Pattern DISPOSABLE = Pattern.compile("(?:new|dropped)-(\\d{1,18})-[0-9a-f-]+");

    private final TrinoFileSystem fileSystem;
    private final Location directory;

    enum Purpose
    {
        NEW,
        DROPPED,
        /**
         * Never counts as abandoned: if its replacement was cut short, it is the only copy of the table.
         */
        REPLACED,
    }

    StagingArea(TrinoFileSystem fileSystem, Location database)
    {
        this.fileSystem = fileSystem;
        this.directory = database.appendPath(DIRECTORY);
    }

    public static boolean holds(Table table)
    {
        return table.paths().root().path().matches(".*/" + Pattern.quote(DIRECTORY) + "/[^/]+");
    }

    Location directory()
    {
        return directory;
    }

    Location newEntry(Purpose purpose)
            throws IOException
    {
        fileSystem.createDirectory(directory);
        return directory.appendPath("%s-%s-%s".formatted(purpose.name().toLowerCase(ENGLISH), System.currentTimeMillis(), randomUUID()));
    }

    int removeAbandoned(Instant olderThan, boolean dryRun)
            throws IOException
    {
        if (!fileSystem.directoryExists(directory).orElse(true)) {
            return 0;
        }
        int count = 0;
        for (Location listed : fileSystem.listDirectories(directory)) {
            String name = Locations.name(listed);
            Matcher matcher = DISPOSABLE.matcher(name);
            if (matcher.matches() && !Instant.ofEpochMilli(Long.parseLong(matcher.group(1))).isAfter(olderThan) && removeIfIdle(directory.appendPath(name), olderThan, dryRun)) {
                count++;
            }
        }
        return count;
    }

    private boolean removeIfIdle(Location entry, Instant olderThan, boolean dryRun)
            throws IOException
    {
        try {
            FileIterator files = fileSystem.listFiles(entry);
            while (files.hasNext()) {
                if (files.next().lastModified().isAfter(olderThan)) {
                    return false;
                }
            }
            if (!dryRun) {
                // Moved first, so that a statement which is still alive cannot publish half a table
                Location dropped = newEntry(Purpose.DROPPED);
                fileSystem.renameDirectory(entry, dropped);
                fileSystem.deleteDirectory(dropped);
            }
            return true;
        }
        catch (IOException e) {
            if (TableErrors.isMissingFile(e)) {
                return false;
            }
            throw e;
        }
    }
}
