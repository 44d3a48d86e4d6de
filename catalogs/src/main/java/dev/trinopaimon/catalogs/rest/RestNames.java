package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.storage.TableLocation;
import io.trino.filesystem.Location;

/**
 * How the REST protocol names things.
 */
final class RestNames
{
    private RestNames() {}

    /**
     * The name under which the server knows the branch that the table is on.
     */
    static TableName branchOf(TableLocation table)
    {
        return table.name().ofBranch(table.paths().branch());
    }

    /**
     * Whether the name is that of a system table or a branch, so that no table has it.
     */
    static boolean isDerived(String name)
    {
        return name.contains("$");
    }

    static ObjectNode creation(TableName name, JsonNode schema)
    {
        return Json.newObject().<ObjectNode>set("identifier", identifier(name)).set("schema", schema);
    }

    static ObjectNode registration(TableName name, Location location)
    {
        return Json.newObject().<ObjectNode>set("identifier", identifier(name)).put("path", location.toString());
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
