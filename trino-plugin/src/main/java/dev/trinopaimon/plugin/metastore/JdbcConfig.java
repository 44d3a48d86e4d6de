package dev.trinopaimon.plugin.metastore;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;

public final class JdbcConfig
{
    private String catalogKey = "jdbc";

    public String getCatalogKey()
    {
        return catalogKey;
    }

    @Config("catalog-key")
    @ConfigDescription("Tells apart the catalogs that share one database")
    public JdbcConfig setCatalogKey(String catalogKey)
    {
        this.catalogKey = catalogKey;
        return this;
    }
}
