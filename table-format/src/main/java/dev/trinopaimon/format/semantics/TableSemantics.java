package dev.trinopaimon.format.semantics;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.codec.SchemaJson;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.options.ColumnFileOptions;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.options.RefusedOptions;
import dev.trinopaimon.format.options.ScanOptions;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.row.BucketHasher;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.SystemFields;
import io.trino.spi.TrinoException;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static java.util.Objects.requireNonNull;

/**
 * What a table means under one schema: its layout, merge engine, changelog and visibility, and which operations it allows. It is
 * worked out here from the keys and options, and needs no file. Thread-safe.
 * <p>
 * Each answer is computed on first use, so that a table with a bad option can still be listed, repaired and dropped.
 */
public final class TableSemantics
{
    private final TableName name;
    private final TableKind kind;
    private final TableSchema schema;
    private final TableOptions options;
    private final ZoneId zone;
    private final Supplier<Layout> layout = Suppliers.memoize(this::chooseLayout);
    private final Supplier<Visibility> visibility = Suppliers.memoize(this::chooseVisibility);
    private final Supplier<HashCode> fingerprint = Suppliers.memoize(this::computeFingerprint);
    private final Supplier<RowCodec> partitionCodec;
    private final Supplier<RowCodec> keyCodec;

    /**
     * @param options those in force, which a catalog may have added to those of the schema
     * @param zone stands in for the JVM zone
     *         wherever Paimon's files depend on that of their writer
     */
    public TableSemantics(TableName name, TableSchema schema, Map<String, String> options, ZoneId zone)
    {
        this.name = requireNonNull(name, "name is null");
        this.kind = TableKind.of(options).orElse(TableKind.SNAPSHOTS);
        this.schema = kind == TableKind.FILE_LIST ? schema.withOnly(TableKind.FILE_LIST_COLUMNS) : schema;
        this.options = new TableOptions(name.toString(), options);
        this.zone = requireNonNull(zone, "zone is null");
        this.partitionCodec = Suppliers.memoize(() -> new RowCodec(schema().partitionFields()));
        this.keyCodec = Suppliers.memoize(() -> new RowCodec(schema().keyFields()));
    }

    public TableName name()
    {
        return name;
    }

    public TableSchema schema()
    {
        return schema;
    }

    public TableOptions options()
    {
        return options;
    }

    public ZoneId zone()
    {
        return zone;
    }

    /**
     * Equal for two instances only if they give the same files the same rows.
     */
    public HashCode fingerprint()
    {
        return fingerprint.get();
    }

    /**
     * The same table under another of its schemas, with that schema's own options.
     */
    public TableSemantics under(TableSchema other)
    {
        return new TableSemantics(name, other, other.options(), zone);
    }

    public Layout layout()
    {
        return layout.get();
    }

    public Structure structure()
    {
        if (schema.hasPrimaryKey()) {
            return Structure.LSM_TREE;
        }
        return options.get(ColumnFileOptions.DATA_EVOLUTION) ? Structure.COLUMN_FILES : Structure.APPENDED_FILES;
    }

    /**
     * A type that cannot be read is refused before its kind matters.
     */
    public TableKind kind()
    {
        return kind;
    }

    /**
     * Whether records have a key, a sequence number and a row kind.
     */
    public boolean isKeyed()
    {
        return schema.hasPrimaryKey();
    }

    /**
     * Whether each row has an id, and remembers the snapshot that last changed it.
     */
    public boolean tracksRows()
    {
        return !isKeyed() && options.get(ColumnFileOptions.ROW_TRACKING);
    }

    /**
     * What a copy of an append table's rows must store to leave them the same rows.
     */
    public List<DataField> copiedFields()
    {
        return tracksRows() ? ImmutableList.copyOf(Iterables.concat(schema.fields(), SystemFields.ROW_TRACKING)) : schema.fields();
    }

    public BlobHome homeOf(DataField blob)
    {
        if (Stream.of(RefusedOptions.BLOB_VIEW_COLUMNS, RefusedOptions.VIDEO_COLUMNS).anyMatch(option -> options.find(option).orElse(ImmutableList.of()).contains(blob.name()))) {
            return BlobHome.UNREADABLE;
        }
        if (options.get(ColumnFileOptions.BLOB_DESCRIPTOR_COLUMNS).contains(blob.name())) {
            return BlobHome.ELSEWHERE;
        }
        return isKeyed() ? BlobHome.MANAGED_PACKS : BlobHome.BLOB_FILES;
    }

    /**
     * Whether new values of a column go to blob or vector files.
     */
    public boolean hasDedicatedFiles(DataField column)
    {
        if (column.type() instanceof BlobDataType) {
            return homeOf(column) == BlobHome.BLOB_FILES;
        }
        return ArrayDataType.isVector(column.type()) && options.find(ColumnFileOptions.VECTOR_FILE_FORMAT).isPresent();
    }

    /**
     * Whether queries merge in the rows that wait in the postpone bucket.
     */
    public boolean showsWaitingRows()
    {
        return layout().postponesRows() && options.get(ScanOptions.POSTPONE_MERGE_ON_READ);
    }

    public MergeEngineType engine()
    {
        return options.get(CoreOptions.MERGE_ENGINE);
    }

    public ChangelogProducer changelog()
    {
        return options.get(CoreOptions.CHANGELOG_PRODUCER);
    }

    public Visibility visibility()
    {
        return visibility.get();
    }

    public boolean hidesLevelZero()
    {
        return visibility().hidesLevelZero();
    }

    public boolean hasDeletionVectors()
    {
        return options.get(CoreOptions.DELETION_VECTORS);
    }

    /**
     * Whether leaving level 0 means merging with the deeper levels, so that a record above level 0 includes all below it.
     */
    public boolean needsLookup()
    {
        return isKeyed() && (hasDeletionVectors() || options.get(CoreOptions.FORCE_LOOKUP) || changelog() == ChangelogProducer.LOOKUP || engine().keepsFirstRecord());
    }

    /**
     * Whether every row is one of the stored records, so that the statistics of files also bound the rows.
     */
    public boolean rowsAreRecords()
    {
        return !isKeyed() || !engine().combinesRecords();
    }

    /**
     * Fails if the connector would get this operation wrong on this table.
     */
    public void checkAllows(Operation operation)
    {
        findRefusal(operation).ifPresent(reason -> {
            throw TableErrors.unsupported(name, operation.verb(), reason);
        });
    }

    /**
     * Names what stands against the operation, with the way out.
     */
    public Optional<String> findRefusal(Operation operation)
    {
        return Refusals.find(schema, options, operation);
    }

    public List<DataField> bucketKeyFields()
    {
        List<DataField> fields = fieldsListedIn(CoreOptions.BUCKET_KEY);
        return fields.isEmpty() ? schema.keyFields() : fields;
    }

    public long targetFileSize()
    {
        return options.find(FileOptions.TARGET_FILE_SIZE).orElse(isKeyed() ? 128L << 20 : 256L << 20);
    }

    /**
     * The size under which a file is worth merging with others.
     */
    public long smallFileSize()
    {
        return (long) (targetFileSize() * options.get(CompactionOptions.SMALL_FILE_RATIO));
    }

    public List<DataField> fieldsListedIn(TableOption<List<String>> option)
    {
        return options.find(option, schema::fieldsNamed).orElse(ImmutableList.of());
    }

    public BucketHasher newBucketHasher()
    {
        try {
            return BucketHasher.create(options.get(CoreOptions.BUCKET_FUNCTION), bucketKeyFields());
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Invalid option '%s' of table %s: %s".formatted(CoreOptions.BUCKET_FUNCTION.key(), name, e.getMessage()), e);
        }
    }

    public RowCodec partitionCodec()
    {
        return partitionCodec.get();
    }

    /**
     * Decodes and orders the {@code minKey} and {@code maxKey} of files.
     */
    public RowCodec keyCodec()
    {
        return keyCodec.get();
    }

    public PartitionNames partitionNames()
    {
        return new PartitionNames(partitionCodec(), options, zone);
    }

    private Layout chooseLayout()
    {
        int bucket = options.get(CoreOptions.BUCKET);
        if (!isKeyed()) {
            return bucket > 0 ? Layout.BUCKETED_APPEND : Layout.UNAWARE_APPEND;
        }
        return switch (bucket) {
            case CoreOptions.POSTPONE_BUCKET -> Layout.POSTPONE_BUCKET;
            case CoreOptions.DYNAMIC_BUCKET -> schema.primaryKeys().containsAll(schema.partitionKeys()) ? Layout.DYNAMIC_BUCKET : Layout.CROSS_PARTITION;
            default -> Layout.FIXED_BUCKET;
        };
    }

    private Visibility chooseVisibility()
    {
        if (!isKeyed()) {
            return Visibility.ALL_LEVELS;
        }
        if (engine().keepsFirstRecord()) {
            return Visibility.ABOVE_LEVEL_ZERO;
        }
        if (hasDeletionVectors()) {
            return options.get(CoreOptions.DELETION_VECTORS_MERGE_ON_READ) ? Visibility.MERGED_LEVEL_ZERO : Visibility.ABOVE_LEVEL_ZERO;
        }
        return Visibility.ALL_LEVELS;
    }

    private HashCode computeFingerprint()
    {
        return Hashing.sha256().hashUnencodedChars(SchemaJson.write(schema.withOptions(options.values())) + zone);
    }
}
