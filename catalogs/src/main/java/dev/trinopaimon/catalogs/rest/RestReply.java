package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.JsonNode;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.TrinoException;

import java.util.function.Function;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_CATALOG_ERROR;
import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.BRANCH_NOT_FOUND;
import static io.trino.spi.StandardErrorCode.COLUMN_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.COLUMN_NOT_FOUND;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.NOT_FOUND;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_FOUND;
import static io.trino.spi.StandardErrorCode.TABLE_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_NOT_IMPLEMENTED;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;

/**
 * The last reply to a request, after any retries.
 *
 * @param failureText begins the message of a failure, and names the action and the catalog
 * @param status as in Paimon's client, the code in the body of an error counts before the HTTP status
 * @param details what the server says about an error, without secrets
 * @param inDoubt whether a try of a change failed in a way that leaves open whether the server carried it out
 */
record RestReply(String failureText, int status, JsonNode body, String details, boolean inDoubt)
{
    static final String DOUBT = "; it may have carried out the request";

    boolean isSuccess()
    {
        return status / 100 == 2;
    }

    boolean isMissing()
    {
        return status == HTTP_NOT_FOUND;
    }

    boolean isTaken()
    {
        return status == HTTP_CONFLICT;
    }

    boolean isForbidden()
    {
        return status == HTTP_FORBIDDEN;
    }

    boolean isNotImplemented()
    {
        return status == HTTP_NOT_IMPLEMENTED;
    }

    /**
     * What an error is about, such as {@code TABLE} or {@code SNAPSHOT}.
     */
    String resourceType()
    {
        return body.path("resourceType").asText();
    }

    /**
     * Fails unless the request succeeded.
     */
    void check()
    {
        if (!isSuccess()) {
            throw new TrinoException(errorCode(), "%s: status %s: %s%s".formatted(failureText, status, details, inDoubt ? DOUBT : ""));
        }
    }

    /**
     * Reads the body of a successful reply, with a parser that throws {@link IllegalArgumentException}.
     */
    <T> T parse(Function<JsonNode, T> parser)
    {
        check();
        try {
            checkArgument(body.isObject(), "it is not a JSON object");
            return parser.apply(body);
        }
        catch (IllegalArgumentException | ArithmeticException e) {
            throw new TrinoException(PAIMON_CATALOG_ERROR, "%s: its reply is malformed: %s".formatted(failureText, e.getMessage()));
        }
    }

    private ErrorCodeSupplier errorCode()
    {
        if (inDoubt) {
            // The name may be taken, or gone, because of an earlier try
            return PAIMON_CATALOG_ERROR;
        }
        return switch (status) {
            case HTTP_BAD_REQUEST -> INVALID_ARGUMENTS;
            case HTTP_UNAUTHORIZED, HTTP_FORBIDDEN -> PERMISSION_DENIED;
            case HTTP_NOT_FOUND -> switch (resourceType()) {
                case "DATABASE" -> SCHEMA_NOT_FOUND;
                case "TABLE", "VIEW" -> TABLE_NOT_FOUND;
                case "COLUMN" -> COLUMN_NOT_FOUND;
                case "BRANCH" -> BRANCH_NOT_FOUND;
                case "SNAPSHOT", "TAG", "DIALECT" -> NOT_FOUND;
                default -> PAIMON_CATALOG_ERROR;
            };
            case HTTP_CONFLICT -> switch (resourceType()) {
                case "COLUMN" -> COLUMN_ALREADY_EXISTS;
                case "DATABASE", "TABLE", "VIEW", "BRANCH", "TAG", "DIALECT" -> ALREADY_EXISTS;
                default -> PAIMON_CATALOG_ERROR;
            };
            case HTTP_NOT_IMPLEMENTED -> NOT_SUPPORTED;
            default -> PAIMON_CATALOG_ERROR;
        };
    }
}
