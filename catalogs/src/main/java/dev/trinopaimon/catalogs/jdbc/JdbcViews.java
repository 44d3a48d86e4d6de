package dev.trinopaimon.catalogs.jdbc;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.catalogs.MetastoreValues;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.codec.ViewJson;
import dev.trinopaimon.format.model.View;
import dev.trinopaimon.format.store.ViewStore;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;

import java.util.List;
import java.util.Optional;

record JdbcViews(JdbcDatabase database, String catalogKey)
        implements ViewStore
{
    private static final String ONE_VIEW = " WHERE catalog_key = ? AND database_name = ? AND view_name = ?";

    @Override
    public List<String> list(String name)
    {
        return database.run("list the views of " + name, session -> database.hasViews()
                ? session.query("SELECT view_name FROM paimon_views WHERE catalog_key = ? AND database_name = ? ORDER BY 1", catalogKey, name)
                : ImmutableList.of());
    }

    @Override
    public Optional<View> load(TableName name)
    {
        return database.run("read view " + name, session -> session.query("SELECT view_schema FROM paimon_views" + ONE_VIEW, catalogKey, name.database(), name.table())).stream()
                .findFirst()
                .map(json -> MetastoreValues.view(name, () -> Json.parse(json)));
    }

    @Override
    public boolean create(TableName name, View view)
    {
        return database.tryInsert("create view " + name, session -> session.update(
                "INSERT INTO paimon_views (catalog_key, database_name, view_name, view_schema) VALUES (?, ?, ?, ?)",
                catalogKey,
                name.database(),
                name.table(),
                ViewJson.write(view).toString()) == 1);
    }

    @Override
    public void replace(TableName name, View view)
    {
        database.run("replace view " + name, session -> session.update("UPDATE paimon_views SET view_schema = ?" + ONE_VIEW, ViewJson.write(view).toString(), catalogKey, name.database(), name.table()));
    }

    @Override
    public boolean rename(TableName source, TableName target)
    {
        return database.tryInsert("rename view " + source, session -> {
            if (session.update("UPDATE paimon_views SET database_name = ?, view_name = ?" + ONE_VIEW, target.database(), target.table(), catalogKey, source.database(), source.table()) == 0) {
                throw new ViewNotFoundException(new SchemaTableName(source.database(), source.table()));
            }
            return true;
        });
    }

    @Override
    public void drop(TableName name)
    {
        database.run("drop view " + name, session -> session.update("DELETE FROM paimon_views" + ONE_VIEW, catalogKey, name.database(), name.table()));
    }
}
