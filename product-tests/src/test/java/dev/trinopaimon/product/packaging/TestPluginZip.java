package dev.trinopaimon.product.packaging;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.graph.Traverser;
import dev.trinopaimon.server.BuildOutput;
import dev.trinopaimon.server.ServerLayout;
import io.trino.spi.Plugin;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static com.google.common.collect.Iterables.getOnlyElement;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestPluginZip
{
    private static final List<String> SHARED_BY_SERVER = ImmutableList.of(
            "io/trino/spi/",
            "io/airlift/slice/",
            "com/fasterxml/jackson/annotation/",
            "io/opentelemetry/api/",
            "io/opentelemetry/context/",
            "org/locationtech/jts/");

    @TempDir
    private static Path directory;
    private static List<Path> jars;

    @BeforeAll
    static void unpack()
            throws IOException
    {
        ServerLayout.unzip(BuildOutput.pluginZip(), directory);
        jars = list(directory.resolve("paimon")).stream().filter(file -> !file.endsWith("hdfs")).toList();
    }

    @Test
    void testHasOneTopFolderOfJars()
            throws IOException
    {
        assertThat(list(directory)).containsExactly(directory.resolve("paimon"));
        assertThat(jars).isNotEmpty().allMatch(jar -> jar.toString().endsWith(".jar"));
        assertThat(list(directory.resolve("paimon/hdfs"))).anyMatch(jar -> jar.getFileName().toString().contains("hadoop-apache"));
    }

    @Test
    void testHoldsOnlyWhatThePluginNeeds()
            throws IOException
    {
        List<String> entries = new ArrayList<>();
        for (Path jar : jars) {
            try (ZipFile file = new ZipFile(jar.toFile())) {
                file.stream().map(ZipEntry::getName).forEach(entries::add);
            }
        }
        assertThat(entries).containsOnlyOnce("META-INF/services/" + Plugin.class.getName(), "dev/trinopaimon/plugin/PaimonPlugin.class");

        List<String> unwanted = ImmutableList.<String>builder()
                .addAll(SHARED_BY_SERVER)
                .add("org/apache/paimon/", "org/apache/hadoop/", "librocksdbjni", "org/junit/", "io/trino/server/", "dev/trinopaimon/format/testing/")
                .build();
        assertThat(unwanted).noneMatch(prefix -> entries.stream().anyMatch(entry -> entry.startsWith(prefix)));
    }

    @Test
    void testSize()
            throws IOException
    {
        assertThat(Files.size(BuildOutput.pluginZip())).isLessThan(180_000_000);
    }

    /**
     * Follows the names in the constant pools of all classes, from the users of fastutil through fastutil itself.
     */
    @Test
    void testTrimmedFastutilHasEveryClassThatCanBeReached()
            throws IOException
    {
        Pattern reference = Pattern.compile("(?<!parquet/)it/unimi/dsi/fastutil/[\\w/$]+");
        Map<String, Set<String>> library = new HashMap<>();
        Set<String> used = new HashSet<>();
        for (Path jar : jars) {
            try (ZipFile file = new ZipFile(jar.toFile())) {
                for (ZipEntry entry : file.stream().filter(entry -> entry.getName().endsWith(".class")).toList()) {
                    String bytes = new String(file.getInputStream(entry).readAllBytes(), ISO_8859_1);
                    Set<String> names = bytes.contains("it/unimi/") ? reference.matcher(bytes).results().map(MatchResult::group).collect(toImmutableSet()) : ImmutableSet.of();
                    if (entry.getName().startsWith("it/unimi/")) {
                        library.put(entry.getName().replace(".class", ""), names);
                    }
                    else {
                        used.addAll(names);
                    }
                }
            }
        }
        List<String> reached = ImmutableList.copyOf(Traverser.<String>forGraph(name -> library.getOrDefault(name, ImmutableSet.of())).breadthFirst(used));
        assertThat(reached).hasSizeGreaterThan(500).filteredOn(name -> !library.containsKey(name)).isEmpty();
    }

    /**
     * Loads the plugin over the real SPI of an older release, where a class that is touched
     * before the version check would fail with a linkage error instead.
     */
    @Test
    void testNamesBothVersionsOnAnotherTrino()
            throws Exception
    {
        List<Path> classPath = new ArrayList<>(jars);
        classPath.add(BuildOutput.file("product-tests", "other-releases/trino-spi-476.jar"));
        BuildOutput.classPath("testing/local-server", "server").stream()
                .filter(jar -> jar.getFileName().toString().matches("(slice|jackson-annotations|opentelemetry-(api|context|common))-.*"))
                .forEach(classPath::add);
        URL[] urls = new URL[classPath.size()];
        for (int index = 0; index < urls.length; index++) {
            urls[index] = classPath.get(index).toUri().toURL();
        }

        try (URLClassLoader loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())) {
            Class<?> pluginType = loader.loadClass(Plugin.class.getName());
            Class<?> contextType = loader.loadClass(ConnectorContext.class.getName());
            Object plugin = getOnlyElement(ServiceLoader.load(pluginType, loader));
            Object factory = getOnlyElement((Iterable<?>) pluginType.getMethod("getConnectorFactories").invoke(plugin));
            Object context = Proxy.newProxyInstance(loader, new Class<?>[] {contextType}, InvocationHandler::invokeDefault);
            Method create = loader.loadClass(ConnectorFactory.class.getName()).getMethod("create", String.class, Map.class, contextType);

            assertThatThrownBy(() -> create.invoke(factory, "lake", ImmutableMap.of("warehouse", directory.toString()), context))
                    .isInstanceOf(InvocationTargetException.class)
                    .cause()
                    .hasMessageContainingAll("Trino", "version", "476", "483", "paimon");
        }
    }

    private static List<Path> list(Path directory)
            throws IOException
    {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }
}
