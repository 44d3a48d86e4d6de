package dev.trinopaimon.plugin.view;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.inject.Inject;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.FieldIds;
import dev.trinopaimon.format.model.View;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.plugin.type.SqlTypes;
import dev.trinopaimon.plugin.type.SupportedTypes;
import io.airlift.json.JsonCodec;
import io.trino.spi.TrinoException;
import io.trino.spi.catalog.CatalogName;
import io.trino.spi.connector.CatalogSchemaName;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeId;
import io.trino.spi.type.TypeManager;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.format.CatalogNames.lowerCase;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;

/**
 * Converts between Trino's views and Paimon's. What only Trino needs, such as the owner and the exact types, goes into options.
 */
public final class ViewDefinitions
{
    private static final String DIALECT = "trino";
    private static final String TYPES = "trino.column-types";
    private static final String CATALOG = "trino.catalog";
    private static final String SCHEMA = "trino.schema";
    private static final String PATH = "trino.path";
    private static final String OWNER = "trino.owner";
    private static final String SECURITY = "trino.security";
    private static final String DEFINER = "definer";

    private static final JsonCodec<List<String>> TYPES_CODEC = JsonCodec.listJsonCodec(String.class);
    private static final JsonCodec<List<CatalogSchemaName>> PATH_CODEC = JsonCodec.listJsonCodec(CatalogSchemaName.class);

    private final TypeManager typeManager;
    private final String catalogName;

    @Inject
    public ViewDefinitions(TypeManager typeManager, CatalogName catalogName)
    {
        this.typeManager = requireNonNull(typeManager, "typeManager is null");
        this.catalogName = catalogName.toString();
    }

    View toPaimon(ConnectorViewDefinition definition)
    {
        Map<String, String> options = new TreeMap<>();
        options.put(TYPES, TYPES_CODEC.toJson(Lists.transform(definition.getColumns(), column -> column.getType().getId())));
        options.put(SECURITY, definition.isRunAsInvoker() ? "invoker" : DEFINER);
        definition.getCatalog().ifPresent(catalog -> options.put(CATALOG, catalog));
        definition.getSchema().ifPresent(schema -> options.put(SCHEMA, schema));
        definition.getOwner().ifPresent(owner -> options.put(OWNER, owner));
        if (!definition.getPath().isEmpty()) {
            options.put(PATH, PATH_CODEC.toJson(definition.getPath()));
        }
        List<DataField> fields = Lists.transform(definition.getColumns(), column -> new DataField(0, column.getName(), nearestType(column.getType()), column.getComment(), Optional.empty()));
        return new View(new FieldIds(-1).assign(fields), definition.getOriginalSql(), ImmutableMap.of(DIALECT, definition.getOriginalSql()), definition.getComment(), options);
    }

    /**
     * A view that another engine made runs as its invoker, in its own schema.
     */
    ConnectorViewDefinition toTrino(TableName name, View view)
    {
        Map<String, String> options = view.options();
        if (!options.containsKey(TYPES)) {
            // The same text can mean something else in Flink or Spark
            String sql = Optional.ofNullable(view.dialects().get(DIALECT))
                    .orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "Cannot use view %s: another engine made it, and it has no query in the dialect '%s'".formatted(name, DIALECT)));
            return new ConnectorViewDefinition(sql, Optional.of(catalogName), Optional.of(lowerCase(name.database())), columns(view), view.comment(), Optional.empty(), true, ImmutableList.of());
        }
        try {
            return new ConnectorViewDefinition(
                    view.dialects().getOrDefault(DIALECT, view.query()),
                    Optional.ofNullable(options.get(CATALOG)),
                    Optional.ofNullable(options.get(SCHEMA)),
                    columns(view),
                    view.comment(),
                    Optional.ofNullable(options.get(OWNER)),
                    !DEFINER.equals(options.get(SECURITY)),
                    PATH_CODEC.fromJson(options.getOrDefault(PATH, "[]")));
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(PAIMON_BAD_METADATA, "Cannot read view %s: its options are invalid: %s".formatted(name, e.getMessage()), e);
        }
    }

    public List<ConnectorViewDefinition.ViewColumn> columns(View view)
    {
        List<TypeId> types = view.options().containsKey(TYPES)
                ? Lists.transform(TYPES_CODEC.fromJson(view.options().get(TYPES)), TypeId::of)
                : Lists.transform(view.fields(), field -> SqlTypes.toSql(field.type()).getTypeId());
        checkArgument(types.size() == view.fields().size(), "%s lists %s types for %s columns", TYPES, types.size(), view.fields().size());
        // The engine would fail a whole listing for a type that it does not know
        types.forEach(typeManager::getType);
        return Streams.zip(view.fields().stream(), types.stream(), (field, type) -> new ConnectorViewDefinition.ViewColumn(field.name(), type, field.description()))
                .collect(toImmutableList());
    }

    private DataType nearestType(TypeId id)
    {
        Type type = typeManager.getType(id);
        try {
            return SqlTypes.fromSql(SupportedTypes.replacement(type).orElse(type), () -> 0);
        }
        catch (TrinoException _) {
            // Only other engines look at this type
            return ScalarType.STRING;
        }
    }
}
