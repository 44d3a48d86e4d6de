package dev.trinopaimon.format.index.file;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.storage.StoredFile;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import io.airlift.slice.Slice;
import io.trino.filesystem.Location;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Rules out data files by their Bloom filters and bitmap indexes; other types of index are ignored. Like statistics,
 * an index describes all stored records, including deleted and superseded ones.
 */
public final class FileIndexFilter
{
    private static final List<ScalarKind> INTEGERS = ImmutableList.of(ScalarKind.TINYINT, ScalarKind.SMALLINT, ScalarKind.INT, ScalarKind.BIGINT);

    private record Condition(ScalarType fileType, Domain domain) {}

    private interface IndexSource
    {
        InputStream openAt(int offset)
                throws IOException;
    }

    private FileIndexFilter() {}

    /**
     * Uses the index in the manifest, or else reads the one beside the file.
     *
     * @param filter by top-level field id, in the storage types of the table's schema
     */
    public static boolean mayMatch(TableFiles table, BucketId bucket, DataFileMeta file, TupleDomain<Integer> filter)
    {
        Optional<String> indexFile = file.extraFiles().stream().filter(name -> name.endsWith(FileIndexWriter.FILE_SUFFIX)).findFirst();
        if (file.embeddedIndex().isPresent() || indexFile.isEmpty()) {
            return mayMatchEmbedded(table, bucket, file, filter);
        }
        Location location = table.dataPaths().extraFile(bucket, file, indexFile.orElseThrow());
        try {
            return evaluate(table, file, filter, offset -> new BufferedInputStream(StoredFile.ofTable(table.location(), location).openAt(offset)));
        }
        catch (IOException | RuntimeException e) {
            throw TableErrors.dataFailure(table.name(), "file index", location, e);
        }
    }

    /**
     * Uses only an index in the manifest, and so opens no index file.
     */
    public static boolean mayMatchEmbedded(TableFiles table, BucketId bucket, DataFileMeta file, TupleDomain<Integer> filter)
    {
        if (file.embeddedIndex().isEmpty()) {
            return !filter.isNone();
        }
        Slice index = file.embeddedIndex().orElseThrow().slice();
        try {
            return evaluate(table, file, filter, offset -> index.slice(offset, index.length() - offset).getInput());
        }
        catch (IOException | RuntimeException e) {
            throw TableErrors.metadataFailure(table.name(), "the embedded index of", table.dataPaths().dataFile(bucket, file), e);
        }
    }

    private static boolean evaluate(TableFiles table, DataFileMeta file, TupleDomain<Integer> filter, IndexSource source)
            throws IOException
    {
        if (filter.isNone() || filter.isAll() || !table.options().get(FileOptions.READ_FILE_INDEXES)) {
            return !filter.isNone();
        }
        Map<String, Condition> conditions = conditionsByFileColumn(table, file, filter);
        if (conditions.isEmpty()) {
            return true;
        }
        List<IndexContainer.Entry> entries;
        try (DataInputStream input = new DataInputStream(source.openAt(0))) {
            entries = IndexContainer.readHeader(input);
        }
        for (IndexContainer.Entry entry : entries) {
            Condition condition = conditions.get(entry.column());
            if (condition != null && entry.start() >= 0 && !mayMatch(entry, condition, source)) {
                return false;
            }
        }
        return true;
    }

    private static boolean mayMatch(IndexContainer.Entry entry, Condition condition, IndexSource source)
            throws IOException
    {
        ScalarType type = condition.fileType();
        boolean bitmap = entry.indexType().equals(BitmapIndexBuilder.TYPE) && BitmapIndexBuilder.supports(type);
        boolean bloomFilter = entry.indexType().equals(BloomFilterIndex.TYPE) && BloomFilterIndex.supports(type) && BloomFilterIndex.canRuleOut(condition.domain());
        if (!bitmap && !bloomFilter) {
            return true;
        }
        try (DataInputStream input = new DataInputStream(source.openAt(entry.start()))) {
            if (bitmap) {
                return BitmapIndexReader.mayMatch(type, condition.domain(), input);
            }
            byte[] content = input.readNBytes(entry.length());
            checkArgument(content.length == entry.length(), "it is cut short");
            return new BloomFilterIndex(type, content).mayMatch(condition.domain());
        }
    }

    private static Map<String, Condition> conditionsByFileColumn(TableFiles table, DataFileMeta file, TupleDomain<Integer> filter)
    {
        TableSchema fileSchema = table.schema(file.schemaId());
        Map<String, Condition> conditions = new HashMap<>();
        filter.getDomains().orElseThrow().forEach((id, domain) -> {
            Optional<DataField> stored = fileSchema.findField(id);
            if (stored.map(DataField::type).orElse(null) instanceof ScalarType fileType
                    && table.schema().findField(id).map(DataField::type).orElse(null) instanceof ScalarType type
                    && keepsValues(fileType, type)) {
                // The index has a CHAR as it was given, while the file may pad or trim it
                boolean nullsOnly = fileType.kind() == ScalarKind.CHAR && !domain.getValues().isNone();
                conditions.put(stored.orElseThrow().name(), new Condition(fileType, nullsOnly ? Domain.create(ValueSet.all(domain.getType()), domain.isNullAllowed()) : domain));
            }
        });
        return conditions;
    }

    /**
     * Whether reading the stored type as today's leaves every native value as it is.
     */
    private static boolean keepsValues(ScalarType stored, ScalarType current)
    {
        if (INTEGERS.contains(stored.kind())) {
            return INTEGERS.indexOf(current.kind()) >= INTEGERS.indexOf(stored.kind());
        }
        if (stored.kind() == ScalarKind.VARCHAR || stored.kind() == ScalarKind.VARBINARY) {
            // Paimon does not enforce lengths on write, so a longer limit may still cut a value
            return current.kind() == stored.kind() && (current.precision() == stored.precision() || current.precision() == ScalarType.UNBOUNDED);
        }
        return stored.withNullable(true).equals(current.withNullable(true));
    }
}
