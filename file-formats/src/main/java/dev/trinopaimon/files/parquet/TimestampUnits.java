package dev.trinopaimon.files.parquet;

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
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * Paimon 0.5 wrote timestamps as plain INT64, in the unit that follows from the column's precision. This declares that
 * unit in a footer, as later releases do.
 */
final class TimestampUnits
{
    private TimestampUnits() {}

    /**
     * @param schema the elements of a footer, depth first
     */
    static void addMissing(List<SchemaElement> schema, List<DataField> columns)
    {
        Iterator<SchemaElement> elements = schema.iterator();
        visit(elements.next(), Optional.of(new RowDataType(columns, false)), elements);
    }

    /**
     * @param type empty for a column that is not read
     */
    private static void visit(SchemaElement element, Optional<DataType> type, Iterator<SchemaElement> following)
    {
        boolean plain = element.getType() == Type.INT64 && !element.isSetLogicalType() && !element.isSetConverted_type();
        if (plain && type.isPresent() && type.orElseThrow() instanceof ScalarType scalar && (scalar.kind() == ScalarKind.TIMESTAMP || scalar.kind() == ScalarKind.TIMESTAMP_LTZ)) {
            ParquetSchema.describe(element, scalar);
        }
        for (int index = 0; index < element.getNum_children(); index++) {
            int position = index;
            SchemaElement child = following.next();
            visit(child, type.flatMap(parent -> childType(parent, child, position)), following);
        }
    }

    private static Optional<DataType> childType(DataType parent, SchemaElement child, int position)
    {
        // A repeated group lies between an array or map and its parts
        boolean wrapper = child.getRepetition_type() == FieldRepetitionType.REPEATED && child.getNum_children() > 0;
        return switch (parent) {
            case RowDataType row -> row.fields().stream()
                    .filter(field -> field.name().equals(child.getName()))
                    .map(DataField::type)
                    .findFirst();
            case ArrayDataType array -> Optional.of(wrapper ? array : array.element());
            case MapDataType map -> wrapper ? Optional.of(map) : Optional.of(position == 0 ? map.key() : map.value());
            case MultisetDataType multiset -> childType(multiset.asMap(), child, position);
            case ScalarType _, VariantDataType _, BlobDataType _, OpaqueType _ -> Optional.empty();
        };
    }
}
