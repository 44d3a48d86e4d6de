package dev.trinopaimon.plugin.security;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.semantics.CatalogRules;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import io.trino.plugin.base.security.ForwardingConnectorAccessControl;
import io.trino.spi.QueryId;
import io.trino.spi.connector.ColumnSchema;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSecurityContext;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.ViewExpression;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

import static java.util.Objects.requireNonNull;

/**
 * Adds the row filters and column masks of a REST catalog to the catalog's own rules. The engine then applies them wherever it
 * reads the table.
 */
public final class CatalogRuleControl
        extends ForwardingConnectorAccessControl
{
    private final ConnectorAccessControl own;
    private final Catalog catalog;
    // The engine asks several times about each table of a query
    private final Cache<Use, Optional<TableSemantics>> ruledTables = CacheBuilder.newBuilder().maximumSize(1000).expireAfterWrite(Duration.ofMinutes(1)).build();

    private record Use(QueryId query, SchemaTableName table) {}

    private CatalogRuleControl(ConnectorAccessControl own, Catalog catalog)
    {
        this.own = requireNonNull(own, "own is null");
        this.catalog = requireNonNull(catalog, "catalog is null");
    }

    public static ConnectorAccessControl around(ConnectorAccessControl own, Catalog catalog)
    {
        return catalog.environment().services().hasRules() ? new CatalogRuleControl(own, catalog) : own;
    }

    @Override
    protected ConnectorAccessControl delegate()
    {
        return own;
    }

    @Override
    public void checkCanSelectFromColumns(ConnectorSecurityContext context, SchemaTableName name, Optional<String> branch, Set<String> columns)
    {
        own.checkCanSelectFromColumns(context, name, branch, columns);
        checkColumns(context, name, columns);
    }

    @Override
    public void checkCanCreateViewWithSelectFromColumns(ConnectorSecurityContext context, SchemaTableName name, Optional<String> branch, Set<String> columns)
    {
        own.checkCanCreateViewWithSelectFromColumns(context, name, branch, columns);
        checkColumns(context, name, columns);
    }

    @Override
    public List<ViewExpression> getRowFilters(ConnectorSecurityContext context, SchemaTableName name)
    {
        List<ViewExpression> filters = new ArrayList<>(own.getRowFilters(context, name));
        findRuled(context, name).ifPresent(table -> CatalogRules.of(table.options()).filters().forEach(filter -> filters.add(expression(translate(table, sql -> sql.filter(filter))))));
        return filters;
    }

    @Override
    public Map<ColumnSchema, ViewExpression> getColumnMasks(ConnectorSecurityContext context, SchemaTableName name, List<ColumnSchema> columns)
    {
        Map<ColumnSchema, ViewExpression> masks = new HashMap<>(own.getColumnMasks(context, name, columns));
        findRuled(context, name).ifPresent(table -> CatalogRules.of(table.options()).masks().forEach((masked, transform) -> {
            ViewExpression mask = expression(translate(table, sql -> sql.mask(sql.field(masked), transform)));
            columns.stream().filter(column -> column.getName().equals(CatalogNames.lowerCase(masked))).forEach(column -> masks.merge(column, mask, (_, _) -> {
                throw TableErrors.unsupported(table.name(), "read", "both the REST catalog and the access rules mask column '%s'. Remove one of the masks".formatted(masked));
            }));
        }));
        return masks;
    }

    private void checkColumns(ConnectorSecurityContext context, SchemaTableName name, Set<String> columns)
    {
        findRuled(context, name).filter(table -> CatalogRules.of(table.options()).limitsColumns()).ifPresent(table -> {
            List<String> stored = table.schema().fields().stream().map(DataField::name).filter(column -> columns.contains(CatalogNames.lowerCase(column))).toList();
            if (!CatalogRules.of(table.options()).cover(catalog.environment().services().authorize(table.name(), stored))) {
                throw TableErrors.unsupported(table.name(), "read", "the REST catalog gives rules for these columns that it does not give for the table. Use Flink or Spark");
            }
        });
    }

    private Optional<TableSemantics> findRuled(ConnectorSecurityContext context, SchemaTableName name)
    {
        Use use = new Use(context.getQueryId(), name);
        return Optional.ofNullable(ruledTables.getIfPresent(use)).orElseGet(() -> {
            Optional<TableSemantics> ruled = findTable(name).flatMap(catalog::loadTable).map(Table::semantics).filter(table -> CatalogRules.restrict(table.options()));
            ruledTables.put(use, ruled);
            return ruled;
        });
    }

    /**
     * The engine also asks about views, for which no listing of tables is worth its time.
     */
    private Optional<TableName> findTable(SchemaTableName name)
    {
        TableName spelled = new TableName(name.getSchemaName(), name.getTableName());
        if (catalog.isKnownName(spelled)) {
            return Optional.of(spelled);
        }
        return catalog.findView(spelled.database(), spelled.table()).isPresent() ? Optional.empty() : catalog.findTable(spelled.database(), spelled.table());
    }

    private static String translate(TableSemantics table, Function<RuleSql, String> translation)
    {
        try {
            return translation.apply(new RuleSql(table.schema()));
        }
        catch (IllegalArgumentException | NoSuchElementException e) {
            throw TableErrors.unsupported(table.name(), "read", "a query-auth rule of the REST catalog has no translation to SQL: %s. Change the rule, or use Flink or Spark".formatted(e.getMessage()));
        }
    }

    private static ViewExpression expression(String sql)
    {
        return ViewExpression.builder().expression(sql).build();
    }
}
