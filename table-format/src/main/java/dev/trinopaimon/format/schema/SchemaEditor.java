package dev.trinopaimon.format.schema;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.FieldIds;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.row.TypeWidening;
import dev.trinopaimon.format.table.Table;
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
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.COLUMN_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.COLUMN_NOT_FOUND;

/**
 * Derives a table's next schema. A path names a column and then fields within it, in any letter case, and passes
 * through arrays as {@code element} and through maps as {@code value}.
 */
public final class SchemaEditor
{
    private final Table table;
    private final FieldIds fieldIds;
    private List<DataField> fields;
    private List<String> primaryKeys;
    private Map<String, String> options;
    private Optional<String> comment;

    public SchemaEditor(Table table)
    {
        TableSchema schema = table.schema();
        this.table = table;
        this.fieldIds = new FieldIds(schema.highestFieldId());
        this.fields = schema.fields();
        this.primaryKeys = schema.primaryKeys();
        this.options = schema.options();
        this.comment = schema.comment();
    }

    /**
     * The table before any edit.
     */
    public Table table()
    {
        return table;
    }

    public FieldIds fieldIds()
    {
        return fieldIds;
    }

    public TableSchema build()
    {
        TableSchema schema = table.schema();
        // The version stays, because the first one allowed definitions that later ones do not
        return new TableSchema(schema.version(), schema.id() + 1, fields, fieldIds.highest(), schema.partitionKeys(), primaryKeys, options, comment, System.currentTimeMillis());
    }

    public void setComment(Optional<String> comment)
    {
        this.comment = comment;
    }

    public void setOptions(Map<String, String> options)
    {
        this.options = options;
    }

    /**
     * @param position chooses the index among the fields that are there
     */
    public void add(List<String> parentPath, DataField field, ToIntFunction<List<DataField>> position)
    {
        if (!field.type().nullable()) {
            throw refusal("the new column '%s' cannot be NOT NULL, because older files have no value for it".formatted(field.name()));
        }
        options = new LinkedHashMap<>(options);
        DataField added = parentPath.isEmpty() ? ColumnDirectives.apply(table.name(), field, options) : field;
        fields = editRow(fields, parentPath, siblings -> {
            checkUnused(siblings, field.name());
            siblings.add(position.applyAsInt(siblings), fieldIds.assign(added));
        });
    }

    public void drop(List<String> path)
    {
        if (path.size() == 1) {
            String column = column(path).name();
            checkNotIn(table.schema().partitionKeys(), column, "drop partition column");
            if (primaryKeys.contains(column) && column(path).type() instanceof ScalarType type && type.kind() == ScalarKind.VARCHAR && type.precision() != ScalarType.UNBOUNDED) {
                // dbt lengthens a column by replacing it with a copy
                throw refusal("cannot drop primary key column '%1$s'. To make it longer, use ALTER COLUMN %1$s SET DATA TYPE varchar".formatted(column));
            }
            checkNotIn(primaryKeys, column, "drop primary key column");
            options = ColumnOptions.withoutOptionsOf(column, options);
        }
        editSiblings(path, siblings -> {
            siblings.remove(indexOf(siblings, path.getLast()));
            if (siblings.isEmpty()) {
                throw refusal("cannot drop the only %s '%s'".formatted(path.size() == 1 ? "column" : "field", String.join(".", path)));
            }
        });
    }

    public void rename(List<String> path, String newName)
    {
        if (path.size() == 1) {
            String column = column(path).name();
            checkNotIn(table.schema().partitionKeys(), column, "rename partition column");
            primaryKeys = primaryKeys.stream().map(name -> name.equals(column) ? newName : name).collect(toImmutableList());
        }
        editSiblings(path, siblings -> {
            int index = indexOf(siblings, path.getLast());
            DataField field = siblings.remove(index);
            checkUnused(siblings, newName);
            options = ColumnOptions.rename(options, fields, field, newName);
            siblings.add(index, field.withName(newName));
        });
    }

    public void retype(List<String> path, Function<DataField, DataType> newType)
    {
        update(path, field -> {
            DataType type = newType.apply(field);
            if (path.size() == 1 && !type.equals(field.type()) && !lengthensText(field.type(), type)) {
                checkNotIn(table.schema().partitionKeys(), field.name(), "change the type of partition column");
                checkNotIn(primaryKeys, field.name(), "change the type of primary key column");
                // Paimon allows this, and then looks for the older rows in the wrong bucket
                checkNotIn(table.options().find(CoreOptions.BUCKET_KEY).orElse(ImmutableList.of()), field.name(), "change the type of bucket key column");
            }
            return field.withType(type);
        });
    }

    /**
     * Such a change leaves the bytes, the hash and the order of every value as they are.
     */
    private static boolean lengthensText(DataType from, DataType to)
    {
        return from instanceof ScalarType before && to instanceof ScalarType after && before.kind() == ScalarKind.VARCHAR && TypeWidening.isWidening(before, after);
    }

    public void dropNotNull(String column)
    {
        update(ImmutableList.of(column), field -> {
            checkNotIn(primaryKeys, field.name(), "allow nulls in primary key column");
            return field.withType(field.type().withNullable(true));
        });
    }

    public void setComment(String column, Optional<String> comment)
    {
        update(ImmutableList.of(column), field -> new DataField(field.id(), field.name(), field.type(), comment, field.defaultValue()));
    }

    public void setDefault(String column, Function<DataField, Optional<String>> value)
    {
        update(ImmutableList.of(column), field -> new DataField(field.id(), field.name(), field.type(), field.description(), value.apply(field)));
    }

    public int indexOf(List<DataField> siblings, String name)
    {
        // The fields of a row may differ only in case
        return siblings.stream().filter(field -> field.name().equals(name)).findFirst()
                .or(() -> CatalogNames.findOnly("Column", name, siblings, DataField::name))
                .map(siblings::indexOf)
                .orElseThrow(() -> new TrinoException(COLUMN_NOT_FOUND, "Cannot alter table %s: '%s' does not exist".formatted(table.name(), name)));
    }

    private DataField column(List<String> path)
    {
        return fields.get(indexOf(fields, path.getFirst()));
    }

    private void update(List<String> path, UnaryOperator<DataField> change)
    {
        editSiblings(path, siblings -> {
            int index = indexOf(siblings, path.getLast());
            siblings.set(index, change.apply(siblings.get(index)));
        });
    }

    private void editSiblings(List<String> path, Consumer<List<DataField>> edit)
    {
        fields = editRow(fields, path.subList(0, path.size() - 1), edit);
    }

    private List<DataField> editRow(List<DataField> row, List<String> path, Consumer<List<DataField>> edit)
    {
        List<DataField> edited = new ArrayList<>(row);
        if (path.isEmpty()) {
            edit.accept(edited);
        }
        else {
            int index = indexOf(row, path.getFirst());
            edited.set(index, row.get(index).withType(editWithin(row.get(index).type(), path.subList(1, path.size()), edit)));
        }
        return edited;
    }

    private DataType editWithin(DataType type, List<String> path, Consumer<List<DataField>> edit)
    {
        String step = path.isEmpty() ? "" : path.getFirst();
        return switch (type) {
            case RowDataType row -> new RowDataType(editRow(row.fields(), path, edit), row.nullable());
            case ArrayDataType array when step.equals("element") -> array.withElement(editWithin(array.element(), path.subList(1, path.size()), edit));
            case MapDataType map when step.equals("value") -> new MapDataType(map.key(), editWithin(map.value(), path.subList(1, path.size()), edit), map.nullable());
            case MapDataType _, MultisetDataType _ -> throw refusal("the keys of %s cannot change".formatted(type));
            case ArrayDataType _, ScalarType _, VariantDataType _, BlobDataType _, OpaqueType _ -> throw refusal("%s has no fields".formatted(type));
        };
    }

    private void checkUnused(List<DataField> siblings, String name)
    {
        if (siblings.stream().anyMatch(field -> field.name().equalsIgnoreCase(name))) {
            throw new TrinoException(COLUMN_ALREADY_EXISTS, "Cannot alter table %s: '%s' already exists".formatted(table.name(), name));
        }
    }

    private void checkNotIn(List<String> columns, String column, String action)
    {
        if (columns.contains(column)) {
            throw refusal("cannot %s '%s'".formatted(action, column));
        }
    }

    private TrinoException refusal(String reason)
    {
        return TableErrors.unsupported(table.name(), "alter", reason);
    }
}
