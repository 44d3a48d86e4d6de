package dev.trinopaimon.services;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import org.apache.hadoop.conf.Configuration;
import org.apache.paimon.rest.RESTCatalogServer;
import org.apache.paimon.rest.auth.BearTokenAuthProvider;
import org.apache.paimon.rest.responses.ConfigResponse;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Executors;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Starts the Java servers of a lake on the loopback address, and Paimon's client behind a small HTTP interface. It writes their
 * addresses to {@code services.properties} in the working directory, and ends when its standard input does.
 */
public final class LakeServices
{
    private LakeServices() {}

    /**
     * @param arguments {@code kerberos}, or {@code plain} and the token of the REST server
     */
    static void main(String[] arguments)
    {
        try {
            start(Path.of("").toAbsolutePath(), arguments);
            System.in.transferTo(OutputStream.nullOutputStream());
        }
        catch (Exception | LinkageError e) {
            System.err.println(describe(e));
        }
        finally {
            Runtime.getRuntime().halt(1);
        }
    }

    private static void start(Path directory, String[] arguments)
            throws Exception
    {
        Properties addresses = new Properties();
        Configuration hadoop = new Configuration();
        Optional<Realm> realm = arguments[0].equals("kerberos") ? Optional.of(Realm.start(directory, hadoop, addresses)) : Optional.empty();
        addresses.put("hdfs", Hdfs.start(directory, hadoop));
        addresses.put("hive", HiveMetastore.start(directory, hadoop, realm));
        if (realm.isEmpty()) {
            ConfigResponse config = new ConfigResponse(Map.of("prefix", "paimon"), Map.of());
            RESTCatalogServer rest = new RESTCatalogServer("file://" + directory.resolve("rest"), new BearTokenAuthProvider(arguments[1]), config, "lake");
            rest.start();
            addresses.put("rest", "http://127.0.0.1:" + URI.create(rest.getUrl()).getPort());
        }

        PaimonClient client = new PaimonClient(hadoop);
        HttpServer control = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", exchange -> serve(client, exchange));
        control.setExecutor(Executors.newCachedThreadPool());
        control.start();
        addresses.put("client", "http://127.0.0.1:" + control.getAddress().getPort());

        Path unfinished = directory.resolve("services.tmp");
        try (OutputStream output = Files.newOutputStream(unfinished)) {
            addresses.store(output, null);
        }
        Files.move(unfinished, directory.resolve("services.properties"));
    }

    private static void serve(PaimonClient client, HttpExchange exchange)
            throws IOException
    {
        try (exchange) {
            Properties request = new Properties();
            request.load(exchange.getRequestBody());
            String reply;
            int status = 200;
            try {
                reply = String.join("\n", client.run(request));
            }
            catch (Exception | LinkageError e) {
                reply = describe(e);
                status = 500;
            }
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(reply.getBytes(UTF_8));
        }
    }

    private static String describe(Throwable failure)
    {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
