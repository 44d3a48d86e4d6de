package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.table.BranchStore;
import dev.trinopaimon.format.table.Table;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInputFile;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Removes old files that nothing in any branch refers to: what failed writes, rollbacks and interrupted expiries left behind.
 * It deletes only the kinds of file that Paimon writes, in the folders where Paimon puts them. Anything else stays.
 */
public final class OrphanFiles
{
    private static final Pattern BUCKET_DIRECTORY = Pattern.compile("bucket-(\\d+|postpone)");
    private static final Pattern TEMPORARY_FILE = Pattern.compile("\\..*\\.tmp");
    private static final Pattern METADATA_FILE = Pattern.compile("(manifest|index|stat)-[^.]*(\\.avro\\.sidecar)?");
    // The blob packs of a primary-key table are left out, because only the records in its data files refer to them
    private static final Pattern DATA_FILE = Pattern.compile(".*\\.(parquet|orc|avro|(?<!managed\\.)blob)(\\.index)?");
    private static final Pattern CHECKSUM_FILE = Pattern.compile("\\.(.+)\\.crc");

    private final Table table;
    private final UnusedFiles unused = new UnusedFiles();
    private final List<Location> temporaryFiles = new ArrayList<>();
    private final Set<String> dataFilePrefixes = new HashSet<>();
    private long listedFiles;

    public record Result(long listedFiles, long orphanFiles, long orphanBytes) {}

    /**
     * @param olderThan must precede the start of every write that may still commit
     */
    public static Result remove(Table table, Instant olderThan, boolean dryRun)
    {
        table.semantics().checkAllows(Operation.DELETE_FILES);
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
        new RetainedFiles(table, unused, HistoryDigests.NONE).spareAllBut(RetainedFiles.Departing.NOTHING);

        List<Location> orphans = new ArrayList<>();
        long bytes = 0;
        for (Location file : Iterables.concat(unused.remaining(), temporaryFiles)) {
            TrinoInputFile input = table.location().fileSystem().newInputFile(file);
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
            FileDeletion.delete(table.files(), orphans);
        }
        return new Result(listedFiles, orphans.size(), bytes);
    }

    private void listFiles()
            throws IOException
    {
        for (Table branch : Iterables.concat(ImmutableList.of(table), new BranchStore(table).others())) {
            for (TableOption<String> prefix : ImmutableList.of(FileOptions.DATA_FILE_PREFIX, FileOptions.CHANGELOG_FILE_PREFIX)) {
                dataFilePrefixes.add(branch.options().get(prefix));
                dataFilePrefixes.add(prefix.defaultValue().orElseThrow());
            }
            TablePaths own = branch.paths();
            for (Location directory : ImmutableList.of(own.snapshotDirectory(), own.schemaDirectory(), own.tagDirectory(), own.changelogDirectory(), own.consumerDirectory())) {
                temporaryFiles.addAll(files(directory, TEMPORARY_FILE.asMatchPredicate()));
            }
        }
        TablePaths paths = table.paths();
        for (Location directory : ImmutableList.of(paths.manifestDirectory(), paths.indexDirectory(), paths.statisticsDirectory())) {
            files(directory, this::isKnownKind).forEach(unused::addMetadata);
        }
        listBuckets(table.files().dataPaths().dataRoot(), table.schema().partitionKeys().size());
    }

    private void listBuckets(Location parent, int partitionLevels)
            throws IOException
    {
        for (String name : table.location().storage().listDirectoryNames(parent)) {
            if (partitionLevels > 0 && name.contains("=")) {
                listBuckets(parent.appendPath(name), partitionLevels - 1);
            }
            else if (partitionLevels == 0 && BUCKET_DIRECTORY.matcher(name).matches()) {
                files(parent.appendPath(name), this::isKnownKind).forEach(unused::addData);
            }
        }
    }

    /**
     * Lists the files of some kinds, and Hadoop's checksums of such files that are gone.
     */
    private List<Location> files(Location directory, Predicate<String> kinds)
            throws IOException
    {
        Set<String> names = ImmutableSet.copyOf(table.location().storage().listFileNames(directory));
        listedFiles += names.size();
        return names.stream()
                .filter(name -> {
                    Matcher checksum = CHECKSUM_FILE.matcher(name);
                    return checksum.matches() ? kinds.test(checksum.group(1)) && !names.contains(checksum.group(1)) : kinds.test(name);
                })
                .map(directory::appendPath)
                .collect(toImmutableList());
    }

    private boolean isKnownKind(String name)
    {
        return METADATA_FILE.matcher(name).matches()
                || TEMPORARY_FILE.matcher(name).matches()
                || (DATA_FILE.matcher(name).matches() && dataFilePrefixes.stream().anyMatch(name::startsWith));
    }
}
