package dev.trinopaimon.format.schema;

import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.options.ColumnFileOptions;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes BLOB and VECTOR columns, which SQL cannot name, from binary and array ones. As in Flink and Spark, either a column's
 * comment starts with a directive, such as {@code __VECTOR_FIELD;3; the real comment}, or an option lists the column.
 */
public final class ColumnDirectives
{
    private static final Pattern DIRECTIVE = Pattern.compile("\\s*__(?:(?<blob>BLOB|BLOB_DESCRIPTOR)_FIELD|VECTOR_FIELD\\s*;\\s*(?<length>\\d{1,9}))\\s*(?:;(?<comment>.*))?", Pattern.DOTALL | Pattern.CASE_INSENSITIVE);

    private ColumnDirectives() {}

    /**
     * @param options gains the entries that a directive stands for
     */
    public static DataField apply(TableName table, DataField column, Map<String, String> options)
    {
        DataField plain = withoutDirective(table, column, options);
        TableOptions declared = new TableOptions(table.toString(), options).withoutInvalid();
        boolean blob = Stream.of(ColumnFileOptions.BLOB_COLUMNS, ColumnFileOptions.BLOB_DESCRIPTOR_COLUMNS).anyMatch(option -> declared.get(option).contains(column.name()));
        if (blob && column.type().withNullable(true).equals(ScalarType.BYTES)) {
            return plain.withType(new BlobDataType(column.type().nullable()));
        }
        Optional<Integer> length = declared.find(ColumnFileOptions.VECTOR_LENGTH.forColumn(column.name()));
        if (length.isPresent() && declared.get(ColumnFileOptions.VECTOR_COLUMNS).contains(column.name()) && column.type() instanceof ArrayDataType array) {
            return plain.withType(new ArrayDataType(array.element(), array.nullable(), OptionalInt.of(length.orElseThrow())));
        }
        return plain;
    }

    private static DataField withoutDirective(TableName table, DataField column, Map<String, String> options)
    {
        String comment = column.description().orElse("");
        Matcher directive = DIRECTIVE.matcher(comment);
        if (!directive.matches()) {
            if (comment.strip().startsWith("__BLOB") || comment.strip().startsWith("__VECTOR")) {
                throw TableErrors.unsupported(table, "define", "the comment of column '%s' is none of __BLOB_FIELD, __BLOB_DESCRIPTOR_FIELD and __VECTOR_FIELD;<length>".formatted(column.name()));
            }
            return column;
        }
        Optional<String> length = Optional.ofNullable(directive.group("length"));
        length.ifPresent(value -> options.put(ColumnFileOptions.VECTOR_LENGTH.forColumn(column.name()).key(), value));
        TableOption<List<String>> blobList = "BLOB".equalsIgnoreCase(directive.group("blob")) ? ColumnFileOptions.BLOB_COLUMNS : ColumnFileOptions.BLOB_DESCRIPTOR_COLUMNS;
        options.merge(
                (length.isPresent() ? ColumnFileOptions.VECTOR_COLUMNS : blobList).key(),
                column.name(),
                (listed, name) -> OptionValues.parseNames(listed).contains(name) ? listed : listed + "," + name);
        Optional<String> rest = Optional.ofNullable(directive.group("comment")).map(String::strip).filter(text -> !text.isEmpty());
        return new DataField(column.id(), column.name(), column.type(), rest, column.defaultValue());
    }
}
