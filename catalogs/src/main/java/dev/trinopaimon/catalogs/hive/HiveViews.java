package dev.trinopaimon.catalogs.hive;

import com.google.common.base.Strings;
import dev.trinopaimon.catalogs.MetastoreValues;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.codec.ViewJson;
import dev.trinopaimon.format.model.View;
import dev.trinopaimon.format.store.ViewStore;
import io.trino.hive.thrift.metastore.Table;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;

import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Views made through this connector. Hive's entry has no place for the dialect of a query, so those of other engines
 * cannot be told from HiveQL and count as foreign.
 */
record HiveViews(HiveEntries entries)
        implements ViewStore
{
    private static final String MARK = "paimon.view-schema-in-original-text";

    static boolean isOurs(Table entry)
    {
        return HiveTables.VIEW_TYPE.equals(entry.getTableType()) && HiveTables.parameter(entry, MARK).isPresent();
    }

    @Override
    public List<String> list(String database)
    {
        return entries.list(database, client -> client.getTablesByType(database, "*", HiveTables.VIEW_TYPE), HiveViews::isOurs);
    }

    @Override
    public List<String> listCandidates(String database, String name)
    {
        // The metastore keeps all names in lower case
        return entries.find(new TableName(database, name)).filter(HiveViews::isOurs).map(Table::getTableName).stream().collect(toImmutableList());
    }

    @Override
    public Optional<View> load(TableName name)
    {
        return entries.find(name).filter(HiveViews::isOurs).map(entry -> MetastoreValues.view(name, () -> Json.parse(Strings.nullToEmpty(entry.getViewOriginalText()))));
    }

    @Override
    public boolean create(TableName name, View view)
    {
        return entries.create(describe(HiveTables.newEntry(name, HiveTables.VIEW_TYPE), view));
    }

    @Override
    public void replace(TableName name, View view)
    {
        entries.alter(name, describe(get(name), view));
    }

    @Override
    public boolean rename(TableName source, TableName target)
    {
        return entries.rename(source, target);
    }

    @Override
    public void drop(TableName name)
    {
        get(name);
        entries.drop(name);
    }

    private Table get(TableName name)
    {
        return entries.find(name).filter(HiveViews::isOurs).orElseThrow(() -> new ViewNotFoundException(new SchemaTableName(name.database(), name.table())));
    }

    private static Table describe(Table entry, View view)
    {
        entry.putToParameters(MARK, "true");
        entry.getSd().setCols(HiveTables.columns(view.fields()));
        return entry.setViewOriginalText(ViewJson.write(view).toString()).setViewExpandedText(view.query());
    }
}
