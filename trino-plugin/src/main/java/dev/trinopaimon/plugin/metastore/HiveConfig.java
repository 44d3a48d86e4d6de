package dev.trinopaimon.plugin.metastore;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.Pattern;

import java.util.Optional;

public final class HiveConfig
{
    private boolean locationInProperties;
    private Optional<String> servicePrincipal = Optional.empty();
    private Optional<String> hiveCatalogName = Optional.empty();

    public boolean isLocationInProperties()
    {
        return locationInProperties;
    }

    @Config("location-in-properties")
    @ConfigDescription("Register locations as parameters, for a metastore that cannot reach the store")
    public HiveConfig setLocationInProperties(boolean locationInProperties)
    {
        this.locationInProperties = locationInProperties;
        return this;
    }

    public Optional<@Pattern(regexp = "[^/@]+/[^/@]+@[^/@]+", message = "must be a principal such as hive/_HOST@EXAMPLE.COM") String> getServicePrincipal()
    {
        return servicePrincipal;
    }

    @Config("hive.metastore.kerberos.principal")
    @ConfigDescription("Principal of a metastore that requires Kerberos")
    public HiveConfig setServicePrincipal(String servicePrincipal)
    {
        this.servicePrincipal = Optional.ofNullable(servicePrincipal);
        return this;
    }

    public Optional<String> getHiveCatalogName()
    {
        return hiveCatalogName;
    }

    @Config("paimon.hive-catalog-name")
    @ConfigDescription("Catalog to which the metastore's other tables are redirected")
    public HiveConfig setHiveCatalogName(String hiveCatalogName)
    {
        this.hiveCatalogName = Optional.ofNullable(hiveCatalogName);
        return this;
    }
}
