package dev.trinopaimon.server;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A real MinIO with the bucket {@code lake}.
 */
public record Minio(NativeServer server, URI endpoint, S3Client client)
        implements AutoCloseable
{
    public static final String ACCESS_KEY = "minio-access";
    public static final String SECRET_KEY = "minio-s3cr3t-key";
    public static final String BUCKET = "lake";

    public static Minio start(Path program, Path directory)
            throws IOException
    {
        String address = "127.0.0.1:" + LocalServer.findFreePort(LocalServer.ANY_PORT);
        Path home = Files.createDirectories(directory);
        NativeServer server = NativeServer.start(
                home.resolve("output.log"),
                ImmutableMap.of("MINIO_ROOT_USER", ACCESS_KEY, "MINIO_ROOT_PASSWORD", SECRET_KEY, "MINIO_UPDATE", "off", "MINIO_BROWSER", "off", "HOME", home.toString()),
                ImmutableList.of(program.toString(), "server", "--quiet", "--address", address, home.resolve("data").toString()));
        URI endpoint = URI.create("http://" + address);
        S3Client client = S3Client.builder()
                .httpClientBuilder(Apache5HttpClient.builder())
                .endpointOverride(endpoint)
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY)))
                .build();
        server.awaitAnswer(() -> client.createBucket(request -> request.bucket(BUCKET)));
        return new Minio(server, endpoint, client);
    }

    /**
     * Completes a catalog file of Trino's.
     */
    public Map<String, String> trinoSettings(URI through)
    {
        return ImmutableMap.of("s3.endpoint", through.toString(), "s3.aws-access-key", ACCESS_KEY, "s3.aws-secret-key", SECRET_KEY);
    }

    public Map<String, String> paimonSettings()
    {
        return ImmutableMap.of(
                "fs.s3a.endpoint", endpoint.toString(),
                "fs.s3a.endpoint.region", "us-east-1",
                "fs.s3a.path.style.access", "true",
                "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "fs.s3a.access.key", ACCESS_KEY,
                "fs.s3a.secret.key", SECRET_KEY);
    }

    public List<String> keys(String prefix)
    {
        return client.listObjectsV2Paginator(request -> request.bucket(BUCKET).prefix(prefix)).contents().stream().map(S3Object::key).toList();
    }

    @Override
    public void close()
            throws IOException
    {
        client.close();
        server.close();
    }
}
