package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.RowDataType;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells a REST catalog how one schema differs from the next, since it takes only changes. Fields are matched by id.
 */
final class SchemaChanges
{
    private final TableName table;
    private final ArrayNode changes = Json.newObject().arrayNode();

    private SchemaChanges(TableName table)
    {
        this.table = table;
    }

    static ArrayNode between(TableName table, TableSchema before, TableSchema after)
    {
        SchemaChanges difference = new SchemaChanges(table);
        // The server follows a renamed column through the options itself, and refuses to be told
        if (before.fields().stream().allMatch(field -> after.findField(field.id()).map(kept -> kept.name().equals(field.name())).orElse(true))) {
            difference.compareOptions(before.options(), after.options());
        }
        difference.compareFields(ImmutableList.of(), before.fields(), after.fields());
        if (!before.comment().equals(after.comment())) {
            ObjectNode change = difference.add("updateComment");
            after.comment().ifPresent(comment -> change.put("comment", comment));
        }
        return difference.changes;
    }

    private void compareOptions(Map<String, String> before, Map<String, String> after)
    {
        Sets.difference(before.keySet(), after.keySet()).forEach(key -> add("removeOption").put("key", key));
        Sets.difference(after.entrySet(), before.entrySet()).forEach(option -> add("setOption").put("key", option.getKey()).put("value", option.getValue()));
    }

    private void compareFields(List<String> parent, List<DataField> before, List<DataField> after)
    {
        Map<Integer, DataField> old = Maps.uniqueIndex(before, DataField::id);
        Set<Integer> ids = Maps.uniqueIndex(after, DataField::id).keySet();
        if (!ImmutableList.copyOf(Sets.intersection(old.keySet(), ids)).equals(ImmutableList.copyOf(Sets.intersection(ids, old.keySet())))) {
            throw TableErrors.unsupported(table, "alter", "a REST catalog cannot reorder the fields of '%s'".formatted(String.join(".", parent)));
        }
        before.stream().filter(field -> !ids.contains(field.id())).forEach(field -> add("dropColumn", child(parent, field.name())));
        for (int index = 0; index < after.size(); index++) {
            DataField field = after.get(index);
            if (old.containsKey(field.id())) {
                compareField(parent, old.get(field.id()), field);
            }
            else {
                addField(parent, field, after.subList(0, index));
            }
        }
    }

    private void addField(List<String> parent, DataField field, List<DataField> preceding)
    {
        List<String> path = child(parent, field.name());
        ObjectNode change = add("addColumn", path).set("dataType", Json.parse(field.type().toJson()));
        field.description().ifPresent(comment -> change.put("comment", comment));
        ObjectNode move = change.putObject("move").put("fieldName", field.name()).put("type", preceding.isEmpty() ? "FIRST" : "AFTER");
        if (!preceding.isEmpty()) {
            move.put("referenceFieldName", preceding.getLast().name());
        }
        field.defaultValue().ifPresent(value -> add("updateColumnDefaultValue", path).put("newDefaultValue", value));
    }

    private void compareField(List<String> parent, DataField before, DataField after)
    {
        List<String> path = child(parent, after.name());
        if (!before.name().equals(after.name())) {
            add("renameColumn", child(parent, before.name())).put("newName", after.name());
        }
        compareTypes(path, before.type(), after.type());
        if (!before.description().equals(after.description())) {
            ObjectNode change = add("updateColumnComment", path);
            after.description().ifPresent(comment -> change.put("newComment", comment));
        }
        if (!before.defaultValue().equals(after.defaultValue())) {
            ObjectNode change = add("updateColumnDefaultValue", path);
            after.defaultValue().ifPresent(value -> change.put("newDefaultValue", value));
        }
    }

    private void compareTypes(List<String> path, DataType before, DataType after)
    {
        if (before.nullable() != after.nullable()) {
            add("updateColumnNullability", path).put("newNullability", after.nullable());
        }
        if (before instanceof RowDataType old && after instanceof RowDataType next) {
            compareFields(path, old.fields(), next.fields());
        }
        else if (before instanceof ArrayDataType old && after instanceof ArrayDataType next) {
            compareTypes(child(path, "element"), old.element(), next.element());
        }
        else if (before instanceof MapDataType old && after instanceof MapDataType next) {
            compareTypes(child(path, "value"), old.value(), next.value());
        }
        else if (!before.withNullable(true).equals(after.withNullable(true))) {
            add("updateColumnType", path).put("keepNullability", true).set("newDataType", Json.parse(after.toJson()));
        }
    }

    private ObjectNode add(String action, List<String> path)
    {
        ObjectNode change = add(action);
        path.forEach(change.putArray("fieldNames")::add);
        return change;
    }

    private ObjectNode add(String action)
    {
        return changes.addObject().put("action", action);
    }

    private static List<String> child(List<String> parent, String name)
    {
        return ImmutableList.<String>builder().addAll(parent).add(name).build();
    }
}
