package dev.trinopaimon.maintenance.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.common.io.Files;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.catalog.StagingArea;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.IcebergOptions;
import dev.trinopaimon.format.semantics.IcebergLimits;
import dev.trinopaimon.format.storage.Locations;
import dev.trinopaimon.format.storage.MetadataFiles;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.commit.CommitQueue;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;
import org.apache.avro.generic.GenericRecord;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_FILESYSTEM_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.UUID.randomUUID;
import static java.util.stream.Collectors.toCollection;

/**
 * Keeps the Iceberg metadata of a table in step with its main branch. Iceberg's readers see all files of an append table, and only
 * the top level of a primary-key table.
 * <p>
 * File {@code vN.metadata.json} describes snapshot N, whose id is also Iceberg's snapshot id and sequence number. An update
 * continues the newest file that still matches the table's history, and else starts anew from the live files. So it also repairs
 * what a failure, a rollback or a rename has left.
 */
public final class IcebergMirror
{
    private static final Logger log = Logger.get(IcebergMirror.class);
    private static final Pattern VERSION_FILE = Pattern.compile("v(\\d{1,18})\\.metadata\\.json");
    private static final String COMMIT_IDENTITY = "paimon-commit-identity";

    private final Table table;
    private final Location directory;
    private final Storage storage;
    private final IcebergManifests manifests;

    private IcebergMirror(Table table)
    {
        this.table = table;
        this.directory = directoryOf(table.files());
        this.storage = table.location().storage().including(directory);
        this.manifests = new IcebergManifests(table.files(), storage, directory);
    }

    /**
     * The commit that this follows has happened, so a failure is only logged.
     */
    public static void update(Table table)
    {
        if (!IcebergOptions.isMirrored(table.options()) || !table.paths().isMain() || StagingArea.holds(table)) {
            return;
        }
        try {
            CommitQueue.inTurn(table.files(), () -> table.snapshots().latest().map(latest -> {
                try {
                    Table current = table.withSchema(table.schema(Math.max(latest.schemaId(), table.schema().id())));
                    return IcebergLimits.find(current.schema(), current.options()).isEmpty() && new IcebergMirror(current).update(latest);
                }
                catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }));
        }
        catch (RuntimeException e) {
            log.warn(e, "Cannot write the Iceberg metadata of table %s; its next commit or maintain will", table.name());
        }
    }

    /**
     * Deletes the metadata of a table that was dropped or renamed, if it lies outside the table's folder.
     */
    public static void remove(Table table)
    {
        try {
            if (IcebergOptions.isMirrored(table.options()) && !Locations.contains(table.paths().root(), directoryOf(table.files())) && table.snapshots().ids().isEmpty()) {
                IcebergMirror mirror = new IcebergMirror(table);
                mirror.storage.fileSystem().deleteDirectory(mirror.directory);
                mirror.storage.deleteIfEmpty(mirror.directory.parentDirectory());
            }
        }
        catch (IOException | RuntimeException e) {
            log.warn(e, "Cannot delete the Iceberg metadata of table %s", table.name());
        }
    }

    /**
     * The folder of a table's Iceberg metadata, which for a Hadoop catalog is {@code iceberg/<database>/<table>/metadata} in the
     * warehouse.
     */
    public static Location directoryOf(TableFiles table)
    {
        Location root = table.location().paths().root();
        if (table.options().find(IcebergOptions.STORAGE_LOCATION).orElse(table.options().get(IcebergOptions.STORAGE)).equals("table-location")) {
            return root.appendPath("metadata");
        }
        Location database = root.parentDirectory();
        if (!database.path().endsWith(".db")) {
            throw TableErrors.unsupported(table.name(), "write the Iceberg metadata of", "it lies outside a warehouse; set option '%s' to 'table-location'".formatted(IcebergOptions.STORAGE_LOCATION.key()));
        }
        return database.parentDirectory().appendPath("iceberg/%s/%s/metadata".formatted(Files.getNameWithoutExtension(database.fileName()), root.fileName()));
    }

    /**
     * Returns whether anything was written.
     */
    private boolean update(Snapshot latest)
            throws IOException
    {
        NavigableSet<Long> versions = storage.listFileNames(directory).stream()
                .map(VERSION_FILE::matcher)
                .filter(Matcher::matches)
                .map(name -> Long.parseLong(name.group(1)))
                .collect(toCollection(TreeSet::new));
        Optional<JsonNode> previous = Optional.ofNullable(versions.floor(latest.id())).or(() -> versions.stream().findFirst()).flatMap(this::read);
        List<JsonNode> before = previous.map(metadata -> metadata.path("snapshots").valueStream().toList()).orElse(ImmutableList.of());
        long earliest = table.snapshots().earliestId().orElse(latest.id());
        List<JsonNode> snapshots = previous.filter(metadata -> continues(metadata, latest)).flatMap(_ -> extend(before, latest)).orElse(ImmutableList.of());
        if (snapshots.isEmpty()) {
            snapshots = ImmutableList.of(writeSnapshot(latest, manifests.apply(ImmutableList.of(), visible(SnapshotFiles.liveEntries(table, latest, _ -> true)), latest.id()), "append"));
        }
        List<JsonNode> retained = snapshots.stream().filter(snapshot -> idOf(snapshot) >= Math.min(earliest, latest.id())).toList();

        ObjectNode metadata = describe(previous.map(old -> old.path("table-uuid").asText()).orElseGet(() -> randomUUID().toString()), latest, retained);
        boolean changed = !previous.equals(Optional.of(Json.parse(metadata.toString())));
        if (changed) {
            storage.replace(versionFile(latest.id()), metadata.toPrettyString().getBytes(UTF_8));
        }
        // A newer commit writes the hint and cleans up by itself
        if ((changed || versions.size() > 1) && table.snapshots().latest().equals(Optional.of(latest))) {
            storage.replace(directory.appendPath("version-hint.text"), String.valueOf(latest.id()).getBytes(UTF_8));
            long kept = table.options().get(IcebergOptions.DELETE_OLD_VERSIONS) ? table.options().get(IcebergOptions.PREVIOUS_VERSIONS) : latest.id();
            storage.fileSystem().deleteFiles(versions.stream().filter(version -> version > latest.id() || version < latest.id() - kept).map(this::versionFile).toList());
            deleteFiles(Sets.difference(Sets.union(ImmutableSet.copyOf(before), ImmutableSet.copyOf(snapshots)), ImmutableSet.copyOf(retained)), retained.getFirst());
        }
        return changed;
    }

    private boolean continues(JsonNode metadata, Snapshot latest)
    {
        Optional<JsonNode> last = metadata.path("snapshots").valueStream().reduce((_, later) -> later);
        Optional<Snapshot> source = last.map(IcebergMirror::idOf).filter(id -> id <= latest.id()).flatMap(table.snapshots()::find);
        return source.isPresent()
                && metadata.path("format-version").asInt() == 2
                && Locations.parseDirectory(metadata.path("location").asText()).equals(Locations.parseDirectory(table.paths().root().toString()))
                && last.orElseThrow().path("summary").path(COMMIT_IDENTITY).asText().equals(identityOf(source.orElseThrow()))
                && CompactionOptions.topLevel(table.semantics().under(table.schema(source.orElseThrow().schemaId())).options()) == CompactionOptions.topLevel(table.options());
    }

    /**
     * Returns empty if a file that this needs is gone.
     */
    private Optional<List<JsonNode>> extend(List<JsonNode> before, Snapshot latest)
    {
        try {
            List<JsonNode> snapshots = new ArrayList<>(before);
            for (long id = idOf(before.getLast()) + 1; id <= latest.id(); id++) {
                Snapshot snapshot = table.snapshots().read(id);
                List<ManifestEntry> changes = visible(table.manifests().readEntries(table.manifests().readList(snapshot.deltaManifestList()).stream()).toList());
                List<GenericRecord> listed = manifests.apply(manifests.readList(snapshots.getLast().path("manifest-list").asText()), changes, id);
                snapshots.add(writeSnapshot(snapshot, listed, changes.stream().allMatch(change -> change.kind() == FileKind.ADD) ? "append" : "overwrite"));
            }
            return Optional.of(snapshots);
        }
        catch (IOException | TrinoException e) {
            log.warn(e, "Starting the Iceberg metadata of table %s anew", table.name());
            return Optional.empty();
        }
    }

    private List<ManifestEntry> visible(List<ManifestEntry> entries)
    {
        int topLevel = CompactionOptions.topLevel(table.options());
        return entries.stream().filter(entry -> !table.semantics().isKeyed() || entry.file().level() == topLevel).toList();
    }

    private JsonNode writeSnapshot(Snapshot snapshot, List<GenericRecord> listed, String operation)
            throws IOException
    {
        ObjectNode node = Json.newObject()
                .put("sequence-number", snapshot.id())
                .put("snapshot-id", snapshot.id())
                .put("timestamp-ms", snapshot.timeMillis())
                .put("manifest-list", manifests.writeList(listed, snapshot.id()).toString())
                .put("schema-id", snapshot.schemaId());
        if (snapshot.id() > Snapshot.FIRST_ID) {
            node.put("parent-snapshot-id", snapshot.id() - 1);
        }
        ToLongFunction<String> total = unit -> listed.stream().mapToLong(manifest -> ((Number) manifest.get("added_" + unit)).longValue() + ((Number) manifest.get("existing_" + unit)).longValue()).sum();
        node.putObject("summary")
                .put("operation", operation)
                .put(COMMIT_IDENTITY, identityOf(snapshot))
                .put("total-records", String.valueOf(total.applyAsLong("rows_count")))
                .put("total-data-files", String.valueOf(total.applyAsLong("files_count")))
                .put("total-delete-files", "0");
        return node;
    }

    private ObjectNode describe(String uuid, Snapshot latest, List<JsonNode> snapshots)
    {
        TableSchema schema = table.schema();
        ObjectNode metadata = Json.newObject()
                .put("format-version", 2)
                .put("table-uuid", uuid)
                .put("location", table.paths().root().toString())
                .put("last-sequence-number", latest.id())
                .put("last-updated-ms", Math.max(latest.timeMillis(), schema.timeMillis()))
                .put("last-column-id", schema.highestFieldId())
                .put("current-schema-id", schema.id())
                .put("default-spec-id", 0)
                .put("last-partition-id", IcebergTypes.FIRST_PARTITION_FIELD_ID + schema.partitionKeys().size() - 1)
                .put("default-sort-order-id", 0)
                .put("current-snapshot-id", latest.id());
        ArrayNode schemas = metadata.putArray("schemas");
        Stream.concat(snapshots.stream().map(snapshot -> snapshot.path("schema-id").asLong()), Stream.of(schema.id())).distinct().sorted().forEach(id -> schemas.add(IcebergTypes.schema(table.schema(id))));
        metadata.putArray("partition-specs").addObject().put("spec-id", 0).set("fields", IcebergTypes.partitionFields(schema));
        metadata.putArray("sort-orders").addObject().put("order-id", 0).putArray("fields");
        metadata.putArray("snapshots").addAll(snapshots);
        metadata.putObject("properties");
        ObjectNode refs = metadata.putObject("refs");
        new TagStore(table.files()).list().stream()
                .filter(tag -> tag.snapshot().id() >= idOf(snapshots.getFirst()) && tag.snapshot().id() <= latest.id())
                .forEach(tag -> refs.putObject(tag.name()).put("snapshot-id", tag.snapshot().id()).put("type", "tag"));
        return metadata;
    }

    /**
     * A manifest is in consecutive snapshots, so one of an older snapshot that the first retained one lacks is in none of the
     * later.
     */
    private void deleteFiles(Set<JsonNode> dropped, JsonNode firstRetained)
            throws IOException
    {
        Set<Location> files = new HashSet<>();
        for (JsonNode snapshot : dropped) {
            files.addAll(filesOf(snapshot));
        }
        if (!files.isEmpty()) {
            files.removeAll(filesOf(firstRetained));
            storage.fileSystem().deleteFiles(files);
        }
    }

    private List<Location> filesOf(JsonNode snapshot)
            throws IOException
    {
        String list = snapshot.path("manifest-list").asText();
        return Stream.concat(Stream.of(list), manifests.readList(list).stream().map(manifest -> manifest.get("manifest_path"))).map(manifests::locate).toList();
    }

    private Optional<JsonNode> read(long version)
    {
        try {
            return Optional.of(MetadataFiles.readJson(table.name(), storage, "Iceberg metadata", versionFile(version), Json::parse));
        }
        catch (TrinoException e) {
            if (e.getErrorCode().equals(PAIMON_FILESYSTEM_ERROR.toErrorCode())) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private Location versionFile(long version)
    {
        return directory.appendPath("v%s.metadata.json".formatted(version));
    }

    private static long idOf(JsonNode snapshot)
    {
        return snapshot.path("snapshot-id").asLong();
    }

    /**
     * As Paimon writes it, to tell a snapshot from one that had its id before a rollback.
     */
    private static String identityOf(Snapshot snapshot)
    {
        return snapshot.uuid().orElseGet(() -> "%s:%s:%s".formatted(snapshot.commitUser(), snapshot.commitIdentifier(), snapshot.timeMillis()));
    }
}
