package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;

import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;

import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

import static java.net.HttpURLConnection.HTTP_CLIENT_TIMEOUT;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_IMPLEMENTED;

/**
 * How one try of a request ended.
 */
sealed interface RestAttempt
{
    /**
     * Whether the try failed, and the server may have carried out the request nonetheless.
     */
    boolean leavesDoubt();

    /**
     * @param details what the server says about an error, without secrets
     */
    record Answered(int status, JsonNode body, String details, Optional<String> retryAfter)
            implements RestAttempt
    {
        @Override
        public boolean leavesDoubt()
        {
            // A proxy gives these statuses also for a request that it has passed on
            return status == HTTP_CLIENT_TIMEOUT || (status >= HTTP_INTERNAL_ERROR && status != HTTP_NOT_IMPLEMENTED);
        }
    }

    /**
     * @param reason holds no secret
     */
    record Unanswered(Kind kind, String reason)
            implements RestAttempt
    {
        enum Kind
        {
            NOT_CONNECTED,
            CONNECTION_LOST,
            GIVEN_UP,
        }

        static Unanswered of(Exception failure, Duration timeout)
        {
            if (isCausedBy(failure, TimeoutException.class) || isCausedBy(failure, InterruptedIOException.class)) {
                return new Unanswered(Kind.GIVEN_UP, "no reply within paimon.metastore.timeout (%s ms)".formatted(timeout.toMillis()));
            }
            String cause = Throwables.getRootCause(failure).toString();
            if (isCausedBy(failure, SSLHandshakeException.class)) {
                return new Unanswered(Kind.NOT_CONNECTED, "the TLS handshake failed: %s. Check the host in uri, and paimon.rest.trust-store-path".formatted(cause));
            }
            if (Stream.of(ConnectException.class, NoRouteToHostException.class, UnknownHostException.class, UnresolvedAddressException.class).anyMatch(type -> isCausedBy(failure, type))) {
                return new Unanswered(Kind.NOT_CONNECTED, cause);
            }
            if (failure instanceof IOException && !(failure instanceof SSLException)) {
                // The message of this exception is a dump of the connection
                return new Unanswered(Kind.CONNECTION_LOST, failure instanceof EOFException ? "it closed the connection without a reply" : cause);
            }
            return new Unanswered(Kind.GIVEN_UP, cause);
        }

        @Override
        public boolean leavesDoubt()
        {
            return kind != Kind.NOT_CONNECTED;
        }

        private static boolean isCausedBy(Exception failure, Class<? extends Exception> type)
        {
            return Throwables.getCausalChain(failure).stream().anyMatch(type::isInstance);
        }
    }
}
