package dev.trinopaimon.product.lake;

import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLContext;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Passes the bytes of each connection on to one port of this machine.
 */
final class TcpRelay
        implements AutoCloseable
{
    private final ExecutorService executor = Executors.newCachedThreadPool();
    private final AtomicInteger connections = new AtomicInteger();
    private final ServerSocket listener;
    private final int targetPort;
    private final Greeting greeting;

    private interface Greeting
    {
        void exchange(Socket client)
                throws IOException;
    }

    private TcpRelay(ServerSocketFactory sockets, int targetPort, Greeting greeting)
            throws IOException
    {
        this.listener = sockets.createServerSocket(0, 0, InetAddress.getLoopbackAddress());
        this.targetPort = targetPort;
        this.greeting = greeting;
        executor.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                connections.incrementAndGet();
                executor.submit(() -> serve(client));
            }
        });
    }

    /**
     * Speaks TLS to its clients, on behalf of a server that does not.
     */
    static TcpRelay withTls(SSLContext tls, int targetPort)
            throws IOException
    {
        return new TcpRelay(tls.getServerSocketFactory(), targetPort, _ -> {});
    }

    /**
     * An HTTPS proxy that reaches the target, whatever host its client asks for.
     */
    static TcpRelay asProxy(int targetPort)
            throws IOException
    {
        return new TcpRelay(ServerSocketFactory.getDefault(), targetPort, client -> {
            // The client sends nothing more until its CONNECT is answered
            new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8)).lines().filter(String::isEmpty).findFirst().orElseThrow();
            client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
        });
    }

    int port()
    {
        return listener.getLocalPort();
    }

    int connectionCount()
    {
        return connections.get();
    }

    @Override
    public void close()
            throws IOException
    {
        listener.close();
        executor.shutdownNow();
    }

    private long serve(Socket client)
            throws IOException
    {
        try (client; Socket target = new Socket(InetAddress.getLoopbackAddress(), targetPort)) {
            client.setTcpNoDelay(true);
            target.setTcpNoDelay(true);
            greeting.exchange(client);
            executor.submit(() -> {
                try (client) {
                    return target.getInputStream().transferTo(client.getOutputStream());
                }
            });
            return client.getInputStream().transferTo(target.getOutputStream());
        }
    }
}
