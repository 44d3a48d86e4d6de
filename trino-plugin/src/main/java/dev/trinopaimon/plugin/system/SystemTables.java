package dev.trinopaimon.plugin.system;

import com.google.common.collect.Maps;
import com.google.inject.Inject;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.plugin.config.CatalogFile;
import dev.trinopaimon.plugin.config.PaimonConfig;
import dev.trinopaimon.plugin.handle.DerivedName;
import io.trino.plugin.base.classloader.ClassLoaderSafeSystemTable;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

/**
 * Finds the report that a name such as {@code "orders$health"} stands for.
 */
public final class SystemTables
{
    private final Catalog catalog;
    private final Map<String, TableReport> reports;
    private final CatalogOptionsTable catalogOptions;

    @Inject
    public SystemTables(Catalog catalog, Set<TableReport> reports, CatalogFile file, PaimonConfig config)
    {
        this.catalogOptions = new CatalogOptionsTable(file, config.isCatalogOptionsTableEnabled());
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.reports = Maps.uniqueIndex(reports, TableReport::name);
    }

    public boolean covers(DerivedName name)
    {
        return name.suffix().filter(reports::containsKey).isPresent();
    }

    /**
     * The tables of the schema {@code sys}.
     */
    public Set<SystemTable> ofCatalog()
    {
        return Stream.of(
                        new CatalogTable("tables", CatalogReports.tables(), catalog),
                        new CatalogTable("partitions", CatalogReports.partitions(), catalog),
                        new CatalogTable("all_table_options", reports.get("options"), catalog),
                        new CatalogTable("health", reports.get("health"), catalog),
                        catalogOptions)
                .map(table -> new ClassLoaderSafeSystemTable(table, getClass().getClassLoader()))
                .collect(toImmutableSet());
    }

    public Optional<SystemTable> find(ConnectorSession session, SchemaTableName name)
    {
        return DerivedName.parse(name).filter(this::covers).flatMap(derived -> derived.load(catalog)
                .map(table -> new ClassLoaderSafeSystemTable(new ReportTable(name, table, session, reports.get(derived.suffix().orElseThrow())), getClass().getClassLoader())));
    }
}
