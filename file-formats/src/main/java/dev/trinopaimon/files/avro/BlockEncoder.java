package dev.trinopaimon.files.avro;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.VariantDataType;
import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.block.ColumnarArray;
import io.trino.spi.block.ColumnarMap;
import io.trino.spi.block.RowBlock;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Timestamps;
import io.trino.spi.type.Type;
import org.apache.avro.io.Encoder;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

import static io.trino.spi.type.TypeUtils.readNativeValue;

/**
 * Encodes single positions of the block that it was made for, by the schema of {@link AvroSchemas}.
 */
interface BlockEncoder
{
    void encode(int position, Encoder output)
            throws IOException;

    static BlockEncoder ofRecords(List<DataType> types, List<Block> fields)
    {
        BlockEncoder[] encoders = new BlockEncoder[types.size()];
        Arrays.setAll(encoders, field -> of(types.get(field), fields.get(field)));
        return (position, output) -> {
            for (BlockEncoder encoder : encoders) {
                encoder.encode(position, output);
            }
        };
    }

    private static BlockEncoder of(DataType type, Block block)
    {
        BlockEncoder values = switch (type) {
            case ScalarType scalar -> ofScalars(scalar, block);
            case RowDataType row -> ofRecords(Lists.transform(row.fields(), DataField::type), RowBlock.getRowFieldsFromBlock(block));
            case ArrayDataType array -> {
                ColumnarArray arrays = ColumnarArray.toColumnarArray(block);
                yield ofItems(arrays::getOffset, arrays::getLength, of(array.element(), arrays.getElementsBlock()));
            }
            case MapDataType map -> ofMaps(map, block);
            case MultisetDataType multiset -> ofMaps(multiset.asMap(), block);
            case VariantDataType _, BlobDataType _, OpaqueType _ -> throw new IllegalArgumentException("Unsupported type: " + type);
        };
        if (!type.nullable()) {
            return values;
        }
        return (position, output) -> {
            boolean present = !block.isNull(position);
            output.writeIndex(present ? 1 : 0);
            if (present) {
                values.encode(position, output);
            }
        };
    }

    private static BlockEncoder ofMaps(MapDataType map, Block block)
    {
        ColumnarMap maps = ColumnarMap.toColumnarMap(block);
        DataType key = AvroSchemas.hasStringKeys(map) ? map.key().withNullable(false) : map.key();
        return ofItems(maps::getOffset, maps::getEntryCount, ofRecords(ImmutableList.of(key, map.value()), ImmutableList.of(maps.getKeysBlock(), maps.getValuesBlock())));
    }

    /**
     * The binary encoding is the same for arrays and maps.
     */
    private static BlockEncoder ofItems(IntUnaryOperator offsets, IntUnaryOperator lengths, BlockEncoder items)
    {
        return (position, output) -> {
            int offset = offsets.applyAsInt(position);
            int length = lengths.applyAsInt(position);
            output.writeArrayStart();
            output.setItemCount(length);
            for (int item = offset; item < offset + length; item++) {
                output.startItem();
                items.encode(item, output);
            }
            output.writeArrayEnd();
        };
    }

    private static BlockEncoder ofScalars(ScalarType scalar, Block block)
    {
        Type type = StorageTypes.of(scalar);
        return switch (scalar.kind()) {
            case BOOLEAN -> (position, output) -> output.writeBoolean(type.getBoolean(block, position));
            case TINYINT, SMALLINT, INT, DATE -> (position, output) -> output.writeInt((int) type.getLong(block, position));
            case BIGINT -> (position, output) -> output.writeLong(type.getLong(block, position));
            case FLOAT -> (position, output) -> output.writeFloat(RealType.REAL.getFloat(block, position));
            case DOUBLE -> (position, output) -> output.writeDouble(type.getDouble(block, position));
            case DECIMAL -> (position, output) -> output.writeBytes(Decimals.readBigDecimal((DecimalType) type, block, position).unscaledValue().toByteArray());
            case CHAR, VARCHAR, BINARY, VARBINARY -> (position, output) -> {
                Slice bytes = type.getSlice(block, position);
                output.writeBytes(bytes.byteArray(), bytes.byteArrayOffset(), bytes.length());
            };
            case TIME -> (position, output) -> output.writeInt((int) (type.getLong(block, position) / Timestamps.PICOSECONDS_PER_MILLISECOND));
            case TIMESTAMP, TIMESTAMP_LTZ -> (position, output) -> {
                EpochTime time = EpochTime.fromNative(type, readNativeValue(type, block, position));
                output.writeLong(scalar.precision() <= 3 ? time.millis() : time.micros());
            };
        };
    }
}
