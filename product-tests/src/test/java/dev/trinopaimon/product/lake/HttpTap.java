package dev.trinopaimon.product.lake;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import okhttp3.Response;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Locale.ENGLISH;

/**
 * Stands between Trino and a real server, to record the requests and to spoil some of them.
 */
final class HttpTap
        implements AutoCloseable
{
    private static final Set<String> CONNECTION_HEADERS = ImmutableSet.of("connection", "expect", "transfer-encoding");

    private final OkHttpClient client = new OkHttpClient.Builder().proxy(Proxy.NO_PROXY).readTimeout(Duration.ofMinutes(1)).build();
    private final ExecutorService executor = Executors.newCachedThreadPool();
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final URI target;
    private final HttpServer server;
    private volatile Interference interference = Interference.NONE;

    record Request(String method, String uri, Map<String, List<String>> headers, byte[] body)
    {
        boolean is(String pattern)
        {
            return toString().matches(pattern);
        }

        @Override
        public String toString()
        {
            return method + " " + uri;
        }
    }

    record Reply(int status, Map<String, List<String>> headers, byte[] body)
    {
        static Reply of(int status, String body)
        {
            return new Reply(status, ImmutableMap.of(), body.getBytes(UTF_8));
        }
    }

    interface Interference
    {
        Interference NONE = (request, server) -> server.send(request);

        /**
         * An exception cuts the connection.
         */
        Reply handle(Request request, Server server)
                throws IOException, InterruptedException;
    }

    interface Server
    {
        Reply send(Request request)
                throws IOException;
    }

    HttpTap(URI target)
            throws IOException
    {
        this.target = target;
        System.setProperty("sun.net.httpserver.nodelay", "true");
        this.server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", this::serve);
        server.setExecutor(executor);
        server.start();
    }

    URI uri()
    {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    void interfere(Interference interference)
    {
        this.interference = interference;
    }

    /**
     * Returns the requests that were made during the action.
     */
    List<Request> record(Interference during, Runnable action)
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
    static Interference first(int count, String pattern, Interference interference)
    {
        AtomicInteger remaining = new AtomicInteger(count);
        return (request, server) -> request.is(pattern) && remaining.getAndDecrement() > 0 ? interference.handle(request, server) : server.send(request);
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
