package dev.trinopaimon.catalogs.rest.auth;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import com.google.common.escape.Escaper;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.net.PercentEscaper;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Locale.ENGLISH;
import static java.util.UUID.randomUUID;
import static java.util.stream.Collectors.joining;

/**
 * The headers that sign one request, by each {@link DlfAlgorithm}. Each algorithm writes the request as lines of text, with the
 * query and the headers sorted by name, and authenticates that text with the secret key. Header names are in lower case.
 */
record DlfSigner(OutgoingRequest request, DlfKeys keys, Instant now)
{
    private static final String JSON = "application/json";
    private static final String API_VERSION = "2026-01-18";
    private static final String UNSIGNED_PAYLOAD = "UNSIGNED-PAYLOAD";
    private static final Escaper RFC_3986 = new PercentEscaper("-_.~", false);

    Map<String, String> signDefault(String region)
    {
        String time = time("yyyyMMdd'T'HHmmss'Z'");
        SortedMap<String, String> headers = contentHeaders();
        headers.put("x-dlf-date", time);
        headers.put("x-dlf-version", "v1");
        headers.put("x-dlf-content-sha256", UNSIGNED_PAYLOAD);
        keys.securityToken().ifPresent(token -> headers.put("x-dlf-security-token", token));

        String query = query((key, value) -> value.isEmpty() ? key : key + "=" + URLEncoder.encode(value, UTF_8));
        String text = lines(request.method(), request.path(), query, headerLines(headers), UNSIGNED_PAYLOAD);
        String signature = signInScope(region, lines("DLF4-HMAC-SHA256", time, String.join("/", scope(region)), sha256(text)));
        headers.put("authorization", "DLF4-HMAC-SHA256 Credential=%s,Signature=%s".formatted(credential(region), signature));
        return headers;
    }

    Map<String, String> signOpenApi()
    {
        SortedMap<String, String> gateway = gatewayHeaders();
        gateway.put("x-acs-signature-method", "HMAC-SHA1");
        gateway.put("x-acs-signature-version", "1.0");
        SortedMap<String, String> headers = contentHeaders();
        headers.put("accept", JSON);
        headers.put("date", time("EEE, dd MMM yyyy HH:mm:ss 'GMT'"));
        headers.put("host", request.host());

        // This algorithm alone signs the path and the query decoded
        String query = query((key, value) -> value.isEmpty() ? key : key + "=" + value);
        String resource = URLDecoder.decode(request.path(), UTF_8) + (query.isEmpty() ? "" : "?" + query);
        String text = lines(request.method(), JSON, headers.getOrDefault("content-md5", ""), headers.getOrDefault("content-type", ""), headers.get("date"), headerLines(gateway), resource);
        HashCode signature = Hashing.hmacSha1(keys.accessKeySecret().getBytes(UTF_8)).hashString(text, UTF_8);
        headers.putAll(gateway);
        headers.put("authorization", "acs %s:%s".formatted(keys.accessKeyId(), base64(signature)));
        return headers;
    }

    Map<String, String> signOpenApiV4(String region)
    {
        String bodyHash = sha256(request.body().orElse(""));
        SortedMap<String, String> headers = gatewayHeaders();
        headers.put("host", request.host());
        headers.put("x-acs-date", time("yyyy-MM-dd'T'HH:mm:ss'Z'"));
        headers.put("x-acs-content-sha256", bodyHash);
        if (!request.dlfAction().isEmpty()) {
            headers.put("x-acs-action", request.dlfAction());
        }
        request.body().ifPresent(_ -> headers.put("content-type", JSON));

        String query = query((key, value) -> key + "=" + RFC_3986.escape(value));
        String names = String.join(";", headers.keySet());
        String text = lines(request.method(), request.path(), query, headerLines(headers), "", names, bodyHash);
        String signature = signInScope(region, lines("ACS4-HMAC-SHA256", sha256(text)));
        headers.put("authorization", "ACS4-HMAC-SHA256 Credential=%s,SignedHeaders=%s,Signature=%s".formatted(credential(region), names, signature));
        return headers;
    }

    @SuppressWarnings("deprecation") // The protocol asks for MD5
    private SortedMap<String, String> contentHeaders()
    {
        SortedMap<String, String> headers = new TreeMap<>();
        request.body().ifPresent(body -> {
            headers.put("content-type", JSON);
            headers.put("content-md5", base64(Hashing.md5().hashString(body, UTF_8)));
        });
        return headers;
    }

    private SortedMap<String, String> gatewayHeaders()
    {
        SortedMap<String, String> headers = new TreeMap<>();
        headers.put("x-acs-version", API_VERSION);
        headers.put("x-acs-signature-nonce", randomUUID().toString());
        keys.securityToken().ifPresent(token -> headers.put("x-acs-security-token", token));
        return headers;
    }

    /**
     * Signs with a key that is derived from the secret, and is good only for this day, region and service.
     */
    private String signInScope(String region, String text)
    {
        byte[] key = ("aliyun_v4" + keys.accessKeySecret()).getBytes(UTF_8);
        for (String part : scope(region)) {
            key = Hashing.hmacSha256(key).hashString(part, UTF_8).asBytes();
        }
        return Hashing.hmacSha256(key).hashString(text, UTF_8).toString();
    }

    private List<String> scope(String region)
    {
        return ImmutableList.of(time("yyyyMMdd"), region, "DlfNext", "aliyun_v4_request");
    }

    private String credential(String region)
    {
        return keys.accessKeyId() + "/" + String.join("/", scope(region));
    }

    private String query(BinaryOperator<String> spelling)
    {
        return new TreeMap<>(request.query()).entrySet().stream().map(parameter -> spelling.apply(parameter.getKey(), parameter.getValue())).collect(joining("&"));
    }

    private String time(String pattern)
    {
        return DateTimeFormatter.ofPattern(pattern, ENGLISH).format(now.atOffset(ZoneOffset.UTC));
    }

    private static String headerLines(SortedMap<String, String> headers)
    {
        return Joiner.on('\n').withKeyValueSeparator(':').join(headers);
    }

    private static String lines(String... lines)
    {
        return String.join("\n", lines);
    }

    private static String sha256(String text)
    {
        return Hashing.sha256().hashString(text, UTF_8).toString();
    }

    private static String base64(HashCode hash)
    {
        return Base64.getEncoder().encodeToString(hash.asBytes());
    }
}
