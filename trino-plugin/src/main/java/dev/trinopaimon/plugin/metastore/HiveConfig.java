package dev.trinopaimon.plugin.metastore;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.ConfigSecuritySensitive;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.Pattern;

import javax.net.ssl.SSLContext;

import java.util.Optional;

public final class HiveConfig
{
    private boolean locationInProperties;
    private Optional<String> servicePrincipal = Optional.empty();
    private boolean tlsEnabled;
    private Optional<String> trustStorePath = Optional.empty();
    private Optional<String> trustStorePassword = Optional.empty();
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

    public boolean isTlsEnabled()
    {
        return tlsEnabled;
    }

    @Config("hive.metastore.use.SSL")
    @ConfigDescription("Reach the metastore over TLS")
    public HiveConfig setTlsEnabled(boolean tlsEnabled)
    {
        this.tlsEnabled = tlsEnabled;
        return this;
    }

    public Optional<String> getTrustStorePath()
    {
        return trustStorePath;
    }

    @Config("hive.metastore.truststore.path")
    @ConfigDescription("PEM, PKCS #12 or JKS file with the certificates to trust, in place of the JVM's")
    public HiveConfig setTrustStorePath(String trustStorePath)
    {
        this.trustStorePath = Optional.ofNullable(trustStorePath);
        return this;
    }

    public Optional<String> getTrustStorePassword()
    {
        return trustStorePassword;
    }

    @Config("hive.metastore.truststore.password")
    @ConfigDescription("Password of the trust store")
    @ConfigSecuritySensitive
    public HiveConfig setTrustStorePassword(String trustStorePassword)
    {
        this.trustStorePassword = Optional.ofNullable(trustStorePassword);
        return this;
    }

    @AssertTrue(message = "hive.metastore.truststore.path needs hive.metastore.use.SSL=true")
    public boolean isTrustStoreUsed()
    {
        return tlsEnabled || trustStorePath.isEmpty();
    }

    Optional<SSLContext> toTls()
    {
        return tlsEnabled ? Optional.of(TrustStores.load("hive.metastore.truststore.path", trustStorePath, trustStorePassword)) : Optional.empty();
    }
}
