package dev.trinopaimon.format.testing;

import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.BinaryVector;
import org.apache.paimon.data.Blob;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.data.variant.GenericVariant;
import org.apache.paimon.data.variant.Variant;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.DecimalType;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.MultisetType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.types.VectorType;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.Math.toIntExact;

/**
 * Converts between Paimon's internal values and the plain Java values of {@link TextRows}.
 */
public final class PaimonValues
{
    private PaimonValues() {}

    public static GenericRow toPaimonRow(RowType type, List<?> values)
    {
        checkArgument(values.size() == type.getFieldCount(), "%s does not fit %s", values, type);
        return GenericRow.of(IntStream.range(0, values.size()).mapToObj(field -> toPaimon(type.getTypeAt(field), values.get(field))).toArray());
    }

    public static List<Object> toJavaRow(RowType type, InternalRow row)
    {
        return IntStream.range(0, type.getFieldCount())
                .mapToObj(field -> toJava(type.getTypeAt(field), InternalRow.createFieldGetter(type.getTypeAt(field).nullable(), field).getFieldOrNull(row)))
                .toList();
    }

    public static Object toPaimon(DataType type, Object value)
    {
        return switch (value) {
            case null -> null;
            case String json when type.is(DataTypeRoot.VARIANT) -> GenericVariant.fromJson(json);
            case String text -> BinaryString.fromString(text);
            case byte[] content when type.is(DataTypeRoot.BLOB) -> Blob.fromData(content);
            case List<?> elements when type instanceof VectorType vector -> BinaryVector.fromInternalArray(new GenericArray(elements.toArray()), vector.getElementType());
            case BigDecimal decimal -> Decimal.fromBigDecimal(decimal, ((DecimalType) type).getPrecision(), ((DecimalType) type).getScale());
            case Number number when type.is(DataTypeRoot.TINYINT) -> number.byteValue();
            case Number number when type.is(DataTypeRoot.SMALLINT) -> number.shortValue();
            case Number number when type.is(DataTypeRoot.BIGINT) -> number.longValue();
            case LocalDate date -> toIntExact(date.toEpochDay());
            case LocalTime time -> toIntExact(time.toNanoOfDay() / 1_000_000);
            case LocalDateTime timestamp -> Timestamp.fromLocalDateTime(timestamp);
            case Instant instant -> Timestamp.fromEpochMillis(instant.toEpochMilli(), instant.getNano() % 1_000_000);
            case List<?> elements when type instanceof ArrayType array -> new GenericArray(elements.stream().map(element -> toPaimon(array.getElementType(), element)).toArray());
            case List<?> fields -> toPaimonRow((RowType) type, fields);
            case Map<?, ?> map -> {
                Map<Object, Object> entries = new LinkedHashMap<>();
                map.forEach((key, entry) -> entries.put(toPaimon(asMap(type).getKeyType(), key), toPaimon(asMap(type).getValueType(), entry)));
                yield new GenericMap(entries);
            }
            default -> value;
        };
    }

    public static Object toJava(DataType type, Object value)
    {
        return switch (value) {
            case null -> null;
            case BinaryString text -> text.toString();
            case Decimal decimal -> decimal.toBigDecimal();
            case Integer days when type.is(DataTypeRoot.DATE) -> LocalDate.ofEpochDay(days);
            case Integer millis when type.is(DataTypeRoot.TIME_WITHOUT_TIME_ZONE) -> LocalTime.ofNanoOfDay(millis * 1_000_000L);
            case Timestamp timestamp when type.is(DataTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE) -> timestamp.toLocalDateTime();
            case Timestamp timestamp -> Instant.ofEpochMilli(timestamp.getMillisecond()).plusNanos(timestamp.getNanoOfMillisecond());
            case Variant variant -> variant.toJson();
            case Blob blob -> blob.toData();
            case InternalArray array when type instanceof VectorType vector -> toJavaList(vector.getElementType(), array);
            case InternalArray array -> toJavaList(((ArrayType) type).getElementType(), array);
            case InternalRow row -> toJavaRow((RowType) type, row);
            case InternalMap map -> {
                List<Object> keys = toJavaList(asMap(type).getKeyType(), map.keyArray());
                List<Object> values = toJavaList(asMap(type).getValueType(), map.valueArray());
                Map<Object, Object> entries = new LinkedHashMap<>();
                IntStream.range(0, keys.size()).forEach(index -> entries.put(keys.get(index), values.get(index)));
                yield entries;
            }
            default -> value;
        };
    }

    private static List<Object> toJavaList(DataType elementType, InternalArray array)
    {
        InternalArray.ElementGetter getter = InternalArray.createElementGetter(elementType.nullable());
        return IntStream.range(0, array.size()).mapToObj(index -> toJava(elementType, getter.getElementOrNull(array, index))).toList();
    }

    private static MapType asMap(DataType type)
    {
        return type instanceof MultisetType multiset ? DataTypes.MAP(multiset.getElementType(), DataTypes.INT()) : (MapType) type;
    }
}
