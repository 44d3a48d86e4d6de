package dev.trinopaimon.plugin.config;

import com.google.common.collect.ImmutableList;
import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;

import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

public final class PaimonConfig
{
    private Optional<String> warehouse = Optional.empty();
    private MetastoreKind metastore = MetastoreKind.FILESYSTEM;
    private boolean cacheEnabled = true;
    private DataSize metadataCacheMaxSize = DataSize.ofBytes(Runtime.getRuntime().maxMemory() / 20);
    private boolean catalogOptionsTableEnabled;
    private TableType tableType = TableType.MANAGED;
    private boolean registerTableEnabled;
    private String timeZone = ZoneId.systemDefault().getId();
    private List<String> externalLocations = ImmutableList.of();

    public Optional<String> getWarehouse()
    {
        return warehouse;
    }

    @Config("warehouse")
    @ConfigDescription("Directory that holds the databases")
    public PaimonConfig setWarehouse(String warehouse)
    {
        this.warehouse = Optional.ofNullable(warehouse);
        return this;
    }

    public MetastoreKind getMetastore()
    {
        return metastore;
    }

    @Config("metastore")
    @ConfigDescription("Where databases and tables are registered")
    public PaimonConfig setMetastore(MetastoreKind metastore)
    {
        this.metastore = metastore;
        return this;
    }

    public boolean isCacheEnabled()
    {
        return cacheEnabled;
    }

    @Config("cache-enabled")
    @ConfigDescription("Keep decoded manifests in memory")
    public PaimonConfig setCacheEnabled(boolean cacheEnabled)
    {
        this.cacheEnabled = cacheEnabled;
        return this;
    }

    public DataSize getMetadataCacheMaxSize()
    {
        return metadataCacheMaxSize;
    }

    @Config("paimon.metadata-cache.max-size")
    @ConfigDescription("Memory for decoded manifests on each node")
    public PaimonConfig setMetadataCacheMaxSize(DataSize metadataCacheMaxSize)
    {
        this.metadataCacheMaxSize = metadataCacheMaxSize;
        return this;
    }

    public String getTimeZone()
    {
        return timeZone;
    }

    @Config("paimon.time-zone")
    @ConfigDescription("Zone of the other engines' JVMs, on which some of Paimon's files depend")
    public PaimonConfig setTimeZone(String timeZone)
    {
        this.timeZone = timeZone;
        return this;
    }

    public List<String> getExternalLocations()
    {
        return externalLocations;
    }

    @Config("paimon.external-locations")
    @ConfigDescription("Directories outside the warehouse in which tables may keep data files")
    public PaimonConfig setExternalLocations(List<String> externalLocations)
    {
        this.externalLocations = ImmutableList.copyOf(externalLocations);
        return this;
    }

    public boolean isCatalogOptionsTableEnabled()
    {
        return catalogOptionsTableEnabled;
    }

    @Config("catalog-options-table.enabled")
    @ConfigDescription("Show the catalog's properties, without secrets, in sys.catalog_options")
    public PaimonConfig setCatalogOptionsTableEnabled(boolean catalogOptionsTableEnabled)
    {
        this.catalogOptionsTableEnabled = catalogOptionsTableEnabled;
        return this;
    }

    public TableType getTableType()
    {
        return tableType;
    }

    @Config("table.type")
    @ConfigDescription("Whether new tables in a Hive metastore are managed, or external so that DROP TABLE keeps their files")
    public PaimonConfig setTableType(TableType tableType)
    {
        this.tableType = tableType;
        return this;
    }

    public boolean isRegisterTableEnabled()
    {
        return registerTableEnabled;
    }

    @Config("paimon.register-table-procedure.enabled")
    @ConfigDescription("Let users enter any table that the catalog can reach under a name of their own")
    public PaimonConfig setRegisterTableEnabled(boolean registerTableEnabled)
    {
        this.registerTableEnabled = registerTableEnabled;
        return this;
    }

    public enum TableType
    {
        MANAGED,
        EXTERNAL,
    }
}
