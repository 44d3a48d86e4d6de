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
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Rules out data files by their Bloom filters and bitmap indexes, and single rows by their range-bitmap and BSI indexes. Other
 * types of index are ignored. Like statistics, an index describes all stored records, including deleted and superseded ones.
 */
public final class FileIndexFilter
{
    private static final List<ScalarKind> INTEGERS = ImmutableList.of(ScalarKind.TINYINT, ScalarKind.SMALLINT, ScalarKind.INT, ScalarKind.BIGINT);

    // Each range of a filter takes a pass over the bit slices
    private static final int MAX_RANGES = 64;

    private record Condition(ScalarType fileType, Domain domain) {}

    private interface IndexSource
    {
        InputStream openAt(int offset)
                throws IOException;
    }

    private FileIndexFilter() {}

    /**
     * The positions of the rows that may pass a filter, or empty for all rows. It uses the index in the manifest, or else reads
     * the one beside the file.
     *
     * @param filter by top-level field id, in the storage types of the table's schema
     */
    public static Optional<BitSet> candidates(TableFiles table, BucketId bucket, DataFileMeta file, TupleDomain<Integer> filter)
    {
        Optional<String> indexFile = file.extraFiles().stream().filter(name -> name.endsWith(FileIndexWriter.FILE_SUFFIX)).findFirst();
        if (file.embeddedIndex().isPresent() || indexFile.isEmpty()) {
            return embeddedCandidates(table, bucket, file, filter).map(BitSetUtil::bitsetOf);
        }
        Location location = table.dataPaths().extraFile(bucket, file, indexFile.orElseThrow());
        try {
            return evaluate(table, file, filter, offset -> new BufferedInputStream(StoredFile.ofTable(table.location(), location).openAt(offset))).map(BitSetUtil::bitsetOf);
        }
        catch (IOException | RuntimeException e) {
            throw TableErrors.dataFailure(table.name(), "file index", location, e);
        }
    }

    public static boolean mayMatch(TableFiles table, BucketId bucket, DataFileMeta file, TupleDomain<Integer> filter)
    {
        return candidates(table, bucket, file, filter).filter(BitSet::isEmpty).isEmpty();
    }

    /**
     * Uses only an index in the manifest, and so opens no index file.
     */
    public static boolean mayMatchEmbedded(TableFiles table, BucketId bucket, DataFileMeta file, TupleDomain<Integer> filter)
    {
        return embeddedCandidates(table, bucket, file, filter).filter(RoaringBitmap::isEmpty).isEmpty();
    }

    private static Optional<RoaringBitmap> embeddedCandidates(TableFiles table, BucketId bucket, DataFileMeta file, TupleDomain<Integer> filter)
    {
        if (file.embeddedIndex().isEmpty()) {
            return allOrNone(!filter.isNone());
        }
        Slice index = file.embeddedIndex().orElseThrow().slice();
        try {
            return evaluate(table, file, filter, offset -> index.slice(offset, index.length() - offset).getInput());
        }
        catch (IOException | RuntimeException e) {
            throw TableErrors.metadataFailure(table.name(), "the embedded index of", table.dataPaths().dataFile(bucket, file), e);
        }
    }

    private static Optional<RoaringBitmap> evaluate(TableFiles table, DataFileMeta file, TupleDomain<Integer> filter, IndexSource source)
            throws IOException
    {
        if (filter.isNone() || filter.isAll() || !table.options().get(FileOptions.READ_FILE_INDEXES)) {
            return allOrNone(!filter.isNone());
        }
        Map<String, Condition> conditions = conditionsByFileColumn(table, file, filter);
        if (conditions.isEmpty()) {
            return Optional.empty();
        }
        List<IndexContainer.Entry> entries;
        try (InputStream input = source.openAt(0)) {
            entries = IndexContainer.readHeader(input);
        }
        RoaringBitmap rows = RoaringBitmap.bitmapOfRange(0, Math.min(file.rowCount(), Integer.MAX_VALUE));
        for (IndexContainer.Entry entry : entries) {
            Condition condition = conditions.get(entry.column());
            if (condition != null && entry.start() >= 0 && !rows.isEmpty() && isUseful(entry.indexType(), condition)) {
                try (InputStream input = source.openAt(entry.start())) {
                    search(entry.indexType(), entry.read(input), condition, file.rowCount()).ifPresent(rows::and);
                }
            }
        }
        return Optional.of(rows).filter(_ -> rows.getLongCardinality() < Math.min(file.rowCount(), Integer.MAX_VALUE));
    }

    private static boolean isUseful(String indexType, Condition condition)
    {
        ScalarType type = condition.fileType();
        return switch (indexType) {
            case BitmapIndexBuilder.TYPE -> BitmapIndexBuilder.supports(type);
            case BloomFilterIndex.TYPE -> BloomFilterIndex.supports(type) && BloomFilterIndex.canRuleOut(condition.domain());
            case RangeBitmapBuilder.TYPE -> RangeBitmapBuilder.supports(type);
            case BsiReader.TYPE -> BsiReader.supports(type);
            default -> false;
        };
    }

    private static Optional<RoaringBitmap> search(String indexType, byte[] index, Condition condition, long rowCount)
            throws IOException
    {
        ScalarType type = condition.fileType();
        Domain domain = condition.domain();
        return switch (indexType) {
            case BitmapIndexBuilder.TYPE -> allOrNone(BitmapIndexReader.mayMatch(type, domain, new DataInputStream(new ByteArrayInputStream(index))));
            case BloomFilterIndex.TYPE -> allOrNone(new BloomFilterIndex(type, index).mayMatch(domain));
            case RangeBitmapBuilder.TYPE -> {
                RangeBitmapReader reader = new RangeBitmapReader(type, ByteBuffer.wrap(index), rowCount);
                yield Optional.of(rowsIn(domain, reader::rowsIn, reader.rowsWithValue(), rowCount));
            }
            case BsiReader.TYPE -> {
                BsiReader reader = new BsiReader(type, ByteBuffer.wrap(index), rowCount);
                yield Optional.of(rowsIn(domain, reader::rowsIn, reader.rowsWithValue(), rowCount));
            }
            default -> Optional.empty();
        };
    }

    private static RoaringBitmap rowsIn(Domain domain, Function<Range, RoaringBitmap> search, RoaringBitmap rowsWithValue, long rowCount)
    {
        RoaringBitmap rows = domain.isNullAllowed() ? RoaringBitmap.flip(rowsWithValue, 0, rowCount) : new RoaringBitmap();
        domain.simplify(MAX_RANGES).getValues().getRanges().getOrderedRanges().forEach(range -> rows.or(search.apply(range)));
        return rows;
    }

    private static Optional<RoaringBitmap> allOrNone(boolean mayMatch)
    {
        return mayMatch ? Optional.empty() : Optional.of(new RoaringBitmap());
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
