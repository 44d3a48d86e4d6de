package dev.trinopaimon.server;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import okhttp3.Response;

import javax.net.ssl.SSLContext;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Locale.ENGLISH;

/**
 * Stands between Trino and a real server, to record the requests and to spoil some of them.
 */
public final class HttpTap
        implements AutoCloseable
{
    private static final Set<String> CONNECTION_HEADERS = ImmutableSet.of("connection", "expect", "transfer-encoding");

    private final OkHttpClient client = new OkHttpClient.Builder().proxy(Proxy.NO_PROXY).readTimeout(Duration.ofMinutes(1)).build();
    private final ExecutorService executor = Executors.newCachedThreadPool();
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final Set<InetSocketAddress> clients = ConcurrentHashMap.newKeySet();
    private final URI target;
    private final HttpServer server;
    private volatile Interference interference = Interference.NONE;

    public record Request(String method, String uri, Map<String, List<String>> headers, byte[] body)
    {
        public boolean is(String pattern)
        {
            return toString().matches(pattern);
        }

        public Optional<String> header(String name)
        {
            return Optional.ofNullable(headers.get(name)).map(values -> String.join(", ", values));
        }

        @Override
        public String toString()
        {
            return method + " " + uri;
        }
    }

    public record Reply(int status, Map<String, List<String>> headers, byte[] body)
    {
        public static Reply of(int status, String body)
        {
            return new Reply(status, ImmutableMap.of(), body.getBytes(UTF_8));
        }

        public Reply withHeader(String name, String value)
        {
            return new Reply(status, ImmutableMap.<String, List<String>>builder().putAll(headers).put(name, ImmutableList.of(value)).buildOrThrow(), body);
        }
    }

    public interface Interference
    {
        Interference NONE = (request, server) -> server.send(request);

        /**
         * An exception cuts the connection.
         */
        Reply handle(Request request, Server server)
                throws IOException, InterruptedException;
    }

    public interface Server
    {
        Reply send(Request request)
                throws IOException;
    }

    public HttpTap(URI target)
            throws IOException
    {
        this(target, Optional.empty());
    }

    /**
     * @param tls makes the tap speak HTTPS to its clients
     */
    public HttpTap(URI target, Optional<SSLContext> tls)
            throws IOException
    {
        this.target = target;
        System.setProperty("sun.net.httpserver.nodelay", "true");
        this.server = tls.isPresent() ? HttpsServer.create() : HttpServer.create();
        tls.ifPresent(context -> ((HttpsServer) server).setHttpsConfigurator(new HttpsConfigurator(context)));
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::serve);
        server.setExecutor(executor);
        server.start();
    }

    public URI uri()
    {
        return URI.create((server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:" + server.getAddress().getPort());
    }

    /**
     * How many connections have brought a request.
     */
    public int connectionCount()
    {
        return clients.size();
    }

    public void interfere(Interference interference)
    {
        this.interference = interference;
    }

    /**
     * Returns the requests that were made during the action.
     */
    public List<Request> record(Interference during, Runnable action)
    {
        Interference usual = interference;
        requests.clear();
        interference = during;
        try {
            action.run();
            return ImmutableList.copyOf(requests);
        }
        finally {
            interference = usual;
        }
    }

    /**
     * Applies the interference to the first requests that match.
     */
    public static Interference first(int count, String pattern, Interference interference)
    {
        AtomicInteger remaining = new AtomicInteger(count);
        return (request, server) -> request.is(pattern) && remaining.getAndDecrement() > 0 ? interference.handle(request, server) : server.send(request);
    }

    /**
     * Lets the server carry out the request, and then replies as the other interference does.
     */
    public static Interference afterCarryingOut(Interference then)
    {
        return (request, server) -> {
            server.send(request);
            return then.handle(request, server);
        };
    }

    @Override
    public void close()
    {
        server.stop(0);
        executor.shutdownNow();
        client.connectionPool().evictAll();
    }

    private void serve(HttpExchange exchange)
            throws IOException
    {
        try (exchange) {
            Request request = new Request(exchange.getRequestMethod(), exchange.getRequestURI().toString(), exchange.getRequestHeaders(), exchange.getRequestBody().readAllBytes());
            requests.add(request);
            clients.add(exchange.getRemoteAddress());
            Reply reply = interference.handle(request, this::forward);
            exchange.getResponseHeaders().putAll(Maps.filterKeys(reply.headers(), name -> !CONNECTION_HEADERS.contains(name)));
            exchange.sendResponseHeaders(reply.status(), reply.body().length == 0 ? -1 : reply.body().length);
            exchange.getResponseBody().write(reply.body());
        }
        catch (InterruptedException e) {
            throw new IOException(e);
        }
    }

    private Reply forward(Request request)
            throws IOException
    {
        boolean hasBody = request.method().equals("PUT") || request.method().equals("POST");
        okhttp3.Request.Builder forwarded = new okhttp3.Request.Builder()
                .url(target + request.uri())
                .method(request.method(), hasBody ? RequestBody.create(request.body(), null) : null)
                .header("Accept-Encoding", "identity");
        request.headers().forEach((name, values) -> {
            if (!CONNECTION_HEADERS.contains(name.toLowerCase(ENGLISH))) {
                forwarded.header(name, values.getFirst());
            }
        });
        try (Response response = client.newCall(forwarded.build()).execute()) {
            return new Reply(response.code(), response.headers().toMultimap(), response.body().bytes());
        }
    }
}
