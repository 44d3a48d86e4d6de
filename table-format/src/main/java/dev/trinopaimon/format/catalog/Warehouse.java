package dev.trinopaimon.format.catalog;

import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TablePaths;
import io.trino.filesystem.Location;

/**
 * Paimon's layout: {@code <warehouse>/<database>.db/<table>}.
 */
public record Warehouse(Location root)
{
    static final String DATABASE_SUFFIX = ".db";

    public Location database(String database)
    {
        return TablePaths.child(root, database + DATABASE_SUFFIX);
    }

    public Location table(TableName name)
    {
        return TablePaths.child(database(name.database()), name.table());
    }
}
