package dev.trinopaimon.format.store;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.storage.Storage;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;

/**
 * The folders whose entries keep a table's files alive: {@code snapshot}, {@code changelog}, {@code tag} and {@code consumer},
 * and the same for each branch below {@code branch}. This class knows which entries Paimon puts there.
 */
public record HistoryFolders(TableName table, Storage storage, Location root)
{
    private static final List<String> FOLDERS = ImmutableList.of("snapshot", "changelog", "tag", "consumer", "branch");
    private static final String ENTRY = "schema/schema-(?:0|%1$s)|snapshot/snapshot-%1$s|changelog/changelog-%1$s|(?:snapshot|changelog)/(?:EARLIEST|LATEST)|tag/tag-.*|consumer/consumer-.*"
            .formatted("[1-9]\\d{0,17}");
    private static final Pattern OF_MAIN = Pattern.compile(ENTRY, Pattern.DOTALL);
    private static final Pattern OF_BRANCH = Pattern.compile("branch/branch-(.+?)/(?:%s)".formatted(ENTRY), Pattern.DOTALL);
    // Hidden and temporary files, checksums, folder markers and misplaced data files. None of them refers to other files.
    private static final Pattern HARMLESS = Pattern.compile(".*/[._][^/]*|.*(\\.(tmp|crc|parquet|orc|avro)|_\\$folder\\$)", Pattern.DOTALL);

    /**
     * The files of each branch other than main, sorted by the branch's name.
     */
    public ListMultimap<String, Location> filesByBranch()
    {
        ListMultimap<String, Location> files = MultimapBuilder.treeKeys().arrayListValues().build();
        list("branch").forEach(path -> branchOf(path).ifPresent(branch -> files.put(branch, root.appendPath(path))));
        return files;
    }

    /**
     * Fails at an entry that no store would list. It could be a snapshot, tag or branch in a form that is unknown here.
     */
    public void checkAllKnown()
    {
        for (String folder : FOLDERS) {
            for (String path : list(folder)) {
                if (!OF_MAIN.matcher(path).matches() && branchOf(path).isEmpty() && !HARMLESS.matcher(path).matches()) {
                    throw new TrinoException(PAIMON_BAD_METADATA, ("Cannot delete files of table %s: %s is not named like a snapshot, changelog, tag, consumer or branch, "
                            + "so it is unknown which files it needs. Give it back its name, or move it out of the table's folder").formatted(table, root.appendPath(path)));
                }
            }
        }
    }

    private static Optional<String> branchOf(String path)
    {
        Matcher matcher = OF_BRANCH.matcher(path);
        return matcher.matches() ? Optional.of(matcher.group(1)).filter(name -> !name.equals(TableName.MAIN_BRANCH)) : Optional.empty();
    }

    /**
     * Returns paths relative to the table's folder.
     */
    private List<String> list(String folder)
    {
        try {
            return Lists.transform(storage.listFilePaths(root.appendPath(folder)), path -> folder + "/" + path);
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(table, "list", root.appendPath(folder), e);
        }
    }
}
