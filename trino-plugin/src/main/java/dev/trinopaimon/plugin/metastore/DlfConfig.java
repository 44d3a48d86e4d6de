package dev.trinopaimon.plugin.metastore;

import dev.trinopaimon.catalogs.rest.auth.DlfAlgorithm;
import dev.trinopaimon.catalogs.rest.auth.DlfAuthentication;
import dev.trinopaimon.catalogs.rest.auth.DlfKeys;
import dev.trinopaimon.catalogs.rest.auth.RestAuthentication;
import dev.trinopaimon.plugin.storage.StoreProperties;
import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.ConfigSecuritySensitive;

import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

import static java.util.Locale.ENGLISH;

/**
 * Paimon's options for {@code token.provider=dlf}.
 */
public final class DlfConfig
{
    private Optional<String> region = Optional.empty();
    private Optional<DlfAlgorithm> signingAlgorithm = Optional.empty();
    private Optional<String> accessKeyId = Optional.empty();
    private Optional<String> accessKeySecret = Optional.empty();
    private Optional<String> securityToken = Optional.empty();
    private Optional<String> tokenPath = Optional.empty();
    private Optional<String> tokenLoader = Optional.empty();

    public Optional<String> getRegion()
    {
        return region;
    }

    @Config("dlf.region")
    @ConfigDescription("Region of the service; by default the one in uri")
    public DlfConfig setRegion(String region)
    {
        this.region = Optional.ofNullable(region);
        return this;
    }

    public Optional<DlfAlgorithm> getSigningAlgorithm()
    {
        return signingAlgorithm;
    }

    @Config("dlf.signing-algorithm")
    @ConfigDescription("default, openapi or openapi-v4; by default it follows from uri")
    public DlfConfig setSigningAlgorithm(DlfAlgorithm signingAlgorithm)
    {
        this.signingAlgorithm = Optional.ofNullable(signingAlgorithm);
        return this;
    }

    public Optional<String> getAccessKeyId()
    {
        return accessKeyId;
    }

    @Config("dlf.access-key-id")
    @ConfigDescription("Id of the access key")
    @ConfigSecuritySensitive
    public DlfConfig setAccessKeyId(String accessKeyId)
    {
        this.accessKeyId = Optional.ofNullable(accessKeyId);
        return this;
    }

    public Optional<String> getAccessKeySecret()
    {
        return accessKeySecret;
    }

    @Config("dlf.access-key-secret")
    @ConfigDescription("Secret of the access key")
    @ConfigSecuritySensitive
    public DlfConfig setAccessKeySecret(String accessKeySecret)
    {
        this.accessKeySecret = Optional.ofNullable(accessKeySecret);
        return this;
    }

    public Optional<String> getSecurityToken()
    {
        return securityToken;
    }

    @Config("dlf.security-token")
    @ConfigDescription("Token that goes with a temporary access key")
    @ConfigSecuritySensitive
    public DlfConfig setSecurityToken(String securityToken)
    {
        this.securityToken = Optional.ofNullable(securityToken);
        return this;
    }

    public Optional<String> getTokenPath()
    {
        return tokenPath;
    }

    @Config("dlf.token-path")
    @ConfigDescription("JSON file with an access key, which another program may renew")
    public DlfConfig setTokenPath(String tokenPath)
    {
        this.tokenPath = Optional.ofNullable(tokenPath);
        return this;
    }

    public Optional<String> getTokenLoader()
    {
        return tokenLoader;
    }

    @Config("dlf.token-loader")
    @ConfigDescription("Only local_file, which reads dlf.token-path")
    public DlfConfig setTokenLoader(String tokenLoader)
    {
        this.tokenLoader = Optional.ofNullable(tokenLoader);
        return this;
    }

    RestAuthentication toAuthentication(URI address)
    {
        Supplier<DlfKeys> keys = toKeys();
        return StoreProperties.parse("dlf.region", () -> new DlfAuthentication(address, signingAlgorithm, region.map(name -> name.strip().toLowerCase(ENGLISH)), keys));
    }

    /**
     * As in Paimon, a file counts before keys that are given directly.
     */
    private Supplier<DlfKeys> toKeys()
    {
        String ways = "dlf.access-key-id and dlf.access-key-secret, or dlf.token-path";
        tokenLoader.filter(loader -> !loader.strip().equalsIgnoreCase("local_file")).ifPresent(loader -> {
            throw StoreProperties.invalid("dlf.token-loader", "the loader '%s' is not supported. Remove it, and set %s".formatted(loader, ways));
        });
        if (tokenLoader.isPresent() || tokenPath.isPresent()) {
            return DlfKeys.inFile(Path.of(tokenPath.orElseThrow(() -> StoreProperties.invalid("dlf.token-loader", "it needs dlf.token-path"))));
        }
        if (accessKeyId.isEmpty() || accessKeySecret.isEmpty()) {
            throw StoreProperties.invalid("token.provider", "'dlf' needs " + ways);
        }
        DlfKeys keys = StoreProperties.parse("dlf.access-key-id", () -> new DlfKeys(accessKeyId.orElseThrow(), accessKeySecret.orElseThrow(), securityToken));
        return () -> keys;
    }
}
