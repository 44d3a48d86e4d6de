package dev.trinopaimon.format.type;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.trinopaimon.format.Json;

import java.util.stream.Stream;

/**
 * A Paimon type. {@code toString} gives Paimon's SQL spelling.
 */
public sealed interface DataType
        permits ArrayDataType,
                BlobDataType,
                MapDataType,
                MultisetDataType,
                OpaqueType,
                RowDataType,
                ScalarType,
                VariantDataType
{
    boolean nullable();

    DataType withNullable(boolean nullable);

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static DataType fromJson(String json)
    {
        return DataTypeJson.readType(Json.parse(json));
    }

    @JsonValue
    default String toJson()
    {
        return DataTypeJson.writeType(this).toString();
    }

    /**
     * This type and all types nested in it.
     */
    default Stream<DataType> withNestedTypes()
    {
        Stream<DataType> children = switch (this) {
            case ScalarType _, VariantDataType _, BlobDataType _, OpaqueType _ -> Stream.empty();
            case ArrayDataType array -> Stream.of(array.element());
            case MultisetDataType multiset -> Stream.of(multiset.element());
            case MapDataType map -> Stream.of(map.key(), map.value());
            case RowDataType row -> row.fields().stream().map(DataField::type);
        };
        return Stream.concat(Stream.of(this), children.flatMap(DataType::withNestedTypes));
    }
}
