package dev.trinopaimon.plugin.view;

import com.google.common.collect.Streams;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.plugin.handle.MaterializedViewNames;
import io.airlift.json.JsonCodec;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.CatalogSchemaName;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.TypeId;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;

/**
 * The definition of a materialized view. It is an option of the table that has the view's name and rows, which other engines read as any other.
 *
 * @param types those of the query, which the table's columns may only approximate
 */
public record StoredMaterializedView(
        String sql,
        Optional<String> catalog,
        Optional<String> schema,
        List<CatalogSchemaName> path,
        List<String> types,
        Optional<String> gracePeriod,
        Optional<ConnectorMaterializedViewDefinition.WhenStaleBehavior> whenStale,
        Optional<String> owner)
{
    private static final JsonCodec<StoredMaterializedView> CODEC = JsonCodec.jsonCodec(StoredMaterializedView.class);

    public static StoredMaterializedView of(ConnectorMaterializedViewDefinition view)
    {
        return new StoredMaterializedView(
                view.getOriginalSql(),
                view.getCatalog(),
                view.getSchema(),
                view.getPath(),
                view.getColumns().stream().map(column -> column.getType().getId()).toList(),
                view.getGracePeriod().map(Duration::toString),
                view.getWhenStaleBehavior(),
                view.getOwner());
    }

    public static Optional<StoredMaterializedView> in(TableSemantics table)
    {
        try {
            return Optional.ofNullable(table.schema().options().get(MaterializedViewNames.OPTION)).map(CODEC::fromJson);
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(PAIMON_BAD_METADATA, "Cannot read materialized view %s: option '%s' is invalid. Remove it in Flink or Spark, and drop the table".formatted(table.name(), MaterializedViewNames.OPTION), e);
        }
    }

    public String toJson()
    {
        return CODEC.toJson(this);
    }

    public StoredMaterializedView withOwner(String user)
    {
        return new StoredMaterializedView(sql, catalog, schema, path, types, gracePeriod, whenStale, Optional.of(user));
    }

    public List<ConnectorMaterializedViewDefinition.Column> columns(TableSemantics table)
    {
        return Streams.zip(table.schema().fields().stream(), types.stream(), (field, type) -> new ConnectorMaterializedViewDefinition.Column(field.name(), TypeId.of(type), field.description())).toList();
    }

    public ConnectorMaterializedViewDefinition toDefinition(String catalogName, TableSemantics table)
    {
        return new ConnectorMaterializedViewDefinition(
                sql,
                Optional.of(new CatalogSchemaTableName(catalogName, MaterializedViewNames.storageOf(new SchemaTableName(table.name().database(), table.name().table())))),
                catalog,
                schema,
                columns(table),
                gracePeriod.map(Duration::parse),
                whenStale,
                table.schema().comment(),
                owner,
                path);
    }
}
