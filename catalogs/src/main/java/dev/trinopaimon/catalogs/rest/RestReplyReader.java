package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.Json;
import io.airlift.http.client.HeaderName;
import io.airlift.http.client.Request;
import io.airlift.http.client.Response;
import io.airlift.http.client.ResponseHandler;

import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.http.client.ResponseHandlerUtils.getResponseStream;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

/**
 * Turns the end of one HTTP exchange into a {@link RestAttempt}. Servers repeat request headers in their errors, so it masks the secret ones.
 */
final class RestReplyReader
        implements ResponseHandler<RestAttempt, RuntimeException>
{
    private static final int MAX_MESSAGE_LENGTH = 500;

    private final Collection<String> secrets;
    private final Duration timeout;

    RestReplyReader(Collection<String> secrets, Duration timeout)
    {
        this.secrets = ImmutableList.copyOf(secrets);
        this.timeout = requireNonNull(timeout, "timeout is null");
    }

    @Override
    public RestAttempt handleException(Request request, Exception failure)
    {
        RestAttempt.Unanswered attempt = RestAttempt.Unanswered.of(failure, timeout);
        return new RestAttempt.Unanswered(attempt.kind(), mask(attempt.reason()));
    }

    @Override
    public RestAttempt handle(Request request, Response response)
    {
        int status = response.getStatusCode();
        if (status == HTTP_UNAUTHORIZED) {
            // Jetty fails the body of such a reply if it has no challenge, as those of Paimon's servers do not
            return answered(response, Json.newObject(), "it did not accept the catalog's token or keys");
        }
        try {
            JsonNode body = Json.parse(new String(getResponseStream(response).readAllBytes(), UTF_8));
            return answered(response, body, mask(body.path("message").asText("no details")));
        }
        catch (IllegalArgumentException _) {
            // The parser's message would quote the body
            return status / 100 == 2 ? new RestAttempt.Unanswered(RestAttempt.Unanswered.Kind.GIVEN_UP, "its reply is not JSON") : answered(response, Json.newObject(), "no details");
        }
        catch (IOException e) {
            return handleException(request, e);
        }
    }

    private RestAttempt answered(Response response, JsonNode body, String message)
    {
        Optional<String> retryAfter = response.getHeader(HeaderName.of("Retry-After"));
        String requestId = response.getHeaders().entries().stream()
                .filter(header -> header.getKey().toString().contains("request-id"))
                .findFirst()
                .map(header -> " (request id %s)".formatted(mask(header.getValue())))
                .orElse("");
        String details = message + retryAfter.map(value -> " (Retry-After: %s)".formatted(mask(value))).orElse("") + requestId;
        return new RestAttempt.Answered(response.getStatusCode(), body, details, retryAfter);
    }

    private String mask(String text)
    {
        // The longest go first, because one secret may hold another
        List<String> spellings = secrets.stream()
                .filter(secret -> !secret.isBlank())
                .flatMap(secret -> Stream.of(secret.strip(), URLEncoder.encode(secret, UTF_8)))
                .sorted(Comparator.comparingInt(String::length).reversed())
                .collect(toImmutableList());
        String masked = text;
        for (String spelling : spellings) {
            masked = masked.replace(spelling, "***");
        }
        return Ascii.truncate(masked, MAX_MESSAGE_LENGTH, "...");
    }
}
