package dev.trinopaimon.plugin.ddl;

import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.FieldIds;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.schema.SchemaEditor;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.plugin.type.SqlTypes;
import dev.trinopaimon.plugin.type.SupportedTypes;
import dev.trinopaimon.reader.cast.Casts;
import io.airlift.slice.Slice;
import io.trino.spi.TrinoException;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Works out the Paimon type that SET DATA TYPE asks for. Whatever SQL cannot express stays: field ids, nullability,
 * comments, and the exact type of each part that does not change.
 */
final class TypeChange
{
    private final TableSemantics table;
    private final FieldIds fieldIds;
    private final DataField field;

    private TypeChange(SchemaEditor editor, DataField field)
    {
        this.table = editor.table().semantics();
        this.fieldIds = editor.fieldIds();
        this.field = field;
    }

    static DataType apply(SchemaEditor editor, DataField field, Type type)
    {
        TypeChange change = new TypeChange(editor, field);
        DataType result = change.convert(field.type(), SupportedTypes.replacement(type).orElse(type));
        change.checkDefault(result);
        return result;
    }

    /**
     * Whether the table asks for all of Paimon's casts, which wrap numbers that do not fit and fail on text that does not parse.
     */
    static boolean acceptsLoss(TableSemantics table)
    {
        return !table.options().find(CoreOptions.NO_EXPLICIT_CASTS).orElse(true);
    }

    /**
     * A file is cast straight from the type that it was written with, so each earlier type needs a cast too.
     */
    static void checkOlderFiles(Table before, Table after)
    {
        Set<Long> schemaIds = before.snapshots().latest().stream()
                .flatMap(snapshot -> SnapshotFiles.liveEntries(before, snapshot, _ -> true).stream())
                .map(entry -> entry.file().schemaId())
                .collect(toImmutableSet());
        for (long schemaId : schemaIds) {
            for (DataField stored : before.schema(schemaId).fields()) {
                after.schema().findField(stored.id())
                        .filter(column -> Casts.find(stored.type(), column.type(), after.environment().zone()).isEmpty())
                        .ifPresent(column -> {
                            throw TableErrors.unsupported(after.name(), "alter", "files still hold '%s' as %s, which cannot be read as %s".formatted(column.name(), stored.type(), column.type()));
                        });
            }
        }
    }

    private DataType convert(DataType current, Type wanted)
    {
        if (StorageTypes.findUnsupported(current).isEmpty() && SqlTypes.toSql(current).equals(wanted)) {
            return current;
        }
        return switch (current) {
            case RowDataType row when wanted instanceof RowType rowType -> convertRow(row, rowType);
            case ArrayDataType array when array.length().isEmpty() && wanted instanceof ArrayType arrayType -> new ArrayDataType(convert(array.element(), arrayType.getElementType()), array.nullable());
            case MapDataType map when wanted instanceof MapType mapType -> {
                if (!SqlTypes.toSql(map.key()).equals(mapType.getKeyType())) {
                    throw refusal("the keys of a map cannot change their type");
                }
                yield new MapDataType(map.key(), convert(map.value(), mapType.getValueType()), map.nullable());
            }
            default -> {
                DataType target = SqlTypes.fromSql(wanted, () -> 0).withNullable(current.nullable());
                boolean allowExplicit = !table.options().get(CoreOptions.NO_EXPLICIT_CASTS);
                if (!(current instanceof ScalarType && target instanceof ScalarType && Casts.isAllowedChange(current, target, allowExplicit))) {
                    throw refusal("Paimon does not change %s to %s".formatted(current.withNullable(true), target.withNullable(true)));
                }
                if (StorageTypes.of(current).equals(VarcharType.VARCHAR) && StorageTypes.of(target).getJavaType() != Slice.class && !acceptsLoss(table)) {
                    throw refusal("one text that is no %s would make it unreadable; set the option '%s' to 'false' to allow that".formatted(target.withNullable(true), CoreOptions.NO_EXPLICIT_CASTS.key()));
                }
                yield target;
            }
        };
    }

    private DataType convertRow(RowDataType current, RowType wanted)
    {
        List<DataField> fields = new ArrayList<>();
        for (RowType.Field wantedField : wanted.getFields()) {
            String name = wantedField.getName().orElseThrow(() -> refusal("a field of %s has no name".formatted(wanted.getDisplayName())));
            fields.add(CatalogNames.findOnly("Field", name, current.fields(), DataField::name)
                    .map(kept -> kept.withType(convert(kept.type(), wantedField.getType())))
                    .orElseGet(() -> fieldIds.assign(Columns.toField(name, wantedField.getType()))));
        }
        Set<Integer> keptIds = fields.stream().map(DataField::id).collect(toImmutableSet());
        if (current.fields().stream().noneMatch(kept -> keptIds.contains(kept.id()))) {
            throw refusal("%s keeps none of the fields, which are matched by name".formatted(wanted.getDisplayName()));
        }
        return new RowDataType(fields, current.nullable());
    }

    private void checkDefault(DataType type)
    {
        if (field.defaultValue().isPresent() && !type.equals(field.type()) && ColumnDefaults.toLiteral(field.withType(type), table.zone()).isEmpty()) {
            throw refusal("its default %s is no value of %s".formatted(field.defaultValue().orElseThrow(), type));
        }
    }

    private TrinoException refusal(String reason)
    {
        return TableErrors.unsupported(table.name(), "alter", "cannot change the type of '%s': %s".formatted(field.name(), reason));
    }
}
