package dev.trinopaimon.plugin.handle;

import dev.trinopaimon.format.model.TableSchema;
import io.trino.spi.connector.SchemaTableName;

import java.util.Optional;

/**
 * A materialized view is stored as a table of its name. The engine wants another name for that table, which users cannot query.
 */
public final class MaterializedViewNames
{
    /**
     * Holds the definition. SQL must not set it, since it names the user as whom the query runs.
     */
    public static final String OPTION = "trino.materialized-view";
    private static final String STORAGE_SUFFIX = "materialized_view_storage";

    private MaterializedViewNames() {}

    public static boolean isView(TableSchema schema)
    {
        return schema.options().containsKey(OPTION);
    }

    public static SchemaTableName storageOf(SchemaTableName view)
    {
        return new SchemaTableName(view.getSchemaName(), view.getTableName() + "$" + STORAGE_SUFFIX);
    }

    public static Optional<SchemaTableName> viewOf(SchemaTableName storage)
    {
        return DerivedName.parse(storage).map(DerivedName::table).filter(view -> storageOf(view).equals(storage));
    }
}
