package dev.trinopaimon.plugin.handle;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.semantics.CatalogRules;
import dev.trinopaimon.format.storage.ReadAhead;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.plugin.config.PaimonSessionProperties;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.SchemaTableName;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;

/**
 * Resolves the table names of one transaction. A query gets the same snapshot each time it names a table.
 */
public final class TableHandles
{
    // The engine hides the session's properties from the tables of a view
    private record Use(String queryId, SchemaTableName name, Optional<List<Object>> version, List<Optional<?>> properties) {}

    private record Branch(String queryId, TableName table, String name) {}

    private record NamedTable(String queryId, SchemaTableName name) {}

    private final Catalog catalog;
    private final Map<NamedTable, ReadAhead.Lookup> lookups = new ConcurrentHashMap<>();
    private final Map<NamedTable, Boolean> views = new ConcurrentHashMap<>();
    private final Map<Use, ConnectorTableHandle> handles = new ConcurrentHashMap<>();
    private final Map<NamedTable, PaimonTableHandle> materializedViews = new ConcurrentHashMap<>();
    private final Map<Branch, PaimonTableHandle> latestHandles = new ConcurrentHashMap<>();

    @Inject
    public TableHandles(Catalog catalog)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
    }

    /**
     * Casts a handle, or reports why its table is unreadable.
     */
    public static PaimonTableHandle described(ConnectorTableHandle handle)
    {
        if (handle instanceof BrokenTableHandle broken) {
            throw new TrinoException(broken.failure()::getErrorCode, broken.failure().getRawMessage(), broken.failure());
        }
        return (PaimonTableHandle) handle;
    }

    /**
     * Casts the handle of a statement that uses the table's rows.
     */
    public static PaimonTableHandle readable(ConnectorTableHandle handle)
    {
        PaimonTableHandle table = described(handle);
        if (table.selection() instanceof Selection.DefinitionOnly) {
            throw TableErrors.unsupported(table.table().name(), "use the rows of", "the session has alter_branch set; reset it");
        }
        return table;
    }

    /**
     * For statements that would take all branches with them, while the session means one.
     */
    public static void checkWholeTable(ConnectorSession session, String action, SchemaTableName name)
    {
        if (PaimonSessionProperties.alterBranch(session).isPresent()) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot %s table %s: the session has alter_branch set; reset it".formatted(action, name));
        }
    }

    /**
     * Casts the handle of a statement that commits, which must start from the latest snapshot.
     */
    public static PaimonTableHandle changeable(ConnectorTableHandle handle)
    {
        PaimonTableHandle table = readable(handle);
        if (!(table.selection() instanceof Selection.Latest)) {
            throw TableErrors.unsupported(table.table().name(), "change", "the session reads a past snapshot; reset scan_snapshot_id and scan_timestamp_millis");
        }
        return table;
    }

    public static TableName storedName(ConnectorTableHandle handle)
    {
        return handle instanceof BrokenTableHandle broken ? broken.name() : ((PaimonTableHandle) handle).table().name();
    }

    public Optional<ConnectorTableHandle> find(ConnectorSession session, SchemaTableName name, Optional<ConnectorTableVersion> startVersion, Optional<ConnectorTableVersion> endVersion)
    {
        Optional<SchemaTableName> view = MaterializedViewNames.viewOf(name);
        if (view.isPresent()) {
            // Only a statement that names the view itself gets at its table
            return Optional.<ConnectorTableHandle>ofNullable(materializedViews.get(new NamedTable(session.getQueryId(), view.orElseThrow())));
        }
        return findStored(session, name, startVersion, endVersion).filter(handle -> !isMaterializedView(handle));
    }

    /**
     * The table of a materialized view. The engine asks this before it asks for a table, and both share one look-up.
     */
    public Optional<PaimonTableHandle> findMaterializedView(ConnectorSession session, SchemaTableName name)
    {
        if (DerivedName.parse(name).isPresent()) {
            return Optional.empty();
        }
        Optional<PaimonTableHandle> view = findStored(session, name, Optional.empty(), Optional.empty()).filter(this::isMaterializedView).map(PaimonTableHandle.class::cast);
        view.ifPresent(table -> materializedViews.put(new NamedTable(session.getQueryId(), name), table));
        return view;
    }

    private boolean isMaterializedView(ConnectorTableHandle handle)
    {
        return handle instanceof PaimonTableHandle table && table.table().schemaJson().contains(MaterializedViewNames.OPTION) && MaterializedViewNames.isView(table.table().open(catalog.environment()).schema());
    }

    private Optional<ConnectorTableHandle> findStored(ConnectorSession session, SchemaTableName name, Optional<ConnectorTableVersion> startVersion, Optional<ConnectorTableVersion> endVersion)
    {
        if (startVersion.isPresent()) {
            throw new TrinoException(NOT_SUPPORTED, "A range of versions is not supported; use system.table_changes");
        }
        // Some forms of ALTER TABLE do not notice that a name is a view, and would report a missing table
        DerivedName.parse(name).filter(derived -> derived.suffix().isEmpty() && derived.load(catalog).isPresent()).ifPresent(derived -> {
            throw new TrinoException(NOT_SUPPORTED, "Cannot change %s by this name: set the session property alter_branch, and name the table %s".formatted(name, derived.table()));
        });
        Use use = new Use(
                session.getQueryId(),
                name,
                endVersion.map(version -> ImmutableList.of(version.getPointerType(), version.getVersionType(), version.getVersion())),
                ImmutableList.of(PaimonSessionProperties.scanSnapshotId(session), PaimonSessionProperties.scanTimestampMillis(session), PaimonSessionProperties.alterBranch(session)));
        Supplier<Optional<ConnectorTableHandle>> lookUp = () -> catalog.findTable(name.getSchemaName(), name.getTableName()).flatMap(storedName -> load(session, storedName, endVersion));
        return Optional.ofNullable(handles.computeIfAbsent(use, _ -> (endVersion.isPresent() ? lookUp.get() : readingAhead(session, name, lookUp)).orElse(null)));
    }

    /**
     * Runs one of the steps in which the engine finds out what a name stands for. They share one round of requests.
     */
    public <T> T readingAhead(ConnectorSession session, SchemaTableName name, Supplier<T> step)
    {
        return lookups.computeIfAbsent(new NamedTable(session.getQueryId(), name), _ -> catalog.environment().readAhead().lookUp(new TableName(name.getSchemaName(), name.getTableName()))).run(step);
    }

    /**
     * Asks once for each query, however often the engine does.
     */
    public boolean isView(ConnectorSession session, SchemaTableName name, Predicate<SchemaTableName> lookUp)
    {
        return views.computeIfAbsent(new NamedTable(session.getQueryId(), name), _ -> readingAhead(session, name, () -> lookUp.test(name)));
    }

    public void cleanUp(ConnectorSession session)
    {
        lookups.keySet().removeIf(table -> table.queryId().equals(session.getQueryId()));
        views.keySet().removeIf(view -> view.queryId().equals(session.getQueryId()));
        materializedViews.keySet().removeIf(view -> view.queryId().equals(session.getQueryId()));
        handles.keySet().removeIf(use -> use.queryId().equals(session.getQueryId()));
        latestHandles.keySet().removeIf(branch -> branch.queryId().equals(session.getQueryId()));
    }

    private Optional<ConnectorTableHandle> load(ConnectorSession session, TableName name, Optional<ConnectorTableVersion> version)
    {
        Optional<String> branch = PaimonSessionProperties.alterBranch(session).filter(_ -> version.isEmpty());
        if (branch.isPresent()) {
            // Never a broken handle, which stands for main
            return catalog.loadTable(name).map(table -> TableVersions.latest(TableVersions.branch(table, branch.orElseThrow())).withSelection(new Selection.DefinitionOnly()));
        }
        Function<Table, PaimonTableHandle> latest = table -> latestHandles.computeIfAbsent(new Branch(session.getQueryId(), name, table.paths().branch()), _ -> TableVersions.latest(table));
        try {
            return catalog.loadTable(name).map(table -> {
                PaimonTableHandle handle = version.map(wanted -> TableVersions.of(session, table, wanted, latest)).orElseGet(() -> TableVersions.ofSession(session, table, latest));
                checkRulesFit(table, handle);
                return handle;
            });
        }
        catch (TrinoException e) {
            return Optional.of(new BrokenTableHandle(name, e));
        }
    }

    /**
     * A catalog's rules name today's columns, and would miss one that has been renamed or dropped.
     */
    private void checkRulesFit(Table current, PaimonTableHandle handle)
    {
        if (!CatalogRules.restrict(current.options())) {
            return;
        }
        for (DataField field : handle.table().open(catalog.environment()).schema().fields()) {
            if (current.schema().findField(field.id()).filter(today -> today.name().equals(field.name()) && today.type().equals(field.type())).isEmpty()) {
                throw TableErrors.unsupported(current.name(), "read that version of", "its column '%s' has changed since, so the query-auth rules of the REST catalog do not fit it".formatted(field.name()));
            }
        }
    }
}
