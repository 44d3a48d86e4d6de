package dev.trinopaimon.plugin.storage;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.AssertTrue;

import java.util.Optional;

public final class KerberosConfig
{
    static final String PRINCIPAL = "security.kerberos.login.principal";
    static final String KEYTAB = "security.kerberos.login.keytab";

    private Optional<String> principal = Optional.empty();
    private Optional<String> keytab = Optional.empty();
    private boolean useTicketCache;

    public Optional<String> getPrincipal()
    {
        return principal;
    }

    @Config(PRINCIPAL)
    @ConfigDescription("Kerberos principal as which the catalog reaches HDFS and the Hive metastore")
    public KerberosConfig setPrincipal(String principal)
    {
        this.principal = Optional.ofNullable(principal);
        return this;
    }

    public Optional<String> getKeytab()
    {
        return keytab;
    }

    @Config(KEYTAB)
    @ConfigDescription("Keytab of that principal")
    public KerberosConfig setKeytab(String keytab)
    {
        this.keytab = Optional.ofNullable(keytab);
        return this;
    }

    public boolean isUseTicketCache()
    {
        return useTicketCache;
    }

    @Config("security.kerberos.login.use-ticket-cache")
    @ConfigDescription("Accepted for catalog files written for Paimon; the keytab is always used")
    public KerberosConfig setUseTicketCache(boolean useTicketCache)
    {
        this.useTicketCache = useTicketCache;
        return this;
    }

    @AssertTrue(message = "security.kerberos.login.principal and security.kerberos.login.keytab must be set together")
    public boolean isComplete()
    {
        return principal.isPresent() == keytab.isPresent();
    }
}
