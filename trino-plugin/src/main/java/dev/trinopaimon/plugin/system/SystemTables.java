package dev.trinopaimon.plugin.system;

import com.google.common.collect.Maps;
import com.google.inject.Inject;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.plugin.handle.DerivedName;
import io.trino.plugin.base.classloader.ClassLoaderSafeSystemTable;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static java.util.Objects.requireNonNull;

/**
 * Finds the report that a name such as {@code "orders$health"} stands for.
 */
public final class SystemTables
{
    private final Catalog catalog;
    private final Map<String, TableReport> reports;

    @Inject
    public SystemTables(Catalog catalog, Set<TableReport> reports)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.reports = Maps.uniqueIndex(reports, TableReport::name);
    }

    public boolean covers(DerivedName name)
    {
        return name.suffix().filter(reports::containsKey).isPresent();
    }

    public Optional<SystemTable> find(ConnectorSession session, SchemaTableName name)
    {
        return DerivedName.parse(name).filter(this::covers).flatMap(derived -> derived.load(catalog)
                .map(table -> new ClassLoaderSafeSystemTable(new ReportTable(name, table, session, reports.get(derived.suffix().orElseThrow())), getClass().getClassLoader())));
    }
}
