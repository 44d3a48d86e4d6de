package dev.trinopaimon.product.lake;

import com.google.common.collect.Maps;
import dev.trinopaimon.server.BuildOutput;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

import static org.assertj.core.api.Assertions.assertThat;

final class CatalogFiles
{
    private CatalogFiles() {}

    /**
     * A file of {@code etc-catalog/} with this lake's addresses and secrets in place of its examples.
     */
    static Map<String, String> read(String name, Map<String, String> values)
            throws IOException
    {
        Map<String, String> file = Maps.fromProperties(load(BuildOutput.projectRoot().resolve("etc-catalog/%s.properties".formatted(name))));
        Map<String, String> catalog = with(file, values);
        assertThat(catalog.values()).as("examples left in %s", name).noneMatch(value -> value.matches(".*(\\$\\{ENV|minio:|namenode|metastore:|database:|catalog:|aliyuncs|windows.net|/etc/|_HOST).*"));
        return catalog;
    }

    @SafeVarargs
    static Map<String, String> with(Map<String, String>... layers)
    {
        Map<String, String> merged = new HashMap<>();
        for (Map<String, String> layer : layers) {
            merged.putAll(layer);
        }
        return merged;
    }

    static Properties load(Path file)
            throws IOException
    {
        Properties properties = new Properties();
        try (InputStream input = Files.newInputStream(file)) {
            properties.load(input);
        }
        return properties;
    }
}
