package dev.trinopaimon.plugin;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.plugin.storage.StoreProperties;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.security.PrincipalType;
import io.trino.spi.security.TrinoPrincipal;
import io.trino.spi.transaction.IsolationLevel;
import io.trino.testing.TestingConnectorContext;
import io.trino.testing.TestingConnectorSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

import static com.google.common.collect.Iterables.getOnlyElement;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestCatalogProperties
{
    @TempDir
    private Path directory;

    @Test
    void testLocalSpellingsOfTheWarehouse()
    {
        int count = 0;
        for (String spelling : List.of("%s", "%s/", "file:%s", "file://%s", "file://%s/")) {
            count++;
            Path warehouse = directory.resolve("new %s/lake".formatted(count));
            Connector connector = create(Map.of("warehouse", spelling.formatted(warehouse)));
            assertThat(warehouse).as(spelling).isEmptyDirectory();
            connector.getMetadata(TestingConnectorSession.SESSION, connector.beginTransaction(IsolationLevel.READ_COMMITTED, false, true))
                    .createSchema(TestingConnectorSession.SESSION, "s", Map.of(), new TrinoPrincipal(PrincipalType.USER, "user"));
            assertThat(warehouse.resolve("s.db")).as(spelling).isDirectory();
            connector.shutdown();
        }
    }

    @Test
    void testHadoopSettingsOfTheEnvironment()
            throws IOException
    {
        Path settings = Files.createFile(Files.createDirectories(directory.resolve("etc/hadoop")).resolve("core-site.xml"));
        Map<String, String> environment = Map.of("HADOOP_CONF_DIR", directory.toString(), "HADOOP_HOME", directory.toString());
        assertThat(StoreProperties.complete(Map.of("warehouse", "hdfs://cluster/lake"), environment)).containsEntry("hive.config.resources", settings.toString());
        assertThat(StoreProperties.complete(Map.of("warehouse", "hdfs://cluster/lake", "hive.config.resources", "/own.xml"), environment)).containsEntry("hive.config.resources", "/own.xml");
        assertThat(StoreProperties.complete(Map.of("warehouse", "s3://bucket/lake"), environment)).doesNotContainKeys("hive.config.resources", "fs.hadoop.enabled");
    }

    @Test
    void testAllKeysTogether()
    {
        Connector connector = create(Map.of(
                "warehouse", directory.toString(),
                "metastore", "FileSystem",
                "cache-enabled", "false",
                "paimon.metadata-cache.max-size", "10MB",
                "paimon.time-zone", "Asia/Shanghai",
                "paimon.external-locations", "%s/a,file://%1$s/b".formatted(directory)));
        assertThat(connector.getTableProperties()).isNotEmpty();
        connector.shutdown();
    }

    @Test
    void testBadConfigurationNamesTheKey()
            throws IOException
    {
        String lake = directory.toString();
        assertRefused(Map.of(), "warehouse", "must be set");
        assertRefused(Map.of("warehouse", "lake"), "warehouse", "absolute path");
        assertRefused(Map.of("warehouse", "file://data/lake"), "warehouse", "absolute path");
        assertRefused(Map.of("warehouse", "cos://bucket/lake"), "scheme 'cos'", "fs.hadoop.enabled");
        assertRefused(Map.of("warehouse", "s3://bucket/lake", "fs.s3.enabled", "false"), "scheme 's3'", "fs.s3.enabled");
        assertRefused(Map.of("warehouse", "s3://bucket/lake/../other"), "warehouse", "'..'");
        assertRefused(Map.of("warehouse", lake, "hadoop-conf-dir", lake), "hadoop-conf-dir", "core-site.xml");
        assertRefused(Map.of("warehouse", lake, "hive.hdfs.impersonation.enabled", "true"), "hive.hdfs.impersonation.enabled", "one identity");
        assertRefused(Map.of("warehouse", lake, "security.kerberos.login.principal", "trino"), "security.kerberos.login.keytab");
        assertRefused(Map.of("warehouse", Files.createFile(directory.resolve("file")).toString()), "Cannot create the warehouse");
        assertRefused(Map.of("warehouse", lake, "metastore", "hive", "uri", "unused"), "uri", "thrift://");
        assertRefused(Map.of("warehouse", lake, "metastore", "jdbc"), "uri", "must be set");
        assertRefused(Map.of("warehouse", lake, "metastore", "jdbc", "uri", "jdbc:mysql://127.0.0.1/lake"), "uri", "no JDBC driver");
        assertRestRefused(Map.of("token.provider", "oauth"), "token.provider", "bearer");
        assertRestRefused(Map.of("token.provider", "dlf"), "token.provider", "dlf.access-key-id");
        assertRestRefused(Map.of("token.provider", "DLF", "dlf.token-loader", "ecs"), "dlf.token-loader", "'ecs'");
        assertRestRefused(Map.of("token.provider", "dlf", "dlf.token-path", lake), "dlf.region", "must be set");
        assertRestRefused(Map.of("token.provider", "dlf", "dlf.token-path", lake, "dlf.signing-algorithm", "md5"), "dlf.signing-algorithm", "md5");
        assertRestRefused(Map.of("header.Content-Length", "1"), "header.*", "content-length");
        assertRestRefused(Map.of("paimon.rest.trust-store-path", lake + "/absent"), "paimon.rest.trust-store-path", "absent");
        assertRefused(Map.of("warehouse", lake, "metastore", "glue"), "metastore", "glue");
        assertRefused(Map.of("warehouse", lake, "paimon.time-zone", "Mars"), "paimon.time-zone", "Mars");
        assertRefused(Map.of("warehouse", lake, "paimon.external-locations", "elsewhere"), "paimon.external-locations");
        assertRefused(Map.of("warehouse", lake, "warehuose", lake), "warehuose");
    }

    @Test
    void testAnotherTrinoVersionIsRefused()
    {
        ConnectorContext context = new ConnectorContext()
        {
            @Override
            public String getSpiVersion()
            {
                return "440";
            }
        };
        assertThatThrownBy(() -> new PaimonConnectorFactory().create("paimon", Map.of("warehouse", directory.toString()), context))
                .hasMessageContainingAll("440", "483", "Install the build of trino-paimon");
    }

    private static void assertRestRefused(Map<String, String> config, String... messageParts)
    {
        assertRefused(ImmutableMap.<String, String>builder().put("metastore", "rest").put("uri", "http://127.0.0.1:1").putAll(config).buildOrThrow(), messageParts);
    }

    private static void assertRefused(Map<String, String> config, String... messageParts)
    {
        assertThatThrownBy(() -> create(config)).hasMessageContainingAll(messageParts);
    }

    private static Connector create(Map<String, String> config)
    {
        return getOnlyElement(new PaimonPlugin().getConnectorFactories()).create("paimon", config, new TestingConnectorContext());
    }
}
