package dev.trinopaimon.reader.file;

import dev.trinopaimon.files.blocks.BlockCast;
import dev.trinopaimon.files.io.StoredRead;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.RefusedOptions;
import dev.trinopaimon.format.semantics.TableKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.cast.Casts;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.format.options.RefusedOptions.SNAPSHOT_ORDERING;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/**
 * Maps the fields of today's schema to the columns of one file: by id to the file's schema, which gives the name.
 */
final class ColumnMapping
{
    sealed interface Source {}

    record Stored(String name, int column, BlockCast cast)
            implements Source {}

    record Constant(Block value)
            implements Source {}

    record Position()
            implements Source {}

    /**
     * A row id or version. Where the file holds none, it is {@code base}, plus the row's position if {@code counts}.
     */
    record Tracked(Stored stored, OptionalLong base, boolean counts)
            implements Source {}

    private static final int FEW_ROWS = 2048;
    private final TableFiles files;
    private final TableSemantics table;
    private final BucketId bucket;
    private final DataFileMeta file;
    private final FileRead read;
    private final TableSchema fileSchema;
    private final List<DataField> columns = new ArrayList<>();
    private final Map<Integer, Integer> columnsById = new HashMap<>();
    private final List<Source> sources;
    private final Map<Integer, Domain> filter = new HashMap<>();
    private boolean matchesNothing;

    ColumnMapping(TableFiles table, BucketId bucket, DataFileMeta file, FileRead read)
    {
        this.files = table;
        this.table = table.semantics();
        this.bucket = bucket;
        this.file = file;
        this.read = read;
        this.fileSchema = table.schema(file.schemaId());
        this.sources = read.fields().stream().map(this::sourceOf).collect(toImmutableList());
        this.matchesNothing = read.filter().isNone();
        read.filter().getDomains().ifPresent(domains -> domains.forEach(this::addFilter));
    }

    /**
     * One per output channel.
     */
    List<Source> sources()
    {
        return sources;
    }

    boolean matchesNothing()
    {
        return matchesNothing;
    }

    StoredRead storedRead(boolean hasDeletions)
    {
        boolean needsPositions = hasDeletions || read.rows().isPresent() || sources.stream().anyMatch(source -> source instanceof Position || source instanceof Tracked);
        boolean fewRows = read.rows().filter(rows -> rows.length() - rows.nextSetBit(0) <= FEW_ROWS).isPresent();
        OptionalLong rowCount = table.kind() == TableKind.SNAPSHOTS ? OptionalLong.of(file.rowCount()) : OptionalLong.empty();
        return new StoredRead(columns, filter, read.start(), read.length(), rowCount, needsPositions, fewRows);
    }

    private Source sourceOf(DataField field)
    {
        if (field.id() == SystemFields.ROW_POSITION.id()) {
            return new Position();
        }
        if (isTracked(field.id())) {
            boolean isId = field.id() == SystemFields.ROW_ID.id();
            return new Tracked(new Stored(field.name(), columnOf(field), BlockCast.IDENTITY), isId ? file.firstRowId() : OptionalLong.of(file.maxSequenceNumber()), isId);
        }
        StorageTypes.findUnsupported(field.type()).ifPresent(type -> {
            throw TableErrors.unsupported(table.name(), "read", "column '%s' has the unsupported type %s".formatted(field.name(), type));
        });
        Optional<Block> constant = constantValue(field);
        if (constant.isPresent()) {
            return new Constant(constant.orElseThrow());
        }
        int column = columnOf(storedField(field.id()).orElseThrow());
        DataType storedType = columns.get(column).type();
        return new Stored(field.name(), column, Casts.find(storedType, asStored(field.type()), table.zone())
                .orElseThrow(() -> TableErrors.unsupported(table.name(), "read", "data file %s holds column '%s' as %s, which cannot be read as %s".formatted(file.fileName(), field.name(), storedType, field.type()))));
    }

    private Optional<Block> constantValue(DataField field)
    {
        List<DataField> partitionFields = table.partitionCodec().fields();
        for (int index = 0; index < partitionFields.size(); index++) {
            if (partitionFields.get(index).id() == field.id()) {
                return Optional.of(writeNativeValue(field.storageType(), table.partitionCodec().value(bucket.partition(), index).orElse(null)));
            }
        }
        if (field.id() == SystemFields.SEQUENCE_NUMBER.id() && isOrderedBySnapshot()) {
            return Optional.of(writeNativeValue(field.storageType(), file.minSequenceNumber()));
        }
        if (storedField(field.id()).isEmpty()) {
            return Optional.of(field.storageType().createNullBlock());
        }
        return Optional.empty();
    }

    /**
     * The commit then gave the file its snapshot's id as sequence number. Compaction writes that into the records.
     */
    private boolean isOrderedBySnapshot()
    {
        return table.options().get(RefusedOptions.SNAPSHOT_ORDERING) && file.fileSource()
                .map(source -> source == FileSource.APPEND)
                .orElseThrow(() -> TableErrors.unsupported(table.name(), "read", "option '%s' is set, but data file %s is from before Paimon 0.9".formatted(SNAPSHOT_ORDERING, file.fileName())));
    }

    private Optional<DataField> storedField(int id)
    {
        return Stream.of(SystemFields.SEQUENCE_NUMBER, SystemFields.VALUE_KIND).filter(field -> field.id() == id).findFirst()
                .or(() -> fileSchema.findField(id).filter(field -> files.holds(file, field)).flatMap(this::survivingPart))
                .map(field -> field.withType(asStored(field.type())));
    }

    private static DataType asStored(DataType type)
    {
        return type instanceof BlobDataType blob ? blob.asBytes() : type;
    }

    private boolean isTracked(int id)
    {
        return SystemFields.tracksRows(id) && table.tracksRows();
    }

    private Optional<DataField> survivingPart(DataField stored)
    {
        if (fileSchema.id() == table.schema().id() || stored.type() instanceof ScalarType) {
            return Optional.of(stored);
        }
        return TypePruning.surviving(stored.type(), table.schema().findField(stored.id()).orElse(stored).type()).map(stored::withType);
    }

    private int columnOf(DataField stored)
    {
        return columnsById.computeIfAbsent(stored.id(), id -> {
            String layoutOption = RefusedOptions.MAP_LAYOUT.forColumn(stored.name()).key();
            if ("shared-shredding".equalsIgnoreCase(fileSchema.options().get(layoutOption))) {
                throw TableErrors.unsupported(table.name(), "read", "option '%s' = 'shared-shredding' is not supported; other columns can be read".formatted(layoutOption));
            }
            List<DataType> wanted = read.fields().stream().filter(field -> field.id() == id).map(DataField::type).collect(toImmutableList());
            DataField column = stored.withType(TypePruning.prune(stored.type(), wanted));
            // Files are sorted by the key copies, and some releases left the column itself null in a record
            columns.add(fileSchema.primaryKeys().contains(stored.name()) ? SystemFields.keyCopyOf(column) : column);
            return columns.size() - 1;
        });
    }

    private void addFilter(int id, Domain domain)
    {
        Optional<DataField> present = table.schema().findField(id).or(() -> storedField(id));
        if (present.isEmpty() || isTracked(id) || !(present.orElseThrow().type() instanceof ScalarType presentType)) {
            return;
        }
        Optional<Block> constant = constantValue(present.orElseThrow());
        if (constant.isPresent()) {
            matchesNothing |= constant.orElseThrow().isNull(0) && !domain.isNullAllowed();
            return;
        }
        DataField stored = storedField(id).orElseThrow();
        if (stored.type() instanceof ScalarType storedType) {
            Domain storedDomain = Casts.storedDomain(storedType, presentType, domain);
            if (storedDomain.isNone()) {
                matchesNothing = true;
            }
            else if (!storedDomain.isAll()) {
                filter.put(columnOf(stored), storedDomain);
            }
        }
    }
}
