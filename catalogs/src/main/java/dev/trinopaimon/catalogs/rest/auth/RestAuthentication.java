package dev.trinopaimon.catalogs.rest.auth;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;

import java.util.List;
import java.util.Map;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * How the connector proves to a REST catalog who it is.
 */
public interface RestAuthentication
{
    RestAuthentication NONE = _ -> new Proof(ImmutableMap.of(), ImmutableList.of());

    /**
     * @param headers to send, with names in lower case
     * @param secrets the parts of them that no message may show
     */
    record Proof(Map<String, String> headers, List<String> secrets)
    {
        @Override
        public String toString()
        {
            return headers.keySet().toString();
        }
    }

    /**
     * @throws IllegalArgumentException for a token that cannot be sent, without repeating it
     */
    static RestAuthentication bearer(String token)
    {
        checkArgument(CharMatcher.inRange(' ', '~').matchesAllOf(token.strip()), "it must be printable ASCII");
        Proof proof = new Proof(ImmutableMap.of("authorization", "Bearer " + token.strip()), ImmutableList.of(token));
        return _ -> proof;
    }

    Proof prove(OutgoingRequest request);
}
