package dev.trinopaimon.plugin.metastore;

import dev.trinopaimon.plugin.storage.StoreProperties;
import io.trino.plugin.base.ssl.SslUtils;

import javax.net.ssl.SSLContext;

import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Optional;

final class TrustStores
{
    private TrustStores() {}

    /**
     * Trusts the certificates in the file, or those of the JVM if there is no file.
     *
     * @param property that gave the path
     */
    static SSLContext load(String property, Optional<String> path, Optional<String> password)
    {
        try {
            return path.isEmpty() ? SSLContext.getDefault() : SslUtils.createSSLContext(Optional.empty(), Optional.empty(), path.map(File::new), password);
        }
        catch (IOException | GeneralSecurityException e) {
            throw StoreProperties.invalid(property, "cannot load %s as a PEM, PKCS #12 or JKS file: %s".formatted(path.orElse("the JVM's trust store"), e.getMessage()));
        }
    }
}
