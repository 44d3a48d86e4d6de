package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableName;

import java.util.List;

/**
 * How the REST protocol names things, in paths and in bodies.
 */
final class RestNames
{
    private RestNames() {}

    /**
     * @param collection "tables" or "views"
     */
    static List<String> path(String collection, TableName name, String... below)
    {
        return ImmutableList.<String>builder().add("databases", name.database(), collection, name.table()).add(below).build();
    }

    static List<String> branchPath(Table table, String... below)
    {
        return path("tables", table.name().ofBranch(table.paths().branch()), below);
    }

    static ObjectNode creation(TableName name, JsonNode schema)
    {
        return Json.newObject().<ObjectNode>set("identifier", identifier(name)).set("schema", schema);
    }

    static ObjectNode renaming(TableName source, TableName target)
    {
        return Json.newObject().<ObjectNode>set("source", identifier(source)).set("destination", identifier(target));
    }

    private static ObjectNode identifier(TableName name)
    {
        return Json.newObject().put("database", name.database()).put("object", name.table());
    }
}
