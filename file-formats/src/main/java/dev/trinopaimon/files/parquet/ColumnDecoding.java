package dev.trinopaimon.files.parquet;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.trinopaimon.files.blocks.BlockCast;
import dev.trinopaimon.files.blocks.NestedCasts;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.VariantDataType;
import io.trino.parquet.ParquetTypeUtils;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import org.apache.parquet.io.ColumnIO;
import org.apache.parquet.io.GroupColumnIO;

import java.util.List;
import java.util.Optional;

/**
 * How Trino's reader is asked for a column, and how the result becomes the column's storage type. The two differ where the column
 * holds variants, whose layout only the file's footer tells.
 *
 * @param requested has the escaped names of {@link ParquetFooter}
 */
record ColumnDecoding(Type requested, BlockCast cast)
{
    static ColumnDecoding of(DataType type, Optional<ColumnIO> column)
    {
        if (column.isEmpty() || type.withNestedTypes().noneMatch(VariantDataType.class::isInstance)) {
            return new ColumnDecoding(ParquetFooter.escape(StorageTypes.of(type)), BlockCast.IDENTITY);
        }
        if (!(column.orElseThrow() instanceof GroupColumnIO group)) {
            throw new IllegalArgumentException("it holds a scalar in place of " + type);
        }
        return switch (type) {
            case VariantDataType _ -> ShreddedVariants.decoding(group);
            case ArrayDataType array -> {
                ColumnDecoding element = of(array.element(), Optional.of(ParquetTypeUtils.getArrayElementColumn(group.getChild(0))));
                yield new ColumnDecoding(new ArrayType(element.requested()), NestedCasts.array(element.cast()));
            }
            case MapDataType map -> {
                GroupColumnIO entry = ParquetTypeUtils.getMapKeyValueColumn(group);
                ColumnDecoding key = of(map.key(), Optional.of(entry.getChild(0)));
                ColumnDecoding value = of(map.value(), Optional.of(entry.getChild(1)));
                yield new ColumnDecoding(new MapType(key.requested(), value.requested(), StorageTypes.TYPE_OPERATORS), NestedCasts.map((MapType) StorageTypes.of(map), key.cast(), value.cast()));
            }
            case MultisetDataType multiset -> of(multiset.asMap(), column);
            case RowDataType row -> {
                List<String> names = Lists.transform(row.fields(), field -> ParquetFooter.escape(field.name()));
                List<ColumnDecoding> fields = Streams.zip(row.fields().stream(), names.stream(), (field, name) -> of(field.type(), Optional.ofNullable(group.getChild(name)))).toList();
                yield new ColumnDecoding(
                        RowType.from(Streams.zip(names.stream(), fields.stream(), (name, field) -> RowType.field(name, field.requested())).toList()),
                        NestedCasts.fieldByField(Lists.transform(fields, ColumnDecoding::cast)));
            }
            case ScalarType _, BlobDataType _, OpaqueType _ -> throw new IllegalArgumentException("No variant in " + type);
        };
    }
}
