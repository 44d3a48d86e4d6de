package dev.trinopaimon.reader.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.row.BucketHasher;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import io.trino.spi.Page;
import io.trino.spi.PageBuilder;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/**
 * Skips the buckets that cannot hold any of the bucket keys that a filter lists.
 */
public final class BucketFilter
{
    private static final int MAX_KEYS = 1000;

    private final TableFiles table;
    private final List<DataField> fields;
    private final Optional<Page> keys;
    private final Map<Integer, Set<Integer>> bucketsByCount = new ConcurrentHashMap<>();
    private final Map<Long, Boolean> hashesAlikeBySchema = new ConcurrentHashMap<>();

    BucketFilter(TableFiles table, TupleDomain<Integer> filter)
    {
        boolean hashed = table.semantics().layout().hashesBucketKey();
        this.table = table;
        this.fields = hashed ? table.semantics().bucketKeyFields() : ImmutableList.of();
        this.keys = fields.isEmpty() ? Optional.empty() : filter.getDomains().flatMap(domains -> listKeys(fields, domains));
    }

    boolean mayMatch(ManifestEntry entry)
    {
        // Each entry has its own count, because partitions are rescaled one by one
        return keys.isEmpty()
                || entry.totalBuckets() <= 0
                || !hashesAlikeBySchema.computeIfAbsent(entry.file().schemaId(), schemaId -> hashesAlike(table, schemaId))
                || bucketsByCount.computeIfAbsent(entry.totalBuckets(), this::buckets).contains(entry.bucket().bucket());
    }

    /**
     * Whether the files of an older schema were placed by the same columns and types as new ones are.
     */
    public static boolean hashesAlike(TableFiles table, long schemaId)
    {
        List<DataField> fields = table.semantics().bucketKeyFields();
        List<DataField> stored = table.semantics().under(table.schema(schemaId)).bucketKeyFields();
        return Lists.transform(stored, DataField::id).equals(Lists.transform(fields, DataField::id))
                && Lists.transform(stored, field -> field.type().withNullable(true)).equals(Lists.transform(fields, field -> field.type().withNullable(true)));
    }

    private Set<Integer> buckets(int bucketCount)
    {
        BucketHasher hasher = table.semantics().newBucketHasher();
        Page page = keys.orElseThrow();
        return IntStream.range(0, page.getPositionCount()).mapToObj(position -> hasher.bucket(page, position, bucketCount)).collect(toImmutableSet());
    }

    private static Optional<Page> listKeys(List<DataField> fields, Map<Integer, Domain> domains)
    {
        List<List<Object>> choices = new ArrayList<>();
        long combinations = 1;
        for (DataField field : fields) {
            Optional<List<Object>> values = Optional.ofNullable(domains.get(field.id())).flatMap(BucketFilter::listValues);
            combinations *= values.map(List::size).orElse(0);
            if (combinations == 0 || combinations > MAX_KEYS) {
                return Optional.empty();
            }
            choices.add(values.orElseThrow());
        }
        PageBuilder page = new PageBuilder(StorageTypes.of(fields));
        for (List<Object> key : Lists.cartesianProduct(choices)) {
            page.declarePosition();
            for (int channel = 0; channel < key.size(); channel++) {
                writeNativeValue(fields.get(channel).storageType(), page.getBlockBuilder(channel), key.get(channel));
            }
        }
        return Optional.of(page.build());
    }

    private static Optional<List<Object>> listValues(Domain domain)
    {
        if (domain.isNullAllowed()) {
            return Optional.empty();
        }
        // The two floating-point zeros are equal in SQL, but hash differently
        return domain.getValues().tryExpandRanges(MAX_KEYS)
                .<List<Object>>map(ImmutableList::copyOf)
                .filter(values -> values.stream().noneMatch(value -> isFloatingPointZero(domain.getType(), value)));
    }

    private static boolean isFloatingPointZero(Type type, Object value)
    {
        return type instanceof RealType ? Float.intBitsToFloat(((Long) value).intValue()) == 0 : value instanceof Double number && number == 0;
    }
}
