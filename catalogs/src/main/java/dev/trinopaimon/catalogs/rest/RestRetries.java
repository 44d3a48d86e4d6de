package dev.trinopaimon.catalogs.rest;

import com.google.common.primitives.Longs;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

import static java.net.HttpURLConnection.HTTP_BAD_GATEWAY;
import static java.net.HttpURLConnection.HTTP_GATEWAY_TIMEOUT;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

/**
 * When a request is sent again, and after what wait. The rules are those of Paimon's client, except that a read
 * is also repeated after a gateway's failure, and that a very long {@code Retry-After} ends the tries.
 *
 * @param pacing turns the wait that is due into the one that is made, so that tests need not sleep
 */
public record RestRetries(UnaryOperator<Duration> pacing)
{
    public static final RestRetries WAITING = new RestRetries(UnaryOperator.identity());

    private static final int HTTP_TOO_MANY_REQUESTS = 429;
    private static final int MAX_RETRIES = 5;
    private static final Duration MAX_WAIT = Duration.ofMinutes(5);

    /**
     * Returns the last try.
     */
    RestAttempt run(RestOperation operation, Supplier<RestAttempt> attempt)
    {
        RetryPolicy<RestAttempt> policy = RetryPolicy.<RestAttempt>builder()
                .handleIf((result, failure) -> failure == null && isRepeated(operation, result))
                .withDelayFn(tries -> tries.getAttemptCount() > MAX_RETRIES ? Duration.ZERO : pacing.apply(waitAfter(tries.getLastResult(), tries.getAttemptCount())))
                .withMaxRetries(MAX_RETRIES)
                .build();
        try {
            return Failsafe.with(policy).get(attempt::get);
        }
        catch (FailsafeException e) {
            // Only the wait throws this, and it leaves the thread interrupted
            return new RestAttempt.Unanswered(RestAttempt.Unanswered.Kind.GIVEN_UP, e.getCause().toString());
        }
    }

    private static boolean isRepeated(RestOperation operation, RestAttempt attempt)
    {
        return switch (attempt) {
            case RestAttempt.Unanswered failure -> failure.kind() == RestAttempt.Unanswered.Kind.CONNECTION_LOST && operation.isIdempotent();
            case RestAttempt.Answered reply -> isPassingFailure(operation, reply.status()) && requestedWait(reply).filter(wait -> wait.compareTo(MAX_WAIT) > 0).isEmpty();
        };
    }

    private static boolean isPassingFailure(RestOperation operation, int status)
    {
        return status == HTTP_TOO_MANY_REQUESTS || status == HTTP_UNAVAILABLE || (operation.isRead() && (status == HTTP_BAD_GATEWAY || status == HTTP_GATEWAY_TIMEOUT));
    }

    /**
     * What the server asks for, or else 1, 2, 4, 8 and 16 seconds, with up to a tenth more so that clients do not return together.
     */
    private static Duration waitAfter(RestAttempt attempt, int tries)
    {
        long millis = 1000L << (tries - 1);
        Optional<Duration> requested = attempt instanceof RestAttempt.Answered reply ? requestedWait(reply) : Optional.empty();
        return requested.orElseGet(() -> Duration.ofMillis(millis + ThreadLocalRandom.current().nextLong(millis / 10)));
    }

    private static Optional<Duration> requestedWait(RestAttempt.Answered reply)
    {
        return reply.retryAfter().flatMap(value -> Optional.ofNullable(Longs.tryParse(value)).map(Duration::ofSeconds).or(() -> timeUntil(value))).filter(Duration::isPositive);
    }

    private static Optional<Duration> timeUntil(String date)
    {
        try {
            return Optional.of(Duration.between(Instant.now(), ZonedDateTime.parse(date, RFC_1123_DATE_TIME).toInstant()));
        }
        catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }
}
