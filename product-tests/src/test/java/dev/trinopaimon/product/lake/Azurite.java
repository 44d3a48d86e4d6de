package dev.trinopaimon.product.lake;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.catalogs.testing.LoopbackCertificate;
import dev.trinopaimon.server.HttpTap;
import dev.trinopaimon.server.LocalServer;
import dev.trinopaimon.server.NativeServer;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Microsoft's emulator of Azure Storage, with the container {@code lake}. Trino reaches Azure only by a host name and on port 443,
 * so its JVM is given a proxy that leads here.
 */
final class Azurite
        implements AutoCloseable
{
    static final String KEY = Base64.getEncoder().encodeToString("azure-s3cr3t-key".getBytes(UTF_8));

    private static final String ACCOUNT = "account";
    private static final String DOMAIN = "azurite.invalid";

    private final Path directory;
    private final NativeServer server;
    private final BlobContainerClient container;
    private final HttpTap tap;
    private final TcpRelay proxy;
    private final Path trustStore;

    Azurite(Path program, Path directory)
            throws IOException, GeneralSecurityException
    {
        this.directory = Files.createDirectories(directory);
        int port = LocalServer.findFreePort(LocalServer.ANY_PORT);
        this.server = NativeServer.start(
                directory.resolve("output.log"),
                ImmutableMap.of("AZURITE_ACCOUNTS", ACCOUNT + ":" + KEY),
                ImmutableList.of(program.toString(), "--blobHost", "127.0.0.1", "--blobPort", String.valueOf(port), "--silent", "--disableTelemetry", "--skipApiVersionCheck", "--inMemoryPersistence"));
        URI address = URI.create("http://127.0.0.1:" + port);
        this.container = new BlobContainerClientBuilder().endpoint(address + "/" + ACCOUNT).containerName("lake").credential(new StorageSharedKeyCredential(ACCOUNT, KEY)).buildClient();
        server.awaitAnswer(() -> new Socket("127.0.0.1", port).close());
        container.create();

        LoopbackCertificate certificate = new LoopbackCertificate(ACCOUNT + ".blob." + DOMAIN, ACCOUNT + ".dfs." + DOMAIN);
        this.trustStore = certificate.writeTrustStore(directory.resolve("trust.p12"));
        this.tap = new HttpTap(address, Optional.of(certificate.context()));
        tap.interfere(withoutDirectories(HttpTap.Interference.NONE));
        this.proxy = TcpRelay.asProxy(tap.uri().getPort());
    }

    /**
     * Completes a catalog file of Trino's.
     */
    Map<String, String> trinoSettings()
    {
        return ImmutableMap.of("warehouse", "abfss://lake@%s.dfs.%s/warehouse".formatted(ACCOUNT, DOMAIN), "azure.endpoint", DOMAIN, "azure.access-key", KEY);
    }

    List<String> jvmOptions()
    {
        return ImmutableList.of(
                "-Dhttps.proxyHost=127.0.0.1",
                "-Dhttps.proxyPort=" + proxy.port(),
                "-Djavax.net.ssl.trustStore=" + trustStore,
                "-Djavax.net.ssl.trustStorePassword=" + LoopbackCertificate.PASSWORD);
    }

    /**
     * Where Paimon's client, which has no driver for Azure here, finds what {@link #download} has copied.
     */
    String copyOfWarehouse()
    {
        return "file://" + directory.resolve("warehouse");
    }

    void download()
            throws IOException
    {
        for (String name : names()) {
            if (!name.endsWith("/")) {
                Files.createDirectories(directory.resolve(name).getParent());
                Files.write(directory.resolve(name), container.getBlobClient(name).downloadContent().toBytes());
            }
        }
    }

    List<String> names()
    {
        return container.listBlobs().stream().map(BlobItem::getName).toList();
    }

    List<HttpTap.Request> record(HttpTap.Interference during, Runnable action)
    {
        return tap.record(withoutDirectories(during), action);
    }

    @Override
    public void close()
            throws IOException
    {
        proxy.close();
        tap.close();
        server.close();
    }

    /**
     * Azurite lacks the call by which Trino learns that an account has no directories.
     */
    private static HttpTap.Interference withoutDirectories(HttpTap.Interference others)
    {
        return (request, azure) -> request.is("HEAD .*action=getAccessControl.*")
                ? HttpTap.Reply.of(400, "").withHeader("x-ms-error-code", "HierarchicalNamespaceNotEnabled")
                : others.handle(request, azure);
    }
}
