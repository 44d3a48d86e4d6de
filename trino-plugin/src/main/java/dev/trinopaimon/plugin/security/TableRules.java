package dev.trinopaimon.plugin.security;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import dev.trinopaimon.plugin.handle.DerivedName;
import dev.trinopaimon.plugin.handle.MaterializedViewNames;
import dev.trinopaimon.plugin.handle.TableVersions;
import dev.trinopaimon.plugin.history.TableChangesFunction;
import dev.trinopaimon.plugin.history.TableViews;
import dev.trinopaimon.plugin.system.SystemTables;
import io.trino.plugin.base.security.ForwardingConnectorAccessControl;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnSchema;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSecurityContext;
import io.trino.spi.connector.SchemaRoutineName;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.AccessDeniedException;
import io.trino.spi.security.ViewExpression;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;

/**
 * Makes the rules of a table stand for its system tables and branches, so that those need no rules of their own.
 * Which columns they give away is checked when they are read: by {@code TableAccess}, or by the engine for {@link TableViews}.
 */
public final class TableRules
        extends ForwardingConnectorAccessControl
{
    private final ConnectorAccessControl rules;
    private final SystemTables systemTables;
    private final Predicate<SchemaTableName> isStoredView;

    public TableRules(ConnectorAccessControl rules, SystemTables systemTables, Predicate<SchemaTableName> isStoredView)
    {
        this.rules = requireNonNull(rules, "rules is null");
        this.systemTables = requireNonNull(systemTables, "systemTables is null");
        this.isStoredView = requireNonNull(isStoredView, "isStoredView is null");
    }

    @Override
    protected ConnectorAccessControl delegate()
    {
        return rules;
    }

    @Override
    public void checkCanSelectFromColumns(ConnectorSecurityContext context, SchemaTableName name, Optional<String> branch, Set<String> columns)
    {
        checkNoVersion(name, branch);
        checkNoStorage(name);
        rules.checkCanSelectFromColumns(context, governing(name), branch.map(TableVersions::branchOf), isDerived(name) ? ImmutableSet.of() : columns);
    }

    @Override
    public void checkCanCreateViewWithSelectFromColumns(ConnectorSecurityContext context, SchemaTableName name, Optional<String> branch, Set<String> columns)
    {
        checkNoVersion(name, branch);
        checkNoStorage(name);
        rules.checkCanCreateViewWithSelectFromColumns(context, governing(name), branch.map(TableVersions::branchOf), isDerived(name) ? ImmutableSet.of() : columns);
    }

    @Override
    public void checkCanShowColumns(ConnectorSecurityContext context, SchemaTableName name)
    {
        rules.checkCanShowColumns(context, governing(name));
    }

    @Override
    public void checkCanInsertIntoTable(ConnectorSecurityContext context, SchemaTableName name, Optional<String> branch)
    {
        checkNoStorage(name);
        rules.checkCanInsertIntoTable(context, name, branch);
    }

    @Override
    public Set<SchemaTableName> filterTables(ConnectorSecurityContext context, Set<SchemaTableName> names)
    {
        Set<SchemaTableName> visible = rules.filterTables(context, names.stream().map(this::governing).collect(toImmutableSet()));
        return names.stream().filter(name -> visible.contains(governing(name))).collect(toImmutableSet());
    }

    @Override
    public Map<SchemaTableName, Set<String>> filterColumns(ConnectorSecurityContext context, Map<SchemaTableName, Set<String>> columns)
    {
        Map<SchemaTableName, Set<String>> visible = new HashMap<>(rules.filterColumns(context, Maps.filterKeys(columns, name -> !isDerived(name))));
        Maps.filterKeys(columns, this::isDerived).forEach((name, names) ->
                visible.put(name, rules.filterColumns(context, ImmutableMap.of(governing(name), names)).getOrDefault(governing(name), ImmutableSet.of())));
        return visible;
    }

    /**
     * A rule whose pattern also matches a derived name must not filter or mask a second time.
     */
    @Override
    public List<ViewExpression> getRowFilters(ConnectorSecurityContext context, SchemaTableName name)
    {
        return isDerived(name) ? ImmutableList.of() : rules.getRowFilters(context, name);
    }

    @Override
    public Map<ColumnSchema, ViewExpression> getColumnMasks(ConnectorSecurityContext context, SchemaTableName name, List<ColumnSchema> columns)
    {
        return isDerived(name) ? ImmutableMap.of() : rules.getColumnMasks(context, name, columns);
    }

    @Override
    public boolean canExecuteFunction(ConnectorSecurityContext context, SchemaRoutineName function)
    {
        return function.equals(TableChangesFunction.NAME) || rules.canExecuteFunction(context, function);
    }

    @Override
    public boolean canCreateViewWithExecuteFunction(ConnectorSecurityContext context, SchemaRoutineName function)
    {
        return function.equals(TableChangesFunction.NAME) || rules.canCreateViewWithExecuteFunction(context, function);
    }

    /**
     * The engine ignores {@code FOR VERSION AS OF 'name'} on a view, and tells nobody but the access control.
     */
    private void checkNoVersion(SchemaTableName name, Optional<String> version)
    {
        if (version.isEmpty()) {
            return;
        }
        String refusal = "Cannot read %s at version '%s': only a table has versions; ".formatted(name, version.orElseThrow());
        if (isDerived(name)) {
            throw new TrinoException(NOT_SUPPORTED, refusal + "put FOR VERSION AS OF on table %s, as 'branch/version' for a branch, or set the session property scan_snapshot_id".formatted(governing(name)));
        }
        if (isStoredView.test(name)) {
            throw new TrinoException(NOT_SUPPORTED, refusal + "put FOR VERSION AS OF on the tables in the view's query");
        }
    }

    /**
     * By that name the rules of the materialized view would not apply.
     */
    private static void checkNoStorage(SchemaTableName name)
    {
        MaterializedViewNames.viewOf(name).ifPresent(view -> {
            throw new AccessDeniedException("Cannot use %s directly; use materialized view %s".formatted(name, view));
        });
    }

    private boolean isDerived(SchemaTableName name)
    {
        return !governing(name).equals(name);
    }

    private SchemaTableName governing(SchemaTableName name)
    {
        return DerivedName.parse(name).filter(derived -> TableViews.covers(derived) || systemTables.covers(derived)).map(DerivedName::table).orElse(name);
    }
}
