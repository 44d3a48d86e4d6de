package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.branch.BranchStore;
import dev.trinopaimon.format.path.TablePaths;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInputFile;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Removes old files that nothing in any branch refers to: what failed writes, rollbacks and interrupted expiries left behind.
 * It looks only where Paimon puts files, so anything else below the table's directory stays.
 */
public final class OrphanFiles
{
    private static final Pattern BUCKET_DIRECTORY = Pattern.compile("bucket-(\\d+|postpone)");
    private static final Pattern TEMPORARY_FILE = Pattern.compile("\\..*\\.tmp");
    private static final Pattern CHECKSUM_FILE = Pattern.compile("\\.(.+)\\.crc");
    // Only the contents of data files refer to these
    private static final String MANAGED_BLOB_SUFFIX = ".managed.blob";

    private final Table table;
    private final UnusedFiles unused = new UnusedFiles();
    private final List<Location> temporaryFiles = new ArrayList<>();
    private long listedFiles;

    public record Result(long listedFiles, long orphanFiles, long orphanBytes) {}

    /**
     * @param olderThan must precede the start of every write that may still commit
     */
    public static Result remove(Table table, Instant olderThan, boolean dryRun)
    {
        FileDeletion.checkKnownLayout(table);
        try {
            return new OrphanFiles(table).remove(olderThan, dryRun);
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(table.name(), "list", table.paths().root(), e);
        }
    }

    private OrphanFiles(Table table)
    {
        this.table = table;
    }

    private Result remove(Instant olderThan, boolean dryRun)
            throws IOException
    {
        // Listing comes first, so that a file which is committed meanwhile is either not listed or seen in use
        listFiles();
        new RetainedFiles(table, unused).spareAll();

        List<Location> orphans = new ArrayList<>();
        long bytes = 0;
        for (Location file : Iterables.concat(unused.remaining(), temporaryFiles)) {
            TrinoInputFile input = table.fileSystem().newInputFile(file);
            try {
                if (!input.lastModified().isAfter(olderThan)) {
                    bytes += input.length();
                    orphans.add(file);
                }
            }
            catch (IOException e) {
                if (!TableErrors.isMissingFile(e)) {
                    throw e;
                }
            }
        }
        if (!dryRun) {
            FileDeletion.delete(table, orphans);
        }
        return new Result(listedFiles, orphans.size(), bytes);
    }

    private void listFiles()
            throws IOException
    {
        TablePaths paths = table.paths();
        for (Location directory : ImmutableList.of(paths.manifestDirectory(), paths.indexDirectory(), paths.statisticsDirectory())) {
            files(directory).forEach(unused::addMetadata);
        }
        listBuckets(table.dataPaths().dataRoot(), table.schema().partitionKeys().size());
        for (Table branch : Iterables.concat(ImmutableList.of(table), new BranchStore(table).others())) {
            TablePaths own = branch.paths();
            for (Location directory : ImmutableList.of(own.snapshotDirectory(), own.schemaDirectory(), own.tagDirectory(), own.changelogDirectory(), own.consumerDirectory())) {
                files(directory).stream().filter(file -> TEMPORARY_FILE.matcher(file.fileName()).matches()).forEach(temporaryFiles::add);
            }
        }
    }

    private void listBuckets(Location parent, int partitionLevels)
            throws IOException
    {
        for (String name : table.storage().listDirectoryNames(parent)) {
            if (partitionLevels > 0 && name.contains("=")) {
                listBuckets(parent.appendPath(name), partitionLevels - 1);
            }
            else if (partitionLevels == 0 && BUCKET_DIRECTORY.matcher(name).matches()) {
                files(parent.appendPath(name)).forEach(unused::addData);
            }
        }
    }

    private List<Location> files(Location directory)
            throws IOException
    {
        Set<String> names = ImmutableSet.copyOf(table.storage().listFileNames(directory));
        listedFiles += names.size();
        return names.stream()
                .filter(name -> !name.endsWith(MANAGED_BLOB_SUFFIX) && !isChecksumOfAny(name, names))
                .map(directory::appendPath)
                .collect(toImmutableList());
    }

    private static boolean isChecksumOfAny(String name, Set<String> names)
    {
        Matcher matcher = CHECKSUM_FILE.matcher(name);
        return matcher.matches() && names.contains(matcher.group(1));
    }
}
