package dev.trinopaimon.plugin.security;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.NotNull;

public final class SecurityConfig
{
    private Security security = Security.ALLOW_ALL;

    public enum Security
    {
        ALLOW_ALL,
        READ_ONLY,
        FILE,
        SYSTEM,
    }

    @NotNull
    public Security getSecurity()
    {
        return security;
    }

    @Config("paimon.security")
    @ConfigDescription("The catalog's own access control: allow-all, read-only, file or system")
    public SecurityConfig setSecurity(Security security)
    {
        this.security = security;
        return this;
    }
}
