package dev.trinopaimon.plugin.storage;

import com.google.common.annotations.VisibleForTesting;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.storage.Locations;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.CONFIGURATION_INVALID;

/**
 * Completes a catalog file: switches on the file systems that it needs, and gives Paimon's keys for them Trino's names.
 */
public final class StoreProperties
{
    private static final Map<String, String> ALIASES = ImmutableMap.of(
            "s3.access-key", "s3.aws-access-key",
            "s3.secret-key", "s3.aws-secret-key",
            "s3.path.style.access", "s3.path-style-access",
            "fs.oss.endpoint", "s3.endpoint",
            "dlf.oss-endpoint", "s3.endpoint",
            "fs.oss.accessKeyId", "s3.aws-access-key",
            "fs.oss.accessKeySecret", "s3.aws-secret-key");
    private static final List<String> PER_USER_SWITCHES = ImmutableList.of("hive.hdfs.impersonation.enabled", "s3.security-mapping.enabled");
    private static final String HADOOP_RESOURCES = "hive.config.resources";
    private static final String S3_ENDPOINT = "s3.endpoint";

    private final Map<String, String> properties;

    private StoreProperties(Map<String, String> properties)
    {
        this.properties = new HashMap<>(properties);
    }

    public static Map<String, String> complete(Map<String, String> catalogFile)
    {
        return complete(catalogFile, System.getenv());
    }

    @VisibleForTesting
    public static Map<String, String> complete(Map<String, String> catalogFile, Map<String, String> environment)
    {
        StoreProperties completed = new StoreProperties(catalogFile);
        PaimonCatalogKeys.translate(completed.properties);
        completed.refusePerUserAccess();
        completed.renameAliases();
        completed.addHadoopResources();
        completed.enableStores();
        completed.findHadoopResources(environment);
        completed.addKerberos();
        return ImmutableMap.copyOf(completed.properties);
    }

    public static TrinoException invalid(String property, String reason)
    {
        return new TrinoException(CONFIGURATION_INVALID, "Invalid catalog property '%s': %s".formatted(property, reason));
    }

    static Location parseLocation(String property, String value)
    {
        return parse(property, () -> Locations.parseDirectory(value));
    }

    /**
     * @param parser throws {@link IllegalArgumentException} with the reason
     */
    public static <T> T parse(String property, Supplier<T> parser)
    {
        try {
            return parser.get();
        }
        catch (IllegalArgumentException e) {
            throw invalid(property, e.getMessage());
        }
    }

    private void refusePerUserAccess()
    {
        for (String key : PER_USER_SWITCHES) {
            if (Boolean.parseBoolean(properties.get(key))) {
                throw invalid(key, "all users reach the files as one identity. Use access control rules instead");
            }
        }
    }

    private void renameAliases()
    {
        ALIASES.forEach((alias, key) -> Optional.ofNullable(properties.remove(alias)).ifPresent(value -> {
            if (properties.putIfAbsent(key, value) != null) {
                throw invalid(alias, "it is another name for '%s', which is set too".formatted(key));
            }
        }));
        if (properties.containsKey(S3_ENDPOINT)) {
            properties.compute(S3_ENDPOINT, (_, endpoint) -> endpoint.contains("://") ? endpoint : "https://" + endpoint);
            // Stores other than AWS need no region, but the client would search for one
            if (System.getenv("AWS_REGION") == null && !properties.get(S3_ENDPOINT).contains("amazonaws.com")) {
                properties.putIfAbsent("s3.region", "us-east-1");
            }
        }
    }

    private void addHadoopResources()
    {
        Optional.ofNullable(properties.remove("hadoop-conf-dir")).ifPresent(directory -> {
            List<String> files = hadoopFiles(directory);
            if (files.isEmpty()) {
                throw invalid("hadoop-conf-dir", "%s holds neither core-site.xml nor hdfs-site.xml".formatted(directory));
            }
            properties.merge(HADOOP_RESOURCES, String.join(",", files), (given, found) -> found + "," + given);
        });
    }

    /**
     * Paimon looks in these places too, so a catalog file that was made for it may name no settings.
     */
    private void findHadoopResources(Map<String, String> environment)
    {
        if (Boolean.parseBoolean(properties.get(Store.HADOOP.enablingKey()))) {
            Stream.of(Optional.ofNullable(environment.get("HADOOP_CONF_DIR")), Optional.ofNullable(environment.get("HADOOP_HOME")).map(home -> home + "/etc/hadoop"))
                    .flatMap(Optional::stream)
                    .map(StoreProperties::hadoopFiles)
                    .filter(files -> !files.isEmpty())
                    .findFirst()
                    .ifPresent(files -> properties.putIfAbsent(HADOOP_RESOURCES, String.join(",", files)));
        }
    }

    private static List<String> hadoopFiles(String directory)
    {
        return Stream.of("core-site.xml", "hdfs-site.xml").map(name -> Path.of(directory, name)).filter(Files::isRegularFile).map(Path::toString).collect(toImmutableList());
    }

    private void enableStores()
    {
        // Parsed this early so that a password in a location is refused before the configuration is logged
        Set<String> schemes = Stream.of("warehouse", "paimon.external-locations")
                .flatMap(key -> Splitter.on(',').trimResults().splitToStream(properties.getOrDefault(key, "")).filter(Locations::isLocation).map(value -> parseLocation(key, value)))
                .map(location -> location.scheme().orElseThrow())
                .collect(toImmutableSet());
        for (Store store : Store.values()) {
            boolean wanted = schemes.stream().anyMatch(store.schemes()::contains)
                    || properties.keySet().stream().anyMatch(key -> key.startsWith(store.keyPrefix()))
                    || (store == Store.S3 && Boolean.parseBoolean(properties.get("data-token.enabled")))
                    || (store == Store.HADOOP && schemes.contains("oss") && !properties.containsKey(S3_ENDPOINT));
            if (wanted && !properties.containsKey(store.legacySwitch())) {
                properties.putIfAbsent(store.enablingKey(), "true");
            }
        }
    }

    private void addKerberos()
    {
        if (properties.containsKey(KerberosConfig.PRINCIPAL) && Boolean.parseBoolean(properties.get(Store.HADOOP.enablingKey()))) {
            properties.putIfAbsent("hive.hdfs.authentication.type", "KERBEROS");
            properties.putIfAbsent("hive.hdfs.trino.principal", properties.get(KerberosConfig.PRINCIPAL));
            Optional.ofNullable(properties.get(KerberosConfig.KEYTAB)).ifPresent(keytab -> properties.putIfAbsent("hive.hdfs.trino.keytab", keytab));
        }
    }
}
