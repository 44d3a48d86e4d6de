package dev.trinopaimon.format.store;

import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.View;

import java.util.List;
import java.util.Optional;

/**
 * The views of a catalog. Names are exact. The caller makes sure that the database exists and that no table has the name.
 */
public interface ViewStore
{
    List<String> list(String database);

    /**
     * Lists at least the views that have the name in any letter case, unless a view or table has exactly this name.
     * Every table that a query names is first sought here.
     */
    default List<String> listCandidates(String database, String name)
    {
        return list(database);
    }

    Optional<View> load(TableName name);

    /**
     * Returns false if the view exists.
     */
    boolean create(TableName name, View view);

    /**
     * Gives an existing view another definition.
     */
    void replace(TableName name, View view);

    /**
     * Returns false if the target exists.
     */
    boolean rename(TableName source, TableName target);

    /**
     * Drops a view, even if it is unreadable.
     */
    void drop(TableName name);
}
