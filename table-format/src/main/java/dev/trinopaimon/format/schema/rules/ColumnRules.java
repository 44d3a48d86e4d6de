package dev.trinopaimon.format.schema.rules;

import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.ColumnFileOptions;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.format.type.VariantDataType;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The rules for the names of columns, and for what each file format can hold.
 */
final class ColumnRules
{
    private static final Set<String> RESERVED_NAMES = ImmutableSet.of("_SEQUENCE_NUMBER", "_VALUE_KIND", "_LEVEL", "_ROW_ID", "rowkind");
    private static final Set<String> FORMATS = ImmutableSet.of("parquet", "orc", "avro");
    private static final Pattern AVRO_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{Nd}_]*");
    private static final int AVRO_TIME_DIGITS = 3;
    private static final int AVRO_TIMESTAMP_DIGITS = 6;

    private ColumnRules() {}

    static void check(Definition table)
    {
        List<DataField> columns = table.schema().fields();
        for (DataField column : columns) {
            if (RESERVED_NAMES.contains(column.name()) || column.name().startsWith(SystemFields.KEY_PREFIX) || shadowsSystemColumn(table.schema(), column.name())) {
                table.refuseColumn(column.name(), "has a name that Paimon reserves");
            }
        }
        new RowDataType(columns, false).withNestedTypes().forEach(type -> {
            if (type instanceof RowDataType row) {
                checkFieldNames(table, row);
            }
        });

        checkFormat(table, FileOptions.FILE_FORMAT.key(), table.get(FileOptions.FILE_FORMAT));
        table.find(ColumnFileOptions.VECTOR_FILE_FORMAT).ifPresent(format -> checkFormat(table, ColumnFileOptions.VECTOR_FILE_FORMAT.key(), format));
        table.find(FileOptions.CHANGELOG_FILE_FORMAT).ifPresent(format -> checkFormat(table, FileOptions.CHANGELOG_FILE_FORMAT.key(), format));
        table.get(FileOptions.FILE_FORMAT_PER_LEVEL).values().forEach(format -> checkFormat(table, FileOptions.FILE_FORMAT_PER_LEVEL.key(), format));
    }

    // Parquet and ORC readers ignore letter case, and would mix the column up with the one that key files add
    private static boolean shadowsSystemColumn(TableSchema schema, String name)
    {
        return schema.hasPrimaryKey() && Stream.concat(schema.keyFields().stream().map(SystemFields::keyCopyOf), Stream.of(SystemFields.SEQUENCE_NUMBER, SystemFields.VALUE_KIND))
                .anyMatch(field -> field.name().equalsIgnoreCase(name));
    }

    private static void checkFieldNames(Definition table, RowDataType row)
    {
        Set<String> names = new HashSet<>();
        for (DataField field : row.fields()) {
            if (field.name().isBlank()) {
                table.refuseColumn(field.name(), "has a blank name");
            }
            if (!names.add(field.name())) {
                table.refuseColumn(field.name(), "has the name of another field beside it");
            }
        }
    }

    private static void checkFormat(Definition table, String key, String format)
    {
        table.refuseIf(!FORMATS.contains(format), key, "has the invalid value '%s': expected one of parquet, orc, avro".formatted(format));
        for (DataField column : table.schema().fields()) {
            boolean hasVariant = column.type().withNestedTypes().anyMatch(VariantDataType.class::isInstance);
            table.refuseIf(hasVariant && !format.equals("parquet"), key, "cannot be '%s' with the column '%s': only Parquet holds a variant".formatted(format, column.name()));
            boolean inThisFormat = ArrayDataType.isVector(column.type()) && key.equals(ColumnFileOptions.VECTOR_FILE_FORMAT.key()) == table.has(ColumnFileOptions.VECTOR_FILE_FORMAT);
            table.refuseIf(inThisFormat && format.equals("orc"), key, "cannot be 'orc' with the column '%s': ORC holds no VECTOR".formatted(column.name()));
        }
        if (!format.equals("avro")) {
            return;
        }
        for (DataField column : table.schema().fields()) {
            // Paimon opens such a table, and then cannot write to it
            table.refuseIf(hasNameAvroLacks(column), key, "cannot be 'avro' with the column '%s': Avro names have only letters, digits and '_', and start with no digit".formatted(column.name()));
            table.refuseIf(column.type().withNestedTypes().anyMatch(ColumnRules::exceedsAvroPrecision), key, "cannot be 'avro' with the column '%s': Avro holds %s digits of a time and %s of a timestamp".formatted(column.name(), AVRO_TIME_DIGITS, AVRO_TIMESTAMP_DIGITS));
        }
    }

    private static boolean hasNameAvroLacks(DataField column)
    {
        Stream<DataField> nested = column.type().withNestedTypes().flatMap(type -> type instanceof RowDataType row ? row.fields().stream() : Stream.empty());
        return !Stream.concat(Stream.of(column), nested).map(DataField::name).allMatch(AVRO_NAME.asMatchPredicate());
    }

    private static boolean exceedsAvroPrecision(DataType type)
    {
        if (!(type instanceof ScalarType scalar)) {
            return false;
        }
        boolean timestamp = scalar.kind() == ScalarKind.TIMESTAMP || scalar.kind() == ScalarKind.TIMESTAMP_LTZ;
        return (timestamp && scalar.precision() > AVRO_TIMESTAMP_DIGITS) || (scalar.kind() == ScalarKind.TIME && scalar.precision() > AVRO_TIME_DIGITS);
    }
}
