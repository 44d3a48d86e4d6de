package dev.trinopaimon.files.orc;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.io.PartIds;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.VariantDataType;
import io.trino.orc.metadata.ColumnMetadata;
import io.trino.orc.metadata.OrcColumnId;
import io.trino.orc.metadata.OrcType;
import io.trino.orc.metadata.OrcType.OrcTypeKind;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * The ORC types and field ids that Paimon expects for its own types.
 */
final class OrcSchemas
{
    private final Map<Integer, OrcType> types = new TreeMap<>();
    private int nextColumn;

    private OrcSchemas() {}

    static ColumnMetadata<OrcType> of(List<DataField> fields)
    {
        OrcSchemas schemas = new OrcSchemas();
        schemas.add(new RowDataType(fields, false), OptionalInt.empty(), new PartIds(0, 0));
        return new ColumnMetadata<>(ImmutableList.copyOf(schemas.types.values()));
    }

    private OrcColumnId add(DataType type, OptionalInt id, PartIds parts)
    {
        if (type instanceof MultisetDataType multiset) {
            return add(multiset.asMap(), id, parts);
        }
        // A type is numbered before its children
        int column = nextColumn++;
        Map<String, String> attributes = id.isPresent() ? ImmutableMap.of("paimon.id", String.valueOf(id.orElseThrow())) : ImmutableMap.of();
        OrcType orcType = switch (type) {
            case ScalarType scalar -> scalarOf(scalar, attributes);
            case ArrayDataType array -> nestedOf(OrcTypeKind.LIST, ImmutableList.of(addPart(array.element(), parts.valueId(), parts)), ImmutableList.of("item"), attributes);
            case MapDataType map -> nestedOf(
                    OrcTypeKind.MAP,
                    ImmutableList.of(addPart(map.key(), parts.keyId(), parts), addPart(map.value(), parts.valueId(), parts)),
                    ImmutableList.of("key", "value"),
                    attributes);
            case RowDataType row -> nestedOf(
                    OrcTypeKind.STRUCT,
                    row.fields().stream().map(field -> add(field.type(), OptionalInt.of(field.id()), PartIds.of(field))).collect(toImmutableList()),
                    Lists.transform(row.fields(), DataField::name),
                    attributes);
            case MultisetDataType _, VariantDataType _, BlobDataType _, OpaqueType _ -> throw new IllegalArgumentException("Unsupported type: " + type);
        };
        types.put(column, orcType);
        return new OrcColumnId(column);
    }

    private OrcColumnId addPart(DataType type, int id, PartIds parts)
    {
        return add(type, OptionalInt.of(id), parts.nested());
    }

    private static OrcType nestedOf(OrcTypeKind kind, List<OrcColumnId> children, List<String> names, Map<String, String> attributes)
    {
        return new OrcType(kind, children, names, Optional.empty(), Optional.empty(), Optional.empty(), attributes);
    }

    private static OrcType scalarOf(ScalarType type, Map<String, String> attributes)
    {
        OrcTypeKind kind = switch (type.kind()) {
            case BOOLEAN -> OrcTypeKind.BOOLEAN;
            case TINYINT -> OrcTypeKind.BYTE;
            case SMALLINT -> OrcTypeKind.SHORT;
            case INT, TIME -> OrcTypeKind.INT;
            case BIGINT -> OrcTypeKind.LONG;
            case FLOAT -> OrcTypeKind.FLOAT;
            case DOUBLE -> OrcTypeKind.DOUBLE;
            case DECIMAL -> OrcTypeKind.DECIMAL;
            case CHAR -> OrcTypeKind.CHAR;
            case VARCHAR -> type.precision() == ScalarType.UNBOUNDED ? OrcTypeKind.STRING : OrcTypeKind.VARCHAR;
            case BINARY, VARBINARY -> OrcTypeKind.BINARY;
            case DATE -> OrcTypeKind.DATE;
            case TIMESTAMP -> OrcTypeKind.TIMESTAMP;
            case TIMESTAMP_LTZ -> OrcTypeKind.TIMESTAMP_INSTANT;
        };
        Optional<Integer> length = Optional.of(type.precision()).filter(_ -> kind == OrcTypeKind.CHAR || kind == OrcTypeKind.VARCHAR);
        Optional<ScalarType> decimal = Optional.of(type).filter(_ -> kind == OrcTypeKind.DECIMAL);
        return new OrcType(kind, ImmutableList.of(), ImmutableList.of(), length, decimal.map(ScalarType::precision), decimal.map(ScalarType::scale), attributes);
    }
}
