package dev.trinopaimon.plugin.metastore;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.ConfigSecuritySensitive;
import jakarta.validation.constraints.Pattern;

import java.util.Optional;

public final class RestConfig
{
    private Optional<String> token = Optional.empty();
    private String tokenProvider = "bear";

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

    @Pattern(regexp = "(?i)bear(er)?", message = "must be 'bear': only bearer tokens are supported")
    public String getTokenProvider()
    {
        return tokenProvider;
    }

    @Config("token.provider")
    @ConfigDescription("Kind of token")
    public RestConfig setTokenProvider(String tokenProvider)
    {
        this.tokenProvider = tokenProvider;
        return this;
    }
}
