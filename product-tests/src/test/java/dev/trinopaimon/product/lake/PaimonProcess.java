package dev.trinopaimon.product.lake;

import com.google.common.collect.ImmutableMap;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Properties;

import static com.google.common.base.Preconditions.checkState;

/**
 * One of Paimon's own catalogs, which runs in the process of the {@link JavaServices} because of its class path.
 */
record PaimonProcess(URI address, Map<String, String> options)
{
    private static final HttpClient HTTP = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /**
     * Returns the sorted lines of the answer.
     */
    List<String> run(String action, String table, String... arguments)
    {
        Properties request = new Properties();
        options.forEach((key, value) -> request.put("catalog." + key, value));
        request.putAll(ImmutableMap.of("action", action, "table", table, "arguments", String.join("\n", arguments)));
        try {
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            request.store(body, null);
            HttpResponse<String> response = HTTP.send(HttpRequest.newBuilder(address).POST(HttpRequest.BodyPublishers.ofByteArray(body.toByteArray())).build(), HttpResponse.BodyHandlers.ofString());
            checkState(response.statusCode() == 200, "Paimon cannot %s %s: %s", action, table, response.body());
            return response.body().strip().lines().sorted().toList();
        }
        catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
