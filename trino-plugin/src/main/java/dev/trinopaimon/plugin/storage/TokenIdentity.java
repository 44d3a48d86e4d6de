package dev.trinopaimon.plugin.storage;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.storage.StoreCredentials;
import io.trino.filesystem.Location;
import io.trino.filesystem.s3.S3FileSystemConstants;
import io.trino.spi.TrinoException;
import io.trino.spi.security.ConnectorIdentity;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/**
 * Hands the credentials of a data token to Trino's S3 client, which takes them from an identity.
 */
final class TokenIdentity
{
    private TokenIdentity() {}

    static ConnectorIdentity of(ConnectorIdentity user, Location location, StoreCredentials token)
    {
        Optional<String> accessKey = token.find(spellings("access", "key", "fs.oss.accessKeyId"));
        Optional<String> secretKey = token.find(spellings("secret", "key", "fs.oss.accessKeySecret"));
        if (Store.of(location.scheme().orElseThrow()) != Store.S3 || accessKey.isEmpty() || secretKey.isEmpty()) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot reach %s with the catalog's data token: only access keys for S3 and OSS are supported, and it has %s. Give Trino keys of its own, and switch data-token.enabled off".formatted(location, token));
        }
        return ConnectorIdentity.forUser(user.getUser())
                .withExtraCredentials(ImmutableMap.of(
                        S3FileSystemConstants.EXTRA_CREDENTIALS_ACCESS_KEY_PROPERTY, accessKey.orElseThrow(),
                        S3FileSystemConstants.EXTRA_CREDENTIALS_SECRET_KEY_PROPERTY, secretKey.orElseThrow(),
                        S3FileSystemConstants.EXTRA_CREDENTIALS_SESSION_TOKEN_PROPERTY, token.find(spellings("session", "token", "fs.oss.securityToken")).orElse("")))
                .build();
    }

    private static List<String> spellings(String first, String second, String ossKey)
    {
        return Stream.concat(Stream.of("s3.", "s3a.", "fs.s3a.").flatMap(prefix -> Stream.of(prefix + first + "-" + second, prefix + first + "." + second)), Stream.of(ossKey)).toList();
    }
}
