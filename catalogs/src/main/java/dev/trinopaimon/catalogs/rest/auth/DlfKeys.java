package dev.trinopaimon.catalogs.rest.auth;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.trinopaimon.format.Json;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.StandardErrorCode.CONFIGURATION_INVALID;

/**
 * An access key of Alibaba Cloud.
 *
 * @param securityToken belongs to a temporary key
 */
public record DlfKeys(String accessKeyId, String accessKeySecret, Optional<String> securityToken)
{
    // Whatever renews the file may be in the middle of writing it
    private static final RetryPolicy<DlfKeys> REREAD = RetryPolicy.<DlfKeys>builder().withDelay(Duration.ofMillis(20)).withMaxRetries(3).build();

    /**
     * @throws IllegalArgumentException for a key that cannot be sent, without repeating it
     */
    public DlfKeys
    {
        accessKeyId = accessKeyId.strip();
        accessKeySecret = accessKeySecret.strip();
        securityToken = securityToken.map(String::strip).filter(token -> !token.isEmpty());
        checkArgument(!accessKeyId.isEmpty() && !accessKeySecret.isEmpty(), "the id and the secret of the access key must not be empty");
        checkArgument(CharMatcher.inRange(' ', '~').matchesAllOf(accessKeyId + securityToken.orElse("")), "the id of the access key and the security token must be printable ASCII");
    }

    /**
     * Reads the file for each request, so that renewed keys count at once.
     */
    public static Supplier<DlfKeys> inFile(Path file)
    {
        return () -> Failsafe.with(REREAD).get(() -> read(file));
    }

    @Override
    public String toString()
    {
        return "DlfKeys[***]";
    }

    private static DlfKeys read(Path file)
    {
        try {
            JsonNode keys = Json.parse(Files.readString(file));
            return new DlfKeys(keys.path("AccessKeyId").asText(""), keys.path("AccessKeySecret").asText(""), Optional.of(keys.path("SecurityToken").asText("")));
        }
        catch (IOException e) {
            throw new TrinoException(CONFIGURATION_INVALID, "Cannot read %s, which dlf.token-path names: %s".formatted(file, e), e);
        }
        catch (IllegalArgumentException _) {
            // The parser's message would quote the file
            throw new TrinoException(CONFIGURATION_INVALID, "Cannot use %s, which dlf.token-path names: it must be JSON with an AccessKeyId and an AccessKeySecret".formatted(file));
        }
    }
}
