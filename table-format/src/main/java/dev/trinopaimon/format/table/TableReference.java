package dev.trinopaimon.format.table;

import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.codec.SchemaJson;
import dev.trinopaimon.format.model.TablePaths;
import io.trino.filesystem.Location;

import java.util.Map;
import java.util.Optional;

/**
 * A table at one schema, in the form that travels between nodes.
 */
public record TableReference(TableName name, String location, String branch, String schemaJson, Optional<String> serverId, Map<String, String> imposedOptions)
{
    public Table open(TableEnvironment environment)
    {
        return new Table(environment.withServerId(serverId).imposing(imposedOptions), name, new TablePaths(Location.of(location), branch), SchemaJson.read(schemaJson));
    }

    @Override
    public String toString()
    {
        return name.toString();
    }
}
