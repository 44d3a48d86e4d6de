package dev.trinopaimon.product.lake;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.catalogs.testing.DlfGate;
import dev.trinopaimon.catalogs.testing.LoopbackCertificate;
import dev.trinopaimon.catalogs.testing.Postgres;
import dev.trinopaimon.catalogs.testing.ReferenceServer;
import dev.trinopaimon.product.JvmOptions;
import dev.trinopaimon.server.HttpTap;
import dev.trinopaimon.server.LocalServer;
import dev.trinopaimon.server.Minio;
import dev.trinopaimon.server.NativeServer;
import dev.trinopaimon.server.ServerLayout;
import org.apache.paimon.rest.RESTApi;
import org.apache.paimon.rest.auth.DLFToken;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static dev.trinopaimon.product.lake.CatalogFiles.with;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

/**
 * Every store and metastore as a real server, and one real Trino with the zip and a catalog for each file of {@code etc-catalog/}.
 */
final class LakeServers
        implements AutoCloseable
{
    static final String WRONG_SECRET = "wr0ng-s3cr3t";
    static final String DLF_SECRET = "dlf-s3cr3t";
    static final List<String> TRINO_OPTIONS = JvmOptions.quickStart("-Xms1g", "-Xmx2g", "-Duser.timezone=UTC", "-Daws.disableEc2Metadata=true");

    private static final DLFToken DLF_KEYS = new DLFToken("dlf-id", DLF_SECRET, "dlf-token", null);

    private final Deque<AutoCloseable> running = new ArrayDeque<>();
    private final Map<String, Map<String, String>> catalogs = new HashMap<>();
    private final Map<String, PaimonProcess> clients = new HashMap<>();
    private final Path directory;

    private JavaServices services;
    private Optional<Minio> minio = Optional.empty();
    private Optional<Postgres> postgres = Optional.empty();
    private Optional<Azurite> azurite = Optional.empty();
    private Optional<TokenServer> tokens = Optional.empty();
    private ReferenceServer ruling;
    private TcpRelay hiveTls;
    private HttpTap s3Tap;
    private HttpTap restTap;
    private LocalServer trino;

    LakeServers(Path directory)
    {
        this.directory = directory;
    }

    void start()
            throws Exception
    {
        services = keep(new JavaServices(directory.resolve("plain"), false));
        JavaServices secure = keep(new JavaServices(directory.resolve("kerberos"), true));
        ServerLayout layout = ServerLayout.create(directory.resolve("trino"));
        Optional<Path> minioProgram = NativeServer.find("minio");
        Optional<Path> postgresProgram = NativeServer.find("postgres");
        if (minioProgram.isPresent()) {
            minio = Optional.of(keep(Minio.start(minioProgram.orElseThrow(), directory.resolve("minio"))));
            addS3(minio.orElseThrow());
            addDataTokens(minio.orElseThrow());
        }
        if (minio.isPresent() && postgresProgram.isPresent()) {
            postgres = Optional.of(keep(Postgres.start(postgresProgram.orElseThrow(), LocalServer.findFreePort(LocalServer.ANY_PORT))));
            addJdbc(minio.orElseThrow(), postgres.orElseThrow());
        }
        addHdfs(secure);
        addRest();
        addHiveOptions();
        String local = "file://" + directory.resolve("local");
        add("local", ImmutableMap.of("warehouse", local), services.paimon(ImmutableMap.of("warehouse", local)));
        add("from-flink", ImmutableMap.of("warehouse", local), clients.get("local"));
        Optional<Path> azuriteProgram = NativeServer.find("azurite-blob");
        if (azuriteProgram.isPresent()) {
            azurite = Optional.of(keep(new Azurite(azuriteProgram.orElseThrow(), directory.resolve("azurite"))));
            add("azure", azurite.orElseThrow().trinoSettings(), services.paimon(ImmutableMap.of("warehouse", azurite.orElseThrow().copyOfWarehouse())));
        }
        // This one is only started, never asked
        catalogs.put("gcs", ImmutableMap.of("connector.name", "paimon", "warehouse", "gs://lake/warehouse", "gcs.auth-type", "ACCESS_TOKEN"));

        for (Map.Entry<String, Map<String, String>> catalog : catalogs.entrySet()) {
            layout.addCatalog(catalog.getKey(), catalog.getValue());
        }
        List<String> options = ImmutableList.<String>builder()
                .addAll(TRINO_OPTIONS)
                .addAll(azurite.map(Azurite::jvmOptions).orElse(ImmutableList.of()))
                .add("-Djava.security.krb5.conf=" + secure.address("krb5.conf"))
                .build();
        trino = keep(LocalServer.start(layout, LocalServer.ANY_PORT, options, () -> {}));
    }

    /**
     * Skips the test if the catalog's servers are not installed.
     *
     * @param catalog named after its file
     */
    Lake lake(String catalog)
    {
        assumeTrue(catalogs.containsKey(catalog), "Catalog %s needs MinIO, PostgreSQL or Azurite on the PATH".formatted(catalog));
        Lake lake = new Lake(trino, catalog, catalog, clients.get(catalog));
        lake.execute("CREATE SCHEMA IF NOT EXISTS " + catalog);
        return lake;
    }

    Map<String, String> properties(String catalog)
    {
        return catalogs.get(catalog);
    }

    TokenServer tokens()
    {
        return tokens.orElseThrow();
    }

    /**
     * The secret parts of the data tokens so far.
     */
    List<String> issuedSecrets()
    {
        return tokens.stream().flatMap(server -> server.issued().stream()).flatMap(token -> Stream.of(token.credentials().secretAccessKey(), token.credentials().sessionToken())).toList();
    }

    /**
     * The server of the catalog {@code rest_ruled}.
     */
    ReferenceServer ruling()
    {
        return ruling;
    }

    TcpRelay hiveTls()
    {
        return hiveTls;
    }

    Azurite azurite()
    {
        return azurite.orElseThrow();
    }

    Path directory()
    {
        return directory;
    }

    Minio minio()
    {
        return minio.orElseThrow();
    }

    Postgres postgres()
    {
        return postgres.orElseThrow();
    }

    /**
     * In front of MinIO, for the catalog {@code s3} and its variants.
     */
    HttpTap s3Tap()
    {
        return s3Tap;
    }

    HttpTap restTap()
    {
        return restTap;
    }

    LocalServer trino()
    {
        return trino;
    }

    @Override
    public void close()
            throws Exception
    {
        while (!running.isEmpty()) {
            running.pop().close();
        }
    }

    private void addS3(Minio store)
            throws IOException
    {
        s3Tap = keep(new HttpTap(store.endpoint()));
        Map<String, String> plain = ImmutableMap.of("warehouse", "s3://lake/plain");
        add("s3", with(plain, store.trinoSettings(s3Tap.uri())), services.paimon(with(plain, store.paimonSettings())));
        addVariant("s3", "cached", ImmutableMap.of("fs.cache.enabled", "true", "fs.cache.directories", Files.createDirectories(directory.resolve("cache")).toString(), "fs.cache.max-sizes", "100MB"));
        addVariant("s3", "untried", ImmutableMap.of());
        addVariant("s3", "s3a", ImmutableMap.of("warehouse", "s3a://lake/plain"));
        addVariant("s3", "wrong_secret", ImmutableMap.of("s3.aws-secret-key", WRONG_SECRET));

        Map<String, String> hive = ImmutableMap.of("metastore", "hive", "uri", services.address("hive"), "warehouse", "s3://lake/hive", "location-in-properties", "true");
        add("hive-s3", with(hive, store.trinoSettings(store.endpoint())), services.paimon(with(hive, store.paimonSettings(), ImmutableMap.of("lock.enabled", "true"))));
        addVariant("hive_s3", "impatient", ImmutableMap.of("lock-acquire-timeout", "300 ms"));
    }

    private void addJdbc(Minio store, Postgres database)
            throws IOException
    {
        Map<String, String> locked = with(store.paimonSettings(), ImmutableMap.of("lock.enabled", "true"));
        Map<String, String> s3 = with(database.settings("jdbc"), ImmutableMap.of("warehouse", "s3://lake/jdbc"));
        add("jdbc-s3", with(s3, store.trinoSettings(store.endpoint())), services.paimon(with(s3, locked)));
        addVariant("jdbc_s3", "impatient", ImmutableMap.of("lock-acquire-timeout", "300 ms"));
        addVariant("jdbc_s3", "limited", ImmutableMap.of("jdbc.currentSchema", "older", "jdbc.options", "-c role=limited"));
        addVariant("jdbc_s3", "reader", ImmutableMap.of("jdbc.currentSchema", "older", "jdbc.options", "-c default_transaction_read_only=on"));
        addVariant("jdbc_s3", "wrong_secret", ImmutableMap.of("uri", database.url() + "?password=" + WRONG_SECRET));

        Map<String, String> local = with(database.settings("local"), ImmutableMap.of("warehouse", "file://" + directory.resolve("jdbc")));
        catalogs.put("jdbc_local", with(local, ImmutableMap.of("connector.name", "paimon")));
        clients.put("jdbc_local", services.paimon(local));

        // As OSS does, this endpoint rejects conditional puts
        HttpTap oss = keep(new HttpTap(store.endpoint()));
        oss.interfere((request, server) -> request.headers().containsKey("If-None-Match")
                ? HttpTap.Reply.of(400, "<Error><Code>NotImplemented</Code><Message>A header you provided implies functionality that is not implemented.</Message></Error>")
                : server.send(request));
        Map<String, String> settings = ImmutableMap.of(
                "warehouse", "oss://lake/oss",
                "fs.oss.endpoint", oss.uri().toString(),
                "fs.oss.accessKeyId", Minio.ACCESS_KEY,
                "fs.oss.accessKeySecret", Minio.SECRET_KEY,
                "s3.path.style.access", "true");
        add("jdbc-oss", with(database.settings("oss"), settings), services.paimon(with(database.settings("oss"), locked, ImmutableMap.of("warehouse", "s3://lake/oss"))));
        addVariant("jdbc_oss", "unlocked", ImmutableMap.of("lock.enabled", "false"));
    }

    private void addHdfs(JavaServices secure)
            throws IOException
    {
        Map<String, String> plain = ImmutableMap.of("warehouse", services.address("hdfs") + "/plain");
        add("hdfs", with(plain, ImmutableMap.of("hive.config.resources", services.hadoopConfDirectory().resolve("core-site.xml").toString())), services.paimon(plain));

        add("hive-hdfs", with(hiveOnHdfs(services), ImmutableMap.of("paimon.hive-catalog-name", "hdfs")), services.paimon(hiveOnHdfs(services)));
        addVariant("hive_hdfs", "located", ImmutableMap.of("location-in-properties", "true"));
        // Holds a port on which nothing listens
        Socket refusing = keep(new Socket());
        refusing.bind(new InetSocketAddress("127.0.0.1", 0));
        catalogs.put("hive_second_address", ImmutableMap.of("connector.name", "paimon", "metastore", "hive", "uri", "thrift://127.0.0.1:%s,%s".formatted(refusing.getLocalPort(), services.address("hive"))));

        Map<String, String> login = ImmutableMap.of(
                "security.kerberos.login.principal", secure.address("trino.principal"),
                "security.kerberos.login.keytab", secure.address("trino.keytab"),
                "hive.metastore.kerberos.principal", secure.address("service.principal"));
        add("hive-hdfs-kerberos", with(hiveOnHdfs(secure), login), secure.paimon(hiveOnHdfs(secure)));
    }

    private void addHiveOptions()
            throws IOException, GeneralSecurityException
    {
        add("hive-external", hiveOnHdfs(services), clients.get("hive_hdfs"));

        LoopbackCertificate certificate = new LoopbackCertificate();
        hiveTls = keep(TcpRelay.withTls(certificate.context(), URI.create(services.address("hive")).getPort()));
        String uri = "thrift://127.0.0.1:" + hiveTls.port();
        Map<String, String> trusting = ImmutableMap.of(
                "uri", uri,
                "hive.metastore.truststore.path", certificate.writeTrustStore(directory.resolve("hive-trust.p12")).toString(),
                "hive.metastore.truststore.password", LoopbackCertificate.PASSWORD);
        add("hive-tls", with(hiveOnHdfs(services), trusting), clients.get("hive_hdfs"));
        Map<String, String> withoutFiles = ImmutableMap.of("connector.name", "paimon", "metastore", "hive", "uri", uri, "hive.metastore.use.SSL", "true");
        catalogs.put("hive_untrusting", withoutFiles);
        catalogs.put("hive_tls_other_name", with(withoutFiles, trusting, ImmutableMap.of("uri", "thrift://localhost:" + hiveTls.port())));
    }

    private void addDataTokens(Minio store)
            throws Exception
    {
        tokens = Optional.of(keep(new TokenServer(Files.createDirectories(directory.resolve("tokens")), store)));
        add("rest-data-tokens", with(settingsOf(tokens().tap()), ImmutableMap.of("s3.endpoint", s3Tap.uri().toString())), clients.get("s3"));
        addVariant("rest_data_tokens", "off", ImmutableMap.of("data-token.enabled", "false", "s3.aws-access-key", "nobody", "s3.aws-secret-key", WRONG_SECRET));
    }

    private static Map<String, String> settingsOf(HttpTap reference)
    {
        return ImmutableMap.of("uri", reference.uri().toString(), "warehouse", ReferenceServer.WAREHOUSE, "token", ReferenceServer.TOKEN);
    }

    private void addRest()
            throws Exception
    {
        restTap = keep(new HttpTap(URI.create(services.address("rest"))));
        Map<String, String> rest = ImmutableMap.of("metastore", "rest", "uri", services.address("rest"), "warehouse", "lake", "token.provider", "bear", "token", JavaServices.REST_TOKEN);
        add("rest", with(rest, ImmutableMap.of("uri", restTap.uri().toString())), services.paimon(rest));
        addVariant("rest", "registering", ImmutableMap.of("paimon.register-table-procedure.enabled", "true"));
        addVariant("rest", "impatient", ImmutableMap.of("paimon.metastore.timeout", "3s"));
        add("rest-tenant", with(rest, ImmutableMap.of("uri", restTap.uri().toString())), services.paimon(rest));
        addVariant("rest", "wrong_secret", ImmutableMap.of("token", WRONG_SECRET));
        ruling = keep(new ReferenceServer(directory.resolve("ruled")));
        addVariant("rest", "ruled", settingsOf(ruling.tap()));

        LoopbackCertificate certificate = new LoopbackCertificate();
        HttpTap secure = keep(new HttpTap(URI.create(services.address("rest")), Optional.of(certificate.context())));
        Map<String, String> trusting = ImmutableMap.of(
                "uri", secure.uri().toString(),
                "paimon.rest.trust-store-path", certificate.writeTrustStore(directory.resolve("trust.p12")).toString(),
                "paimon.rest.trust-store-password", LoopbackCertificate.PASSWORD);
        add("rest-tls", with(rest, trusting), services.paimon(rest));
        catalogs.put("rest_pem", with(catalogs.get("rest"), ImmutableMap.of("uri", secure.uri().toString(), "paimon.rest.trust-store-path", certificate.writePem(directory.resolve("trust.pem")).toString())));
        addVariant("rest", "untrusting", ImmutableMap.of("uri", secure.uri().toString()));

        Map<String, String> keys = ImmutableMap.of("dlf.access-key-id", "dlf-id", "dlf.access-key-secret", DLF_SECRET, "dlf.security-token", "dlf-token");
        add("rest-dlf", with(keys, ImmutableMap.of("uri", dlfGateway("default"))), services.paimon(rest));
        Path keyFile = Files.writeString(directory.resolve("dlf-token.json"), RESTApi.toJson(DLF_KEYS));
        add("rest-dlf-token-file", ImmutableMap.of("uri", dlfGateway("openapi-v4"), "dlf.token-path", keyFile.toString()), services.paimon(rest));
        addVariant("rest_dlf", "wrong_secret", ImmutableMap.of("dlf.access-key-secret", WRONG_SECRET));
    }

    private String dlfGateway(String algorithm)
            throws IOException
    {
        HttpTap gateway = keep(new HttpTap(URI.create(services.address("rest"))));
        gateway.interfere(new DlfGate(algorithm, "cn-hangzhou", DLF_KEYS, JavaServices.REST_TOKEN));
        return gateway.uri().toString();
    }

    private static Map<String, String> hiveOnHdfs(JavaServices host)
    {
        return ImmutableMap.of("metastore", "hive", "uri", host.address("hive"), "warehouse", host.address("hdfs") + "/lake", "hadoop-conf-dir", host.hadoopConfDirectory().toString());
    }

    private void add(String file, Map<String, String> values, PaimonProcess paimon)
            throws IOException
    {
        String catalog = file.replace('-', '_');
        catalogs.put(catalog, CatalogFiles.read(file, with(values, ImmutableMap.of("paimon.remove-orphan-files.min-retention", "0s"))));
        clients.put(catalog, paimon);
    }

    private void addVariant(String catalog, String suffix, Map<String, String> values)
    {
        catalogs.put(catalog + "_" + suffix, with(catalogs.get(catalog), values));
    }

    private <T extends AutoCloseable> T keep(T server)
    {
        running.push(server);
        return server;
    }
}
