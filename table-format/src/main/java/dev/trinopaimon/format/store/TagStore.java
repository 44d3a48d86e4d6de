package dev.trinopaimon.format.store;

import com.google.common.base.CharMatcher;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.codec.TagJson;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.storage.JsonChecksum;
import dev.trinopaimon.format.storage.MetadataFiles;
import dev.trinopaimon.format.storage.NamedFiles;
import dev.trinopaimon.format.storage.StoredFile;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;

/**
 * The tag files of one branch.
 */
public final class TagStore
{
    private static final String SUCCESS_FOLDER = "success-file/";
    private static final String SUCCESS_SUFFIX = "_SUCCESS";
    private static final int MAX_NAME_BYTES = 200;
    // The expiry after each commit reads all tags, and a table may have hundreds
    private static final int CONCURRENT_READS = 16;
    private static final CharMatcher FORBIDDEN = CharMatcher.anyOf("/\\").or(CharMatcher.javaIsoControl());

    private final NamedFiles files;
    private final TableOptions options;

    public TagStore(TableFiles table)
    {
        this.files = new NamedFiles(table.name(), table.location().storage(), table.location().paths().tagDirectory(), "tag-");
        this.options = table.options();
    }

    /**
     * Whether a new tag may have this name. Paimon allows more, and such tags can be read and dropped.
     */
    public static boolean isValidName(String name)
    {
        return !name.isBlank() && FORBIDDEN.matchesNoneOf(name) && name.getBytes(UTF_8).length <= MAX_NAME_BYTES;
    }

    /**
     * Lists the names in ascending order, without reading the tags.
     */
    public List<String> names()
    {
        return files.names().stream().filter(name -> !name.startsWith(SUCCESS_FOLDER) || !name.endsWith(SUCCESS_SUFFIX)).collect(toImmutableList());
    }

    /**
     * Lists the tags by ascending snapshot id.
     */
    public List<Tag> list()
    {
        return names().stream()
                .gather(Gatherers.mapConcurrent(CONCURRENT_READS, this::read))
                .flatMap(Optional::stream)
                .sorted(comparingLong((Tag tag) -> tag.snapshot().id()).thenComparing(Tag::name))
                .collect(toImmutableList());
    }

    public Optional<Tag> find(String name)
    {
        if (!isValidName(name) && !names().contains(name)) {
            return Optional.empty();
        }
        try {
            return read(name);
        }
        catch (TrinoException e) {
            // The tag 'a/b' makes a folder where the file of 'a' would be
            if (files.names().stream().anyMatch(other -> other.startsWith(name + "/")) && !names().contains(name)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /**
     * Returns false if a tag of that name exists.
     *
     * @throws IOException if the outcome is unknown
     */
    public boolean publish(Tag tag)
            throws IOException
    {
        return files.storage().publish(files.location(tag.name()), JsonChecksum.seal(TagJson.write(tag)));
    }

    /**
     * Writes the file for which schedulers wait, if option {@code tag.create-success-file} asks for one.
     */
    public void announce(String name)
            throws IOException
    {
        if (options.get(ExpiryOptions.TAG_SUCCESS_FILE)) {
            new SuccessFile(files.table(), files.storage(), files.location(successFile(name))).write();
        }
    }

    public Instant lastWritten(String name)
    {
        try {
            return StoredFile.ofTable(files.table(), files.storage(), files.location(name)).lastModified();
        }
        catch (IOException e) {
            throw TableErrors.metadataFailure(files.table(), "tag", files.location(name), e);
        }
    }

    /**
     * Creates a tag or changes it, in one step.
     */
    public void replace(Tag tag)
    {
        try {
            files.storage().replace(files.location(tag.name()), JsonChecksum.seal(TagJson.write(tag)));
        }
        catch (IOException e) {
            throw TableErrors.writeFailure(files.table(), files.location(tag.name()), e);
        }
    }

    public void delete(String name)
    {
        if (options.get(ExpiryOptions.TAG_SUCCESS_FILE)) {
            files.delete(successFile(name));
        }
        files.delete(name);
    }

    private static String successFile(String name)
    {
        return SUCCESS_FOLDER + name + SUCCESS_SUFFIX;
    }

    private Optional<Tag> read(String name)
    {
        try {
            return Optional.of(MetadataFiles.readJson(files.table(), files.storage(), "tag", files.location(name), json -> TagJson.read(name, json)));
        }
        catch (TrinoException e) {
            if (TableErrors.isMissingFile(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
