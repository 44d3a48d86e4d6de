package dev.trinopaimon.product.lake;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trinopaimon.product.JvmOptions;
import dev.trinopaimon.server.BuildOutput;
import dev.trinopaimon.server.ChildJvm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;

import static java.util.Objects.requireNonNull;

/**
 * The process of the module {@code lake-services}: HDFS, a Hive metastore, Paimon's REST server and Paimon's client.
 */
final class JavaServices
        implements AutoCloseable
{
    static final String REST_TOKEN = "rest-s3cr3t-token";
    private static final Duration STARTUP_TIMEOUT = Duration.ofMinutes(5);

    private final Path directory;
    private final ChildJvm jvm;
    private final Supplier<Properties> addresses = Suppliers.memoize(this::awaitAddresses);

    /**
     * Returns at once; asking for an address waits for the servers.
     */
    JavaServices(Path directory, boolean kerberos)
            throws IOException
    {
        this.directory = directory;
        List<Path> classPath = ImmutableList.<Path>builder()
                .add(BuildOutput.file("testing/lake-services", "classes"))
                .addAll(BuildOutput.classPath("testing/lake-services", "services"))
                .build();
        this.jvm = ChildJvm.start(directory, classPath, JvmOptions.quickStart(
                "-Xmx1g",
                "-Daws.disableEc2Metadata=true",
                "-Duser.timezone=UTC",
                "--add-opens=java.security.jgss/sun.security.krb5=ALL-UNNAMED",
                "dev.trinopaimon.services.LakeServices",
                kerberos ? "kerberos" : "plain",
                REST_TOKEN));
    }

    String address(String name)
    {
        return requireNonNull(addresses.get().getProperty(name), name);
    }

    Path hadoopConfDirectory()
    {
        return directory.resolve("conf");
    }

    PaimonProcess paimon(Map<String, String> catalogOptions)
    {
        return new PaimonProcess(URI.create(address("client")), catalogOptions);
    }

    @Override
    public void close()
    {
        jvm.close();
    }

    private Properties awaitAddresses()
    {
        Path file = directory.resolve("services.properties");
        Stopwatch stopwatch = Stopwatch.createStarted();
        try {
            while (!Files.exists(file)) {
                jvm.checkAlive();
                if (stopwatch.elapsed().compareTo(STARTUP_TIMEOUT) > 0) {
                    throw jvm.failure("did not start");
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
            }
            return CatalogFiles.load(file);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
