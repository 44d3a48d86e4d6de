package dev.trinopaimon.format.storage;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.TableName;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Finds a table on a remote store in one round trip, without ever giving a stale answer.
 * <p>
 * Finding a table takes a chain of small requests, each of which depends on the one before: list the databases, the views and the
 * schemas, read the schema, read the hint, look for the next snapshot, read the latest. This class remembers the chain of each
 * table, with its answers. The next lookup sends all of those requests at once, and then runs the same code as ever, which finds
 * its answers waiting.
 * <p>
 * Requests that are sent together may be served in any order. That does not matter while every answer equals the remembered one,
 * since those were found in order. So the first answer that differs is the last that is used, and the rest of the chain is sent
 * anew. After a commit, for example, the hint differs, and only the snapshot costs a second round trip.
 */
public final class ReadAhead
{
    private static final int MAX_TABLES = 1000;
    private static final int MAX_REQUESTS = 16;
    private static final ScopedValue<Lookup> CURRENT = ScopedValue.newInstance();

    private final Cache<String, Map<Request, Answer>> chains = CacheBuilder.newBuilder().maximumSize(MAX_TABLES).build();

    enum Kind
    {
        READ, EXISTS, LIST_FILES, LIST_DIRECTORIES
    }

    interface Sender<T>
    {
        T send()
                throws IOException;
    }

    private record Request(Kind kind, Location location) {}

    private record Answer(Sender<?> sender, HashCode digest) {}

    /**
     * Starts a statement's lookup of a table, whose chain is remembered for the next one.
     */
    public Lookup lookUp(TableName table)
    {
        String key = key(table);
        return new Lookup(chains.asMap().getOrDefault(key, ImmutableMap.of()), chain -> chains.put(key, chain));
    }

    /**
     * Repeats the part of the last lookup that lies in the table's folder.
     */
    public Lookup recheck(TableLocation table)
    {
        Map<Request, Answer> chain = chains.asMap().getOrDefault(key(table.name()), ImmutableMap.of());
        return new Lookup(Maps.filterKeys(chain, request -> table.paths().isMain() && Locations.contains(table.paths().root(), request.location())), _ -> {});
    }

    /**
     * Answers from the thread's lookup if it has one, and otherwise sends the request.
     */
    static <T> T ask(Kind kind, Location location, Sender<T> sender)
            throws IOException
    {
        return CURRENT.isBound() && !Locations.isLocal(location) ? CURRENT.get().ask(new Request(kind, location), sender) : sender.send();
    }

    /**
     * A write outdates the answers that are waiting.
     */
    static void noteWrite()
    {
        if (CURRENT.isBound()) {
            CURRENT.get().unchanged = false;
        }
    }

    /**
     * Makes work for another thread a part of this thread's lookup.
     */
    static <T> Supplier<T> carryOver(Supplier<T> work)
    {
        if (!CURRENT.isBound()) {
            return work;
        }
        Lookup lookup = CURRENT.get();
        return () -> ScopedValue.where(CURRENT, lookup).call(work::get);
    }

    private static String key(TableName table)
    {
        return CatalogNames.lowerCase(table.toString());
    }

    private static HashCode digest(Object answer)
    {
        return answer instanceof byte[] bytes ? Hashing.murmur3_128().hashBytes(bytes) : Hashing.murmur3_128().hashUnencodedChars(answer.toString());
    }

    public static final class Lookup
    {
        private final Map<Request, Answer> remembered;
        private final Map<Request, Pending<Optional<Object>>> sent;
        private final Consumer<Map<Request, Answer>> memory;
        private final Map<Request, Answer> asked = new ConcurrentHashMap<>();
        private volatile boolean unchanged = true;

        private Lookup(Map<Request, Answer> remembered, Consumer<Map<Request, Answer>> memory)
        {
            this.remembered = remembered;
            this.sent = Maps.toMap(remembered.keySet(), request -> Pending.start(request.location(), () -> trySend(remembered.get(request).sender())));
            this.memory = memory;
        }

        /**
         * Runs a step of the lookup.
         */
        public <T> T run(Supplier<T> step)
        {
            T result = ScopedValue.where(CURRENT, this).call(step::get);
            if (!unchanged && asked.size() <= MAX_REQUESTS) {
                memory.accept(ImmutableMap.copyOf(asked));
            }
            return result;
        }

        @SuppressWarnings("unchecked") // Each kind of request has one type of answer
        private <T> T ask(Request request, Sender<T> sender)
                throws IOException
        {
            Optional<Object> waiting = unchanged && sent.containsKey(request) ? sent.get(request).get() : Optional.empty();
            if (waiting.isEmpty()) {
                unchanged = false;
            }
            T answer = waiting.isPresent() ? (T) waiting.orElseThrow() : sender.send();
            HashCode digest = digest(answer);
            if (waiting.isPresent() && !digest.equals(remembered.get(request).digest())) {
                unchanged = false;
            }
            asked.put(request, new Answer(sender, digest));
            return answer;
        }

        private static Optional<Object> trySend(Sender<?> sender)
        {
            try {
                return Optional.of(sender.send());
            }
            catch (IOException | RuntimeException _) {
                // The request is sent again if it is needed, and its failure is then reported
                return Optional.empty();
            }
        }
    }
}
