package dev.trinopaimon.format.type;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.trinopaimon.format.Json;

/**
 * A Paimon type. {@code toString} gives Paimon's SQL spelling.
 */
public sealed interface DataType
        permits ArrayDataType,
                MapDataType,
                MultisetDataType,
                OpaqueType,
                RowDataType,
                ScalarType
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
}
