package dev.trinopaimon.reader.scan;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.SystemFields;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;

import java.time.DateTimeException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;

/**
 * Reads the statistics of data files in terms of today's columns.
 */
public final class FileStatistics
{
    private static final List<ScalarKind> INTEGERS = ImmutableList.of(ScalarKind.TINYINT, ScalarKind.SMALLINT, ScalarKind.INT, ScalarKind.BIGINT);

    private final TableFiles table;
    private final List<Integer> keyIds;
    private final Set<Integer> partitionIds;
    // Finding a column takes time in a wide table, and all files of a schema ask the same
    private final Map<Column, Optional<StoredColumn>> storedColumns = new ConcurrentHashMap<>();

    private record Column(long schemaId, int fieldId) {}

    private record StoredColumn(DataField field, int position, DataType currentType) {}

    public FileStatistics(TableFiles table)
    {
        this.table = table;
        this.keyIds = table.schema().keyFields().stream().map(DataField::id).collect(toImmutableList());
        this.partitionIds = table.schema().partitionFields().stream().map(DataField::id).collect(toImmutableSet());
    }

    public boolean mayMatch(DataFileMeta file, TupleDomain<Integer> filter)
    {
        return filter.getDomains()
                .map(domains -> domains.entrySet().stream().allMatch(entry -> partitionIds.contains(entry.getKey()) || bounds(file, entry.getKey()).mayMatch(entry.getValue())))
                .orElse(false);
    }

    /**
     * Covers the file's stored records, deleted and superseded ones too.
     */
    public ColumnBounds bounds(DataFileMeta file, int fieldId)
    {
        try {
            return decodeBounds(file, fieldId);
        }
        catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new TrinoException(PAIMON_BAD_METADATA, "Cannot read table %s: the manifest entry of %s has damaged statistics: %s".formatted(table.name(), file.fileName(), e.getMessage()), e);
        }
    }

    private ColumnBounds decodeBounds(DataFileMeta file, int fieldId)
    {
        if (SystemFields.tracksRows(fieldId)) {
            return fieldId == SystemFields.ROW_ID.id() ? rowIds(file) : ColumnBounds.unknown(file.rowCount());
        }
        Optional<StoredColumn> stored = storedColumns.computeIfAbsent(new Column(file.schemaId(), fieldId), this::find).filter(column -> table.holds(file, column.field()));
        if (stored.isEmpty()) {
            return new ColumnBounds(Optional.empty(), Optional.empty(), OptionalLong.of(file.rowCount()), file.rowCount());
        }
        DataField field = stored.orElseThrow().field();
        if (!(field.type() instanceof ScalarType type) || !keepsValues(type, stored.orElseThrow().currentType())) {
            return ColumnBounds.unknown(file.rowCount());
        }

        int keyPosition = keyIds.indexOf(fieldId);
        if (keyPosition == 0) {
            // Exact, and present whatever the statistics mode
            ScalarType keyType = (ScalarType) stored.orElseThrow().currentType();
            return ColumnBounds.of(file.keyStats(), 0, type, file.rowCount()).withValues(RowCodec.value(file.minKey(), 0, keyType), RowCodec.value(file.maxKey(), 0, keyType));
        }
        ColumnBounds bounds = keyPosition > 0
                ? ColumnBounds.of(file.keyStats(), keyPosition, type, file.rowCount())
                : ColumnBounds.of(file.valueStats(), table.statisticsNames(file).map(names -> names.indexOf(field.name())).orElse(stored.orElseThrow().position()), type, file.rowCount());
        return file.fileName().endsWith(".orc") ? loosenForOrc(bounds, type) : bounds;
    }

    /**
     * A file that stores ids has no first one.
     */
    private static ColumnBounds rowIds(DataFileMeta file)
    {
        Optional<Long> first = file.firstRowId().stream().boxed().findFirst();
        return ColumnBounds.unknown(file.rowCount()).withValues(first.map(Object.class::cast), first.map(id -> id + file.rowCount() - 1));
    }

    private Optional<StoredColumn> find(Column column)
    {
        TableSchema schema = table.schema(column.schemaId());
        return schema.findField(column.fieldId())
                .map(field -> new StoredColumn(field, schema.fields().indexOf(field), table.schema().findField(field.id()).orElseThrow().type()));
    }

    /**
     * Timestamp bounds taken from an ORC footer can lack their fraction, and be shifted by the writer's zone.
     */
    private static ColumnBounds loosenForOrc(ColumnBounds bounds, ScalarType type)
    {
        if (type.kind() != ScalarKind.TIMESTAMP && type.kind() != ScalarKind.TIMESTAMP_LTZ) {
            return bounds;
        }
        Type storageType = StorageTypes.of(type);
        Duration slack = type.kind() == ScalarKind.TIMESTAMP ? Duration.ofSeconds(2) : Duration.ofDays(1);
        BiFunction<Object, Duration, Object> shift = (value, by) -> EpochTime.fromInstant(EpochTime.fromNative(storageType, value).toInstant().plus(by)).toNative(storageType);
        return bounds.withValues(bounds.min().map(min -> shift.apply(min, slack.negated())), bounds.max().map(max -> shift.apply(max, slack)));
    }

    /**
     * Whether values read as the new type are the same native values as those stored.
     */
    private static boolean keepsValues(ScalarType stored, DataType current)
    {
        if (!(current instanceof ScalarType now)) {
            return false;
        }
        if (INTEGERS.contains(stored.kind())) {
            return INTEGERS.indexOf(now.kind()) >= INTEGERS.indexOf(stored.kind());
        }
        if (stored.kind() == ScalarKind.VARCHAR && now.kind() == ScalarKind.VARCHAR && now.precision() == ScalarType.UNBOUNDED) {
            return true;
        }
        return stored.withNullable(true).equals(now.withNullable(true));
    }
}
