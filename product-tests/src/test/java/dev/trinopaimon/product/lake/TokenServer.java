package dev.trinopaimon.product.lake;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.catalogs.testing.ReferenceServer;
import dev.trinopaimon.server.HttpTap;
import dev.trinopaimon.server.Minio;
import dev.trinopaimon.writer.testing.DirectoryImage;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.rest.RESTToken;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Paimon's reference REST server with its tables on MinIO. Each token is a temporary key of MinIO's that opens only its table.
 */
final class TokenServer
        implements AutoCloseable
{
    private static final Pattern TOKEN_REQUEST = Pattern.compile("GET .*/databases/(.*)/tables/(.*)/token");
    private static final String POLICY =
            """
            {"Version": "2012-10-17", "Statement": [
              {"Effect": "Allow", "Action": ["s3:GetObject", "s3:PutObject", "s3:DeleteObject"], "Resource": ["arn:aws:s3:::lake/%1$s/*"]},
              {"Effect": "Allow", "Action": ["s3:ListBucket"], "Resource": ["arn:aws:s3:::lake"], "Condition": {"StringLike": {"s3:prefix": ["%1$s/*"]}}}]}
            """;

    private final Path directory;
    private final Minio minio;
    private final ReferenceServer server;
    private final StsClient keys;
    private final List<Token> issued = new CopyOnWriteArrayList<>();
    private final Map<String, Duration> lifetimes = new ConcurrentHashMap<>();

    record Token(String table, Credentials credentials) {}

    TokenServer(Path directory, Minio minio)
            throws Exception
    {
        this.directory = directory;
        this.minio = minio;
        this.server = new ReferenceServer("s3://" + Minio.BUCKET, directory);
        this.keys = StsClient.builder()
                .httpClientBuilder(Apache5HttpClient.builder())
                .endpointOverride(minio.endpoint())
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(Minio.ACCESS_KEY, Minio.SECRET_KEY)))
                .build();
        server.tap().interfere(this::serve);
    }

    HttpTap tap()
    {
        return server.tap();
    }

    void limitLifetime(String table, Duration lifetime)
    {
        lifetimes.put(table, lifetime);
    }

    List<Token> issued()
    {
        return issued;
    }

    HttpTap.Reply serve(HttpTap.Request request, HttpTap.Server reference)
            throws IOException
    {
        Matcher token = TOKEN_REQUEST.matcher(request.toString());
        if (token.matches()) {
            issue(token.group(1), token.group(2));
        }
        HttpTap.Reply reply = reference.send(request);
        if (request.is("POST .*")) {
            uploadOwnFiles();
        }
        return reply;
    }

    @Override
    public void close()
            throws IOException
    {
        keys.close();
        server.close();
    }

    private void issue(String database, String table)
    {
        String policy = POLICY.formatted(key(directory.resolve(database + ".db").resolve(table)));
        Credentials credentials = keys.assumeRole(request -> request.roleArn("arn:minio:iam:::role/table").roleSessionName("table").policy(policy)).credentials();
        issued.add(new Token(table, credentials));
        Map<String, String> values = ImmutableMap.of("s3.access-key", credentials.accessKeyId(), "s3.secret-key", credentials.secretAccessKey(), "s3.session-token", credentials.sessionToken());
        server.server().setDataToken(Identifier.create(database, table), new RESTToken(values, Instant.now().plus(lifetimes.getOrDefault(table, Duration.ofHours(1))).toEpochMilli()));
    }

    /**
     * The reference server writes schemas and snapshots to a local disk only.
     */
    private synchronized void uploadOwnFiles()
    {
        DirectoryImage.of(directory).files().forEach((file, bytes) -> minio.client().putObject(request -> request.bucket(Minio.BUCKET).key(key(file)), RequestBody.fromBytes(bytes.slice().getBytes())));
    }

    private static String key(Path file)
    {
        return file.getRoot().relativize(file).toString();
    }
}
