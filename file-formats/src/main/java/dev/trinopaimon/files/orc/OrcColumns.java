package dev.trinopaimon.files.orc;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.blocks.BlockCast;
import dev.trinopaimon.files.blocks.NestedCasts;
import dev.trinopaimon.files.io.Domains;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.format.type.VariantDataType;
import io.airlift.slice.Slice;
import io.trino.orc.OrcColumn;
import io.trino.orc.OrcDataSourceId;
import io.trino.orc.metadata.ColumnMetadata;
import io.trino.orc.metadata.OrcColumnId;
import io.trino.orc.metadata.OrcType;
import io.trino.orc.metadata.OrcType.OrcTypeKind;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.Chars;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MILLISECOND;

/**
 * Describes the columns of an ORC file to Trino's reader in the shape that it decodes exactly, and converts what it returns.
 */
final class OrcColumns
{
    // No stream belongs to it
    private static final OrcColumnId MAP_ENTRY_ID = new OrcColumnId(Integer.MAX_VALUE);

    /**
     * @param type what Trino's reader decodes
     * @param cast from that to the storage type
     * @param statisticsDomain restates a filter for the column's statistics
     */
    record Decoded(OrcColumn column, Type type, BlockCast cast, UnaryOperator<Domain> statisticsDomain)
    {
        Decoded(OrcColumn column, Type type, BlockCast cast)
        {
            this(column, type, cast, _ -> Domain.all(type));
        }
    }

    private final OrcDataSourceId source;
    private final ColumnMetadata<OrcType> types;
    private final Supplier<TimeZone> writerZone;
    private final TimeZone readerZone;
    private final boolean legacyZonedTimestamps;

    OrcColumns(OrcDataSourceId source, ColumnMetadata<OrcType> types, Supplier<TimeZone> writerZone, ZoneId readerZone, boolean legacyZonedTimestamps)
    {
        this.source = source;
        this.types = types;
        this.writerZone = writerZone;
        this.readerZone = TimeZone.getTimeZone(readerZone);
        this.legacyZonedTimestamps = legacyZonedTimestamps;
    }

    Optional<Decoded> find(DataField column)
    {
        return child(types.get(OrcColumnId.ROOT_COLUMN), column).map(id -> decode(id, column.name(), column.type()));
    }

    private static Optional<OrcColumnId> child(OrcType struct, DataField field)
    {
        int index = struct.getFieldNames().indexOf(SystemFields.storedName(field, struct.getFieldNames()::contains));
        return index < 0 ? Optional.empty() : Optional.of(struct.getFieldTypeIndex(index));
    }

    private Decoded decode(OrcColumnId id, String name, DataType type)
    {
        return switch (type) {
            case ScalarType scalar -> decodeScalar(id, name, scalar);
            case ArrayDataType array -> {
                Decoded element = decode(expect(id, OrcTypeKind.LIST, type).getFieldTypeIndex(0), "element", array.element());
                yield new Decoded(column(id, name, OrcTypeKind.LIST, ImmutableList.of(element.column())), new ArrayType(element.type()), NestedCasts.array(element.cast()));
            }
            case MapDataType map -> decodeMap(id, name, map);
            case MultisetDataType multiset -> decodeMap(id, name, multiset.asMap());
            case RowDataType row -> decodeRow(id, name, row);
            case VariantDataType _, BlobDataType _, OpaqueType _ -> throw new TrinoException(NOT_SUPPORTED, "type %s is not supported".formatted(type));
        };
    }

    /**
     * Trino's map reader silently drops entries with null keys. A list of key-value rows has the same streams.
     */
    private Decoded decodeMap(OrcColumnId id, String name, MapDataType map)
    {
        OrcType stored = expect(id, OrcTypeKind.MAP, map);
        Decoded key = decode(stored.getFieldTypeIndex(0), "key", map.key());
        Decoded value = decode(stored.getFieldTypeIndex(1), "value", map.value());
        OrcColumn entry = column(MAP_ENTRY_ID, "entry", OrcTypeKind.STRUCT, ImmutableList.of(key.column(), value.column()));
        return new Decoded(
                column(id, name, OrcTypeKind.LIST, ImmutableList.of(entry)),
                new ArrayType(RowType.rowType(RowType.field("key", key.type()), RowType.field("value", value.type()))),
                NestedCasts.entriesToMap((MapType) StorageTypes.of(map), key.cast(), value.cast()));
    }

    private Decoded decodeRow(OrcColumnId id, String name, RowDataType row)
    {
        OrcType stored = expect(id, OrcTypeKind.STRUCT, row);
        List<OrcColumn> columns = new ArrayList<>();
        List<RowType.Field> fields = new ArrayList<>();
        List<Function<RowBlock, Block>> casts = new ArrayList<>();
        for (DataField field : row.fields()) {
            // Trino matches fields by lower-cased name
            String alias = "field" + fields.size();
            Optional<Decoded> decoded = child(stored, field).map(child -> decode(child, alias, field.type()));
            decoded.map(Decoded::column).ifPresent(columns::add);
            casts.add(NestedCasts.field(fields.size(), decoded.map(Decoded::cast).orElse(BlockCast.IDENTITY)));
            fields.add(RowType.field(alias, decoded.map(Decoded::type).orElseGet(field::storageType)));
        }
        return new Decoded(column(id, name, OrcTypeKind.STRUCT, columns), RowType.from(fields), NestedCasts.row(casts));
    }

    private Decoded decodeScalar(OrcColumnId id, String name, ScalarType type)
    {
        Type storageType = StorageTypes.of(type);
        OrcTypeKind kind = types.get(id).getOrcTypeKind();
        OrcColumn column = new OrcColumn(name, id, name, types.get(id), source, ImmutableList.of(), ImmutableMap.of());
        if (kind == OrcTypeKind.CHAR) {
            // ORC pads these values and their statistics, and its readers trim the values
            return new Decoded(column, storageType, BlockCast.ofNativeValues(storageType, storageType, value -> Chars.trimTrailingSpaces((Slice) value)));
        }
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DECIMAL, CHAR, VARCHAR, BINARY, VARBINARY, DATE -> new Decoded(column, storageType, BlockCast.IDENTITY, domain -> domain);
            case FLOAT, DOUBLE -> new Decoded(column, storageType, BlockCast.IDENTITY, Domains::withBothZeros);
            case TIME -> new Decoded(column, IntegerType.INTEGER, BlockCast.ofLongs(IntegerType.INTEGER, storageType, millis -> millis * PICOSECONDS_PER_MILLISECOND), Domains::timeAsMillis);
            case TIMESTAMP, TIMESTAMP_LTZ -> {
                boolean wallClock = kind == OrcTypeKind.TIMESTAMP;
                expect(id, wallClock ? kind : OrcTypeKind.TIMESTAMP_INSTANT, type);
                boolean shifted = legacyZonedTimestamps || type.kind() == ScalarKind.TIMESTAMP;
                OrcTimestampDecoding timestamps = new OrcTimestampDecoding(storageType, wallClock, writerZone, shifted ? Optional.of(readerZone) : Optional.empty());
                yield new Decoded(column(id, name, OrcTypeKind.TIMESTAMP_INSTANT, ImmutableList.of()), OrcTimestampDecoding.DECODED_TYPE, BlockCast.ofValues(timestamps::convert), timestamps::statisticsDomain);
            }
        };
    }

    private OrcType expect(OrcColumnId id, OrcTypeKind kind, DataType type)
    {
        OrcType stored = types.get(id);
        checkArgument(stored.getOrcTypeKind() == kind, "it holds an ORC %s where its schema says %s", stored.getOrcTypeKind(), type);
        return stored;
    }

    private OrcColumn column(OrcColumnId id, String name, OrcTypeKind kind, List<OrcColumn> children)
    {
        OrcType type = new OrcType(kind, Lists.transform(children, OrcColumn::getColumnId), Lists.transform(children, OrcColumn::getColumnName), Optional.empty(), Optional.empty(), Optional.empty(), ImmutableMap.of());
        return new OrcColumn(name, id, name, type, source, children, ImmutableMap.of());
    }
}
