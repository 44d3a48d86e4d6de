package dev.trinopaimon.format.tag;

import com.google.common.base.CharMatcher;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.path.TablePaths;
import dev.trinopaimon.format.storage.MetadataFiles;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

/**
 * The tag files of one branch.
 */
public final class TagStore
{
    private static final String PREFIX = "tag-";
    private static final int MAX_NAME_BYTES = 200;
    // The expiry after each commit reads all tags, and a table may have hundreds
    private static final int CONCURRENT_READS = 16;
    private static final CharMatcher FORBIDDEN = CharMatcher.anyOf("/\\").or(CharMatcher.javaIsoControl());

    private final Table table;

    public TagStore(Table table)
    {
        this.table = requireNonNull(table, "table is null");
    }

    /**
     * Whether the name can be part of a file name.
     */
    public static boolean isValidName(String name)
    {
        return !name.isBlank() && FORBIDDEN.matchesNoneOf(name) && name.getBytes(UTF_8).length <= MAX_NAME_BYTES;
    }

    /**
     * Lists the tags by ascending snapshot id.
     */
    public List<Tag> list()
    {
        Location directory = table.paths().tagDirectory();
        try {
            return table.storage().listFileNames(directory).stream()
                    .filter(fileName -> fileName.startsWith(PREFIX))
                    .gather(Gatherers.mapConcurrent(CONCURRENT_READS, fileName -> read(fileName.substring(PREFIX.length()))))
                    .flatMap(Optional::stream)
                    .sorted(comparingLong((Tag tag) -> tag.snapshot().id()).thenComparing(Tag::name))
                    .collect(toImmutableList());
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(table.name(), "list", directory, e);
        }
    }

    public Optional<Tag> find(String name)
    {
        return isValidName(name) ? read(name) : Optional.empty();
    }

    /**
     * Returns false if a tag of that name exists.
     *
     * @throws IOException if the outcome is unknown
     */
    public boolean publish(Tag tag)
            throws IOException
    {
        return table.storage().publish(location(tag.name()), TagJson.write(tag).getBytes(UTF_8));
    }

    /**
     * Creates a tag or changes it, in one step.
     */
    public void replace(Tag tag)
    {
        try {
            table.storage().replace(location(tag.name()), TagJson.write(tag).getBytes(UTF_8));
        }
        catch (IOException e) {
            throw TableErrors.writeFailure(table.name(), location(tag.name()), e);
        }
    }

    public void delete(String name)
    {
        try {
            table.fileSystem().deleteFile(location(name));
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(table.name(), "delete", location(name), e);
        }
    }

    private Optional<Tag> read(String name)
    {
        try {
            return Optional.of(MetadataFiles.readJson(table.name(), table.storage(), "tag", location(name), json -> TagJson.read(name, json)));
        }
        catch (TrinoException e) {
            if (TableErrors.isMissingFile(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Location location(String name)
    {
        return TablePaths.child(table.paths().tagDirectory(), PREFIX + name);
    }
}
