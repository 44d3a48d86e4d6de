package dev.trinopaimon.plugin.metastore;

import dev.trinopaimon.catalogs.rest.RestOptions;
import dev.trinopaimon.catalogs.rest.auth.RestAuthentication;
import dev.trinopaimon.plugin.storage.StoreProperties;
import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.ConfigSecuritySensitive;
import jakarta.validation.constraints.Pattern;

import javax.net.ssl.SSLContext;

import java.util.Optional;

public final class RestConfig
{
    private Optional<String> token = Optional.empty();
    private String tokenProvider = "bear";
    private Optional<String> prefix = Optional.empty();
    private Optional<Boolean> dataTokens = Optional.empty();
    private Optional<String> trustStorePath = Optional.empty();
    private Optional<String> trustStorePassword = Optional.empty();

    public Optional<String> getToken()
    {
        return token;
    }

    @Config("token")
    @ConfigDescription("Bearer token for the REST catalog")
    @ConfigSecuritySensitive
    public RestConfig setToken(String token)
    {
        this.token = Optional.ofNullable(token);
        return this;
    }

    @Pattern(regexp = "(?i)bear(er)?|dlf", message = "must be 'bear' for a bearer token, or 'dlf'")
    public String getTokenProvider()
    {
        return tokenProvider;
    }

    @Config("token.provider")
    @ConfigDescription("How requests are authenticated: bear or dlf")
    public RestConfig setTokenProvider(String tokenProvider)
    {
        this.tokenProvider = tokenProvider.strip();
        return this;
    }

    public Optional<String> getPrefix()
    {
        return prefix;
    }

    @Config(RestOptions.PREFIX)
    @ConfigDescription("The part of each path that names the catalog, for a server that does not give it")
    public RestConfig setPrefix(String prefix)
    {
        this.prefix = Optional.ofNullable(prefix);
        return this;
    }

    public Optional<Boolean> getDataTokens()
    {
        return dataTokens;
    }

    @Config(RestOptions.DATA_TOKENS)
    @ConfigDescription("Reach each table's files with the credentials that the catalog gives for it")
    public RestConfig setDataTokens(Boolean dataTokens)
    {
        this.dataTokens = Optional.ofNullable(dataTokens);
        return this;
    }

    public Optional<String> getTrustStorePath()
    {
        return trustStorePath;
    }

    @Config("paimon.rest.trust-store-path")
    @ConfigDescription("PEM, PKCS #12 or JKS file with the certificates to trust, in place of the JVM's")
    public RestConfig setTrustStorePath(String trustStorePath)
    {
        this.trustStorePath = Optional.ofNullable(trustStorePath);
        return this;
    }

    public Optional<String> getTrustStorePassword()
    {
        return trustStorePassword;
    }

    @Config("paimon.rest.trust-store-password")
    @ConfigDescription("Password of the trust store")
    @ConfigSecuritySensitive
    public RestConfig setTrustStorePassword(String trustStorePassword)
    {
        this.trustStorePassword = Optional.ofNullable(trustStorePassword);
        return this;
    }

    boolean isDlf()
    {
        return tokenProvider.equalsIgnoreCase("dlf");
    }

    RestAuthentication toBearerAuthentication()
    {
        return token.map(value -> StoreProperties.parse("token", () -> RestAuthentication.bearer(value))).orElse(RestAuthentication.NONE);
    }

    SSLContext toTls()
    {
        return TrustStores.load("paimon.rest.trust-store-path", trustStorePath, trustStorePassword);
    }
}
