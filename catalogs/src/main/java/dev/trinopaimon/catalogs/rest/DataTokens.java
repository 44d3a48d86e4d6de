package dev.trinopaimon.catalogs.rest;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.storage.StoreCredentials;
import io.trino.filesystem.Location;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

import static java.util.Objects.requireNonNull;

/**
 * The way to each table's files under {@code data-token.enabled}. Every node asks the server for itself, so no token travels with
 * a query.
 */
final class DataTokens
{
    private static final Duration RENEWAL_MARGIN = Duration.ofHours(1);
    private static final int MAX_TABLES = 10_000;

    private final RestClient client;
    private final Cache<Holder, Storage> storages = CacheBuilder.newBuilder().maximumSize(MAX_TABLES).expireAfterAccess(Duration.ofHours(1)).build();

    /**
     * @param id tells a table from an earlier one of its name
     */
    private record Holder(TableName name, String id, Location root) {}

    private record Token(StoreCredentials credentials, Instant renewal) {}

    DataTokens(RestClient client)
    {
        this.client = requireNonNull(client, "client is null");
    }

    /**
     * @param id absent for an external table, which gets no token
     */
    Storage storageOf(Storage shared, TableName name, Optional<String> id, Location root)
    {
        if (id.isEmpty() || !client.options().usesDataTokens()) {
            return shared.including(root);
        }
        return storages.asMap().computeIfAbsent(new Holder(name, id.orElseThrow(), root), _ -> shared.including(root).using(new Renewing(name)));
    }

    private final class Renewing
            implements Supplier<StoreCredentials>
    {
        private final TableName table;
        private final Lock lock = new ReentrantLock();
        private Optional<Token> token = Optional.empty();

        private Renewing(TableName table)
        {
            this.table = table;
        }

        @Override
        public StoreCredentials get()
        {
            lock.lock();
            try {
                if (token.filter(current -> Instant.now().isBefore(current.renewal())).isEmpty()) {
                    token = Optional.of(fetch());
                }
                return token.orElseThrow().credentials();
            }
            finally {
                lock.unlock();
            }
        }

        /**
         * A token that lasts under two hours is renewed halfway, or each operation would ask for one.
         */
        private Token fetch()
        {
            Instant now = Instant.now();
            return client.send(RestRequest.of("get the data token of table " + table, RestOperation.GET_TOKEN, table)).parse(body -> {
                Instant expiry = Instant.ofEpochMilli(Json.requiredLong(body, "expiresAtMillis"));
                return new Token(new StoreCredentials(Json.textMap(body, "token")), expiry.minus(Comparators.min(RENEWAL_MARGIN, Duration.between(now, expiry).dividedBy(2))));
            });
        }
    }
}
