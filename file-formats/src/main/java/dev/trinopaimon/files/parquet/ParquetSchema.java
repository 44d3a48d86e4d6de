package dev.trinopaimon.files.parquet;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.io.PartIds;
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
import dev.trinopaimon.format.type.VariantDataType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

import java.util.ArrayList;
import java.util.List;

/**
 * The Parquet types and field ids that Paimon expects for its own types.
 */
final class ParquetSchema
{
    private final List<SchemaElement> elements = new ArrayList<>();
    private final List<List<LeafColumn>> leavesByField = new ArrayList<>();

    private record Parent(List<String> path, int definitionLevel, int repetitionLevel)
    {
        Parent child(String name, FieldRepetitionType repetition)
        {
            return new Parent(
                    ImmutableList.<String>builder().addAll(path).add(name).build(),
                    definitionLevel + (repetition == FieldRepetitionType.REQUIRED ? 0 : 1),
                    repetitionLevel + (repetition == FieldRepetitionType.REPEATED ? 1 : 0));
        }
    }

    ParquetSchema(List<DataField> fields)
    {
        elements.add(new SchemaElement("paimon_schema").setNum_children(fields.size()));
        for (DataField field : fields) {
            leavesByField.add(new ArrayList<>());
            add(new Parent(ImmutableList.of(), 0, 0), field.name(), field.id(), field.type(), PartIds.of(field));
        }
    }

    List<SchemaElement> elements()
    {
        return elements;
    }

    List<LeafColumn> leavesOf(int field)
    {
        return leavesByField.get(field);
    }

    private void add(Parent parent, String name, int id, DataType declared, PartIds parts)
    {
        DataType type = declared instanceof VariantDataType variant ? variant.asRow() : declared;
        FieldRepetitionType repetition = type.nullable() ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED;
        SchemaElement element = new SchemaElement(name).setField_id(id).setRepetition_type(repetition);
        elements.add(element);
        Parent self = parent.child(name, repetition);
        switch (type) {
            case ScalarType scalar -> {
                describe(element.setType(physicalType(scalar)), scalar);
                leavesByField.getLast().add(new LeafColumn(self.path(), scalar, element.getType(), self.definitionLevel(), self.repetitionLevel()));
            }
            case RowDataType row -> {
                element.setNum_children(row.fields().size());
                row.fields().forEach(field -> add(self, field.name(), field.id(), field.type(), PartIds.of(field)));
            }
            case ArrayDataType array -> {
                annotate(element.setNum_children(1), ConvertedType.LIST, LogicalType.LIST(new ListType()));
                add(addRepeated(self, "list", 1), "element", parts.valueId(), array.element(), parts.nested());
            }
            case MapDataType map -> addEntries(element, self, map, parts);
            case MultisetDataType multiset -> addEntries(element, self, multiset.asMap(), parts);
            case VariantDataType _, BlobDataType _, OpaqueType _ -> throw new IllegalArgumentException("Unsupported type: " + type);
        }
    }

    private void addEntries(SchemaElement element, Parent self, MapDataType map, PartIds parts)
    {
        annotate(element.setNum_children(1), ConvertedType.MAP, LogicalType.MAP(new MapType()));
        Parent entry = addRepeated(self, "key_value", 2);
        add(entry, "key", parts.keyId(), map.key().withNullable(false), parts.nested());
        add(entry, "value", parts.valueId(), map.value(), parts.nested());
    }

    private Parent addRepeated(Parent parent, String name, int childCount)
    {
        elements.add(new SchemaElement(name).setRepetition_type(FieldRepetitionType.REPEATED).setNum_children(childCount));
        return parent.child(name, FieldRepetitionType.REPEATED);
    }

    private static Type physicalType(ScalarType type)
    {
        return switch (type.kind()) {
            case BOOLEAN -> Type.BOOLEAN;
            case TINYINT, SMALLINT, INT, DATE, TIME -> Type.INT32;
            case BIGINT -> Type.INT64;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case DECIMAL -> switch (PlainEncoding.width(type)) {
                case Integer.BYTES -> Type.INT32;
                case Long.BYTES -> Type.INT64;
                default -> Type.FIXED_LEN_BYTE_ARRAY;
            };
            case CHAR, VARCHAR, BINARY, VARBINARY -> Type.BYTE_ARRAY;
            case TIMESTAMP, TIMESTAMP_LTZ -> PlainEncoding.isInt96(type) ? Type.INT96 : Type.INT64;
        };
    }

    static void describe(SchemaElement element, ScalarType type)
    {
        switch (type.kind()) {
            case BOOLEAN, INT, BIGINT, FLOAT, DOUBLE, BINARY, VARBINARY -> {}
            case TINYINT -> annotate(element, ConvertedType.INT_8, LogicalType.INTEGER(new IntType((byte) Byte.SIZE, true)));
            case SMALLINT -> annotate(element, ConvertedType.INT_16, LogicalType.INTEGER(new IntType((byte) Short.SIZE, true)));
            case DECIMAL -> {
                annotate(element.setPrecision(type.precision()).setScale(type.scale()), ConvertedType.DECIMAL, LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())));
                if (element.getType() == Type.FIXED_LEN_BYTE_ARRAY) {
                    element.setType_length(PlainEncoding.width(type));
                }
            }
            case CHAR, VARCHAR -> annotate(element, ConvertedType.UTF8, LogicalType.STRING(new StringType()));
            case DATE -> annotate(element, ConvertedType.DATE, LogicalType.DATE(new DateType()));
            case TIME -> annotate(element, ConvertedType.TIME_MILLIS, LogicalType.TIME(new TimeType(true, TimeUnit.MILLIS(new MilliSeconds()))));
            case TIMESTAMP, TIMESTAMP_LTZ -> {
                boolean zoned = type.kind() == ScalarKind.TIMESTAMP_LTZ;
                if (type.precision() <= 3) {
                    annotate(element, ConvertedType.TIMESTAMP_MILLIS, LogicalType.TIMESTAMP(new TimestampType(zoned, TimeUnit.MILLIS(new MilliSeconds()))));
                }
                else if (!PlainEncoding.isInt96(type)) {
                    annotate(element, ConvertedType.TIMESTAMP_MICROS, LogicalType.TIMESTAMP(new TimestampType(zoned, TimeUnit.MICROS(new MicroSeconds()))));
                }
            }
        }
    }

    private static void annotate(SchemaElement element, ConvertedType legacyType, LogicalType logicalType)
    {
        element.setConverted_type(legacyType).setLogicalType(logicalType);
    }
}
