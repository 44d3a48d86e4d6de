package dev.trinopaimon.catalogs.testing;

import io.airlift.security.cert.CertificateBuilder;
import io.airlift.security.pem.PemWriter;

import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.LocalDate;
import java.util.List;

/**
 * A new self-signed certificate for 127.0.0.1. It is not valid for the name {@code localhost}.
 */
public final class LoopbackCertificate
{
    public static final String PASSWORD = "st0re-s3cr3t";

    private final X509Certificate certificate;
    private final KeyStore keyStore = KeyStore.getInstance("PKCS12");
    private final KeyStore trustStore = KeyStore.getInstance("PKCS12");

    public LoopbackCertificate(String... otherNames)
            throws GeneralSecurityException, IOException
    {
        KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
        X500Principal name = new X500Principal("CN=lake");
        certificate = CertificateBuilder.certificateBuilder()
                .setKeyPair(keys)
                .setIssuer(name)
                .setSubject(name)
                .setNotBefore(LocalDate.now().minusDays(2))
                .setNotAfter(LocalDate.now().plusDays(2))
                .addSanIpAddress(InetAddress.getLoopbackAddress())
                .addSanDnsNames(List.of(otherNames))
                .buildSelfSigned();
        keyStore.load(null, null);
        keyStore.setKeyEntry("server", keys.getPrivate(), PASSWORD.toCharArray(), new Certificate[] {certificate});
        trustStore.load(null, null);
        trustStore.setCertificateEntry("server", certificate);
    }

    /**
     * Serves a server that shows the certificate, and a client that trusts it.
     */
    public SSLContext context()
            throws GeneralSecurityException
    {
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(keyStore, PASSWORD.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trustStore);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    public Path writePem(Path file)
            throws GeneralSecurityException, IOException
    {
        return Files.writeString(file, PemWriter.writeCertificate(certificate));
    }

    public Path writeTrustStore(Path file)
            throws GeneralSecurityException, IOException
    {
        return write(trustStore, file);
    }

    public Path writeKeyStore(Path file)
            throws GeneralSecurityException, IOException
    {
        return write(keyStore, file);
    }

    private static Path write(KeyStore store, Path file)
            throws GeneralSecurityException, IOException
    {
        try (OutputStream output = Files.newOutputStream(file)) {
            store.store(output, PASSWORD.toCharArray());
        }
        return file;
    }
}
