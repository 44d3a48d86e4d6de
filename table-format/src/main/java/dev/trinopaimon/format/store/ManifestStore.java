package dev.trinopaimon.format.store;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Iterators;
import com.google.common.collect.Multiset;
import dev.trinopaimon.format.Limits;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.codec.AvroMetadataFile;
import dev.trinopaimon.format.codec.ManifestDecoder;
import dev.trinopaimon.format.codec.ManifestEncoder;
import dev.trinopaimon.format.codec.MetadataRecord;
import dev.trinopaimon.format.codec.OrcMetadataFile;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.ManifestListRef;
import dev.trinopaimon.format.model.SimpleStats;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.NativeOrder;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.storage.Locations;
import dev.trinopaimon.format.storage.MetadataFiles;
import dev.trinopaimon.format.storage.Pending;
import io.trino.filesystem.Location;
import io.trino.spi.type.Type;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.UUID.randomUUID;

/**
 * Reads and writes the files in a table's {@code manifest} directory, checking each against its recorded size and counts.
 * <p>
 * This is where stored bytes meet the table's schema. Key bounds are converted by {@link StoredKeys}. Partitions need no
 * conversion, because their types change only when Paimon replaces a table, which first deletes all its files. The
 * entries of those files stay in the manifests for a while, and must not be pruned as if they had the new types.
 */
public final class ManifestStore
{
    private static final int MAX_UPLOADS = 8;
    private static final int MAX_KEPT_BYTES = 64 << 10;
    private final TableFiles table;
    private final ManifestCache cache;
    private final StoredKeys keys;
    private final Deque<Pending<Location>> uploads = new ArrayDeque<>();
    private final int maxUploads;

    public ManifestStore(TableFiles table, ManifestCache cache)
    {
        this(table, cache, 0);
    }

    private ManifestStore(TableFiles table, ManifestCache cache, int maxUploads)
    {
        this.maxUploads = maxUploads;
        this.table = table;
        this.cache = cache;
        this.keys = table.keys();
    }

    /**
     * A store for one thread, whose writes to a remote store go side by side. They are complete only after {@link #finishWrites}.
     */
    public ManifestStore writingSideBySide()
    {
        return new ManifestStore(table, cache, Locations.isLocal(root()) ? 0 : MAX_UPLOADS);
    }

    public void finishWrites()
    {
        uploads.forEach(Pending::get);
    }

    /**
     * Waits for the writes to end in any way, so that their files can be deleted.
     */
    public void settleWrites()
    {
        uploads.forEach(Pending::settle);
    }

    /**
     * The manifests that make up a snapshot's files, oldest first.
     */
    public List<ManifestFileMeta> dataManifests(Snapshot snapshot)
    {
        return ofBothLists(snapshot, this::decodeList);
    }

    /**
     * For queries and tags. Commits and maintenance otherwise read the lists anew, and so notice when a snapshot has expired.
     */
    public List<ManifestFileMeta> cachedDataManifests(Snapshot snapshot)
    {
        return ofBothLists(snapshot, list -> cache.get(location(list.fileName()), () -> decodeList(list)));
    }

    public List<IndexManifestEntry> cachedIndexEntries(Snapshot snapshot)
    {
        return snapshot.indexManifest()
                .map(fileName -> cache.get(location(fileName), () -> readIndexEntries(snapshot)))
                .orElse(ImmutableList.of());
    }

    public List<ManifestFileMeta> readList(ManifestListRef list)
    {
        return decodeList(list).stream().map(this::withUsableBounds).collect(toImmutableList());
    }

    /**
     * The entries of several manifests, in their order.
     */
    public Stream<ManifestEntry> readEntries(Stream<ManifestFileMeta> manifests)
    {
        return Pending.map(root(), manifests, this::readEntries).flatMap(List::stream);
    }

    public List<ManifestEntry> readEntries(ManifestFileMeta manifest)
    {
        return keys.toCurrent(cache.get(location(manifest.fileName()), () -> decodeEntries(manifest)));
    }

    /**
     * The entries of some partitions, each partition's in their stored order.
     */
    public List<ManifestEntry> readEntries(ManifestFileMeta manifest, Predicate<BinaryRow> partitions)
    {
        Predicate<BinaryRow> chosen = partition -> !table.semantics().partitionCodec().decodes(partition) || partitions.test(partition);
        return keys.toCurrent(cache.get(location(manifest.fileName()), chosen, () -> decodeEntries(manifest)));
    }

    public List<IndexManifestEntry> readIndexEntries(Snapshot snapshot)
    {
        ManifestDecoder decoder = decoder();
        return snapshot.indexManifest()
                .map(fileName -> read("index manifest", fileName, OptionalLong.empty(), OptionalLong.empty(), record -> decoder.indexEntry(record, snapshot.schemaId())))
                .orElse(ImmutableList.of());
    }

    public ManifestListRef writeList(List<ManifestFileMeta> manifests)
    {
        String fileName = newFileName("manifest-list-");
        byte[] content = write(fileName, ManifestEncoder.MANIFEST_FILE, Iterators.transform(manifests.iterator(), ManifestEncoder::manifestFile), Long.MAX_VALUE);
        keep(fileName, content, decoder()::manifestFile);
        return new ManifestListRef(fileName, OptionalLong.of(content.length));
    }

    /**
     * Writes the entries in order to as many manifests as the target size asks for; to none if there are no entries.
     */
    public List<ManifestFileMeta> writeEntries(List<ManifestEntry> entries)
    {
        ImmutableList.Builder<ManifestFileMeta> manifests = ImmutableList.builder();
        ListIterator<ManifestEntry> remaining = entries.listIterator();
        while (remaining.hasNext()) {
            int start = remaining.nextIndex();
            String fileName = newFileName("manifest-");
            Iterator<GenericRecord> records = Iterators.transform(remaining, entry -> ManifestEncoder.entry(entry.withFile(keys.toStored(entry.file()))));
            byte[] content = write(fileName, ManifestEncoder.ENTRY, records, table.options().get(CoreOptions.MANIFEST_TARGET_FILE_SIZE));
            keep(fileName, content, decoder()::entry);
            manifests.add(summarize(fileName, content.length, entries.subList(start, remaining.nextIndex())));
        }
        return manifests.build();
    }

    /**
     * Returns the name of the new index manifest.
     */
    public String writeIndexEntries(List<IndexManifestEntry> entries)
    {
        String fileName = newFileName("index-manifest-");
        write(fileName, ManifestEncoder.INDEX_ENTRY, Iterators.transform(entries.iterator(), ManifestEncoder::indexEntry), Long.MAX_VALUE);
        return fileName;
    }

    private List<ManifestEntry> decodeEntries(ManifestFileMeta manifest)
    {
        return read("manifest", manifest.fileName(), OptionalLong.of(manifest.fileSize()), OptionalLong.of(manifest.entryCount()), decoder()::entry);
    }

    private List<ManifestFileMeta> decodeList(ManifestListRef list)
    {
        return read("manifest list", list.fileName(), list.size(), OptionalLong.empty(), decoder()::manifestFile);
    }

    private ManifestFileMeta withUsableBounds(ManifestFileMeta manifest)
    {
        return table.hasCurrentPartitions(manifest.schemaId()) ? manifest : manifest.withPartitionStats(SimpleStats.unknown(table.semantics().partitionCodec()));
    }

    private ManifestDecoder decoder()
    {
        return new ManifestDecoder(table::schema);
    }

    private <T> List<T> read(String role, String fileName, OptionalLong size, OptionalLong count, Function<MetadataRecord, T> decoder)
    {
        return MetadataFiles.read(table.name(), table.location().storage(), role, location(fileName), Limits.MAX_MANIFEST_BYTES, content -> {
            size.ifPresent(expected -> checkArgument(content.length == expected, "it has %s bytes instead of %s", content.length, expected));
            List<T> records = OrcMetadataFile.isOrc(content) ? OrcMetadataFile.read(fileName, content, decoder) : AvroMetadataFile.read(content, decoder);
            count.ifPresent(expected -> checkArgument(records.size() == expected, "it has %s entries instead of %s", records.size(), expected));
            return records;
        });
    }

    private byte[] write(String fileName, Schema schema, Iterator<GenericRecord> records, long targetSize)
    {
        Location location = location(fileName);
        byte[] content;
        try {
            content = AvroMetadataFile.write(schema, AvroMetadataFile.codec(table.options().get(CoreOptions.MANIFEST_COMPRESSION)), records, targetSize);
            Limits.checkFileSize(content.length, Limits.MAX_MANIFEST_BYTES);
        }
        catch (IOException e) {
            throw TableErrors.writeFailure(table.name(), location, e);
        }
        uploads.add(Pending.start(location, () -> upload(location, content)));
        if (uploads.size() > maxUploads) {
            uploads.remove().get();
        }
        return content;
    }

    private Location upload(Location location, byte[] content)
    {
        try {
            table.location().fileSystem().newOutputFile(location).createOrOverwrite(content);
            return location;
        }
        catch (IOException e) {
            throw TableErrors.writeFailure(table.name(), location, e);
        }
    }

    /**
     * Spares the next statement the request for a small file that this one wrote.
     */
    private <T> void keep(String fileName, byte[] content, Function<MetadataRecord, T> decoder)
    {
        if (!Locations.isLocal(root()) && content.length <= MAX_KEPT_BYTES) {
            cache.get(location(fileName), () -> {
                try {
                    return AvroMetadataFile.read(content, decoder);
                }
                catch (IOException e) {
                    throw TableErrors.writeFailure(table.name(), location(fileName), e);
                }
            });
        }
    }

    private List<ManifestFileMeta> ofBothLists(Snapshot snapshot, Function<ManifestListRef, List<ManifestFileMeta>> reader)
    {
        return Pending.map(root(), Stream.of(snapshot.baseManifestList(), snapshot.deltaManifestList()), reader)
                .flatMap(List::stream)
                .map(this::withUsableBounds)
                .collect(toImmutableList());
    }

    private Location root()
    {
        return table.location().paths().root();
    }

    private ManifestFileMeta summarize(String fileName, long size, List<ManifestEntry> entries)
    {
        long added = entries.stream().filter(entry -> entry.kind() == FileKind.ADD).count();
        boolean hasRowIds = entries.stream().allMatch(entry -> entry.file().firstRowId().isPresent());
        return new ManifestFileMeta(
                fileName,
                size,
                added,
                entries.size() - added,
                entries.stream().mapToLong(entry -> entry.file().schemaId()).distinct().allMatch(table::hasCurrentPartitions)
                        ? partitionStats(entries.stream().map(entry -> entry.bucket().partition()).collect(ImmutableMultiset.toImmutableMultiset()))
                        : SimpleStats.unknown(table.semantics().partitionCodec()),
                entries.stream().mapToLong(entry -> entry.file().schemaId()).max().orElseThrow(),
                entries.stream().mapToInt(entry -> entry.bucket().bucket()).min(),
                entries.stream().mapToInt(entry -> entry.bucket().bucket()).max(),
                entries.stream().mapToInt(entry -> entry.file().level()).min(),
                entries.stream().mapToInt(entry -> entry.file().level()).max(),
                hasRowIds ? entries.stream().mapToLong(entry -> entry.file().firstRowId().orElseThrow()).min() : OptionalLong.empty(),
                hasRowIds ? entries.stream().mapToLong(entry -> entry.file().firstRowId().orElseThrow() + entry.file().rowCount() - 1).max() : OptionalLong.empty());
    }

    private SimpleStats partitionStats(Multiset<BinaryRow> partitions)
    {
        RowCodec codec = table.semantics().partitionCodec();
        List<Optional<Object>> minValues = new ArrayList<>();
        List<Optional<Object>> maxValues = new ArrayList<>();
        List<OptionalLong> nullCounts = new ArrayList<>();
        for (int index = 0; index < codec.fields().size(); index++) {
            int field = index;
            Type type = codec.fields().get(field).storageType();
            Comparator<Object> order = (left, right) -> NativeOrder.compare(type, left, right);
            List<Object> values = partitions.elementSet().stream().flatMap(partition -> codec.value(partition, field).stream()).collect(toImmutableList());
            minValues.add(values.stream().min(order));
            maxValues.add(values.stream().max(order));
            nullCounts.add(OptionalLong.of(partitions.stream().filter(partition -> partition.isNull(field)).count()));
        }
        return new SimpleStats(codec.encode(minValues), codec.encode(maxValues), nullCounts);
    }

    private static String newFileName(String prefix)
    {
        return prefix + randomUUID() + "-0";
    }

    private Location location(String fileName)
    {
        return table.location().paths().manifest(fileName);
    }
}
