package dev.trinopaimon.catalogs.rest.auth;

import com.google.common.collect.ImmutableList;

import java.net.URI;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * Signs each request for Alibaba Cloud DLF.
 */
public final class DlfAuthentication
        implements RestAuthentication
{
    // As in cn-hangzhou-vpc.dlf.aliyuncs.com and dlfnext.ap-southeast-1.aliyuncs.com
    private static final Pattern REGION = Pattern.compile("(?:pre-)?([a-z]+-[a-z]+(?:-\\d+)?)");

    private final DlfAlgorithm algorithm;
    private final Optional<String> region;
    private final Supplier<DlfKeys> keys;

    /**
     * @param algorithm follows from the address if it is absent, as does the region
     * @throws IllegalArgumentException if the algorithm needs a region and there is none
     */
    public DlfAuthentication(URI address, Optional<DlfAlgorithm> algorithm, Optional<String> region, Supplier<DlfKeys> keys)
    {
        this.algorithm = algorithm.orElseGet(() -> DlfAlgorithm.forAddress(address));
        this.region = region.or(() -> REGION.matcher(address.toString().toLowerCase(ENGLISH)).results().findFirst().map(match -> match.group(1)));
        this.keys = requireNonNull(keys, "keys is null");
        checkArgument(this.region.isPresent() || this.algorithm == DlfAlgorithm.OPENAPI, "it must be set, because uri names no region");
    }

    @Override
    public Proof prove(OutgoingRequest request)
    {
        DlfKeys current = keys.get();
        DlfSigner signer = new DlfSigner(request, current, Instant.now());
        Map<String, String> headers = switch (algorithm) {
            case DEFAULT -> signer.signDefault(region.orElseThrow());
            case OPENAPI -> signer.signOpenApi();
            case OPENAPI_V4 -> signer.signOpenApiV4(region.orElseThrow());
        };
        return new Proof(headers, ImmutableList.of(headers.get("authorization"), current.accessKeyId(), current.accessKeySecret(), current.securityToken().orElse("")));
    }
}
