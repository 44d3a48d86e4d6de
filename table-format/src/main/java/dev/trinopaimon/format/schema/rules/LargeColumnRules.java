package dev.trinopaimon.format.schema.rules;

import com.google.common.collect.Sets;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.ColumnFileOptions;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The rules for BLOB and VECTOR columns.
 */
final class LargeColumnRules
{
    private static final Set<ScalarKind> VECTOR_ELEMENTS = Sets.immutableEnumSet(ScalarKind.BOOLEAN, ScalarKind.TINYINT, ScalarKind.SMALLINT, ScalarKind.INT, ScalarKind.BIGINT, ScalarKind.FLOAT, ScalarKind.DOUBLE);

    private LargeColumnRules() {}

    static void check(Definition table)
    {
        TableSchema schema = table.schema();
        boolean evolves = table.get(ColumnFileOptions.DATA_EVOLUTION);
        boolean vectorFiles = table.has(ColumnFileOptions.VECTOR_FILE_FORMAT);
        table.refuseIf(vectorFiles && !evolves, ColumnFileOptions.VECTOR_FILE_FORMAT, "needs '%s'".formatted(ColumnFileOptions.DATA_EVOLUTION.key()));
        for (DataField column : schema.fields()) {
            if (column.type() instanceof BlobDataType && (schema.hasPrimaryKey() || !evolves)) {
                table.refuseColumn(column.name(), "is a BLOB, which needs '%s' and a table without a primary key".formatted(ColumnFileOptions.DATA_EVOLUTION.key()));
            }
            if (column.type() instanceof ArrayDataType array && array.length().isPresent() && !(array.element() instanceof ScalarType element && VECTOR_ELEMENTS.contains(element.kind()))) {
                table.refuseColumn(column.name(), "is a VECTOR, whose elements must be booleans, integers or floating-point numbers");
            }
        }
        if (!schema.fields().isEmpty() && schema.fields().stream().allMatch(column -> column.type() instanceof BlobDataType || (vectorFiles && ArrayDataType.isVector(column.type())))) {
            table.refuseColumn(schema.fields().getFirst().name(), "needs an ordinary column beside it");
        }
        checkListed(table, ColumnFileOptions.BLOB_COLUMNS, BlobDataType.class::isInstance, "a BLOB; only a new varbinary column can become one");
        checkListed(table, ColumnFileOptions.BLOB_DESCRIPTOR_COLUMNS, BlobDataType.class::isInstance, "a BLOB; only a new varbinary column can become one");
        checkListed(table, ColumnFileOptions.VECTOR_COLUMNS, ArrayDataType::isVector, "a VECTOR; a new array column becomes one with option 'field.<column>.vector-dim'");
    }

    private static void checkListed(Definition table, TableOption<List<String>> option, Predicate<DataType> fits, String expected)
    {
        for (String name : table.get(option)) {
            table.refuseIf(table.schema().findField(name).filter(column -> !fits.test(column.type())).isPresent(), option, "lists '%s', which is not %s".formatted(name, expected));
        }
    }
}
