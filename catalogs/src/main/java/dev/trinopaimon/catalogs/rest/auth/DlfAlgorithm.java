package dev.trinopaimon.catalogs.rest.auth;

import java.net.URI;

import static java.util.Locale.ENGLISH;

/**
 * The signatures that Alibaba Cloud DLF takes, which {@code dlf.signing-algorithm} chooses from.
 */
public enum DlfAlgorithm
{
    /**
     * {@code DLF4-HMAC-SHA256}, for the endpoints inside a VPC.
     */
    DEFAULT,
    /**
     * The HMAC-SHA1 signature of Alibaba Cloud's API gateway.
     */
    OPENAPI,
    /**
     * {@code ACS4-HMAC-SHA256}, the gateway's newer signature.
     */
    OPENAPI_V4;

    /**
     * The one that Paimon takes for an address if none is set.
     */
    public static DlfAlgorithm forAddress(URI address)
    {
        return address.toString().toLowerCase(ENGLISH).contains("dlfnext") ? OPENAPI : DEFAULT;
    }
}
