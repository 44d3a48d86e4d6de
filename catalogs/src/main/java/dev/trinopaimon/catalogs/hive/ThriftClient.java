package dev.trinopaimon.catalogs.hive;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Ints;
import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import io.trino.spi.TrinoException;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.security.auth.Subject;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslException;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_CATALOG_ERROR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

/**
 * Calls a Hive metastore at the first of its addresses that answers.
 */
public final class ThriftClient
{
    private static final int DEFAULT_PORT = 9083;
    private static final RetryPolicy<Object> READ_RETRIES = RetryPolicy.builder()
            .handleIf(failure -> failure.getCause() instanceof TTransportException)
            .withBackoff(Duration.ofMillis(100), Duration.ofSeconds(1))
            .withMaxRetries(2)
            .build();

    private final List<HostAndPort> addresses;
    private final int timeoutMillis;
    private final Optional<Kerberos> kerberos;
    private final Optional<SSLContext> tls;
    private final IdleConnections idle = new IdleConnections();
    private final AtomicInteger preferred = new AtomicInteger();

    /**
     * @param servicePrincipal such as {@code hive/_HOST@EXAMPLE.COM}
     */
    public record Kerberos(String servicePrincipal, Supplier<Subject> login) {}

    interface Call<T>
    {
        T run(ThriftHiveMetastore.Client client)
                throws TException;
    }

    /**
     * @param uris such as {@code thrift://a:9083,thrift://b:9083}
     * @throws IllegalArgumentException for a bad address, without repeating it
     */
    public ThriftClient(String uris, Duration timeout, Optional<Kerberos> kerberos, Optional<SSLContext> tls)
    {
        this.tls = requireNonNull(tls, "tls is null");
        this.addresses = Splitter.on(',').trimResults().splitToStream(uris).map(ThriftClient::parseAddress).collect(toImmutableList());
        this.timeoutMillis = Ints.saturatedCast(timeout.toMillis());
        this.kerberos = requireNonNull(kerberos, "kerberos is null");
    }

    /**
     * For a call that can be repeated.
     *
     * @param action what fails if this does, such as "list the schemas"
     */
    <T> T read(String action, Call<T> call)
    {
        return Failsafe.with(READ_RETRIES).get(() -> call(action, call, idle.take(), ""));
    }

    /**
 * Takes a new connection, because the failure of an old one would leave open whether the change arrived.
 */
    <T> T write(String action, Call<T> call)
    {
        return call(action, call, Optional.empty(), ". The change may still take effect");
    }

    void close()
    {
        idle.closeAll();
    }

    /**
     * @param unanswered ends the message if the call was sent and got no reply
     */
    private <T> T call(String action, Call<T> call, Optional<TTransport> reused, String unanswered)
    {
        String ending = "";
        try {
            TTransport transport = reused.isPresent() ? reused.orElseThrow() : connect();
            int address = preferred.get();
            boolean answered = false;
            try {
                T result = call.run(new ThriftHiveMetastore.Client(new TBinaryProtocol(transport)));
                answered = true;
                return result;
            }
            catch (TTransportException e) {
                // A metastore that hangs still accepts connections
                preferred.compareAndSet(address, (address + 1) % addresses.size());
                idle.closeAll();
                ending = unanswered;
                throw e;
            }
            finally {
                if (answered) {
                    idle.add(transport);
                }
                else {
                    transport.close();
                }
            }
        }
        catch (TException e) {
            throw new TrinoException(PAIMON_CATALOG_ERROR, "Cannot %s in the Hive metastore %s: %s%s".formatted(action, addresses, requireNonNullElse(e.getMessage(), e.toString()), ending), e);
        }
    }

    private TTransport connect()
            throws TTransportException
    {
        int first = preferred.get();
        for (int attempt = 0; ; attempt++) {
            int index = (first + attempt) % addresses.size();
            try {
                TTransport transport = open(addresses.get(index));
                preferred.set(index);
                return transport;
            }
            catch (TTransportException e) {
                if (attempt == addresses.size() - 1) {
                    throw e;
                }
            }
        }
    }

    private TTransport open(HostAndPort address)
            throws TTransportException
    {
        TSocket socket = openSocket(address);
        if (kerberos.isEmpty()) {
            return socket;
        }
        try {
            return Subject.callAs(kerberos.orElseThrow().login().get(), () -> authenticate(socket, address));
        }
        catch (RuntimeException e) {
            socket.close();
            throw new TTransportException("Kerberos authentication failed: " + Throwables.getRootCause(e).getMessage(), e);
        }
    }

    private TSocket openSocket(HostAndPort address)
            throws TTransportException
    {
        TSocket plain = new TSocket(new TConfiguration(), address.getHost(), address.getPort(), timeoutMillis);
        plain.open();
        if (tls.isEmpty()) {
            return plain;
        }
        try {
            SSLSocket socket = (SSLSocket) tls.orElseThrow().getSocketFactory().createSocket(plain.getSocket(), address.getHost(), address.getPort(), true);
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
            socket.startHandshake();
            return new TSocket(socket);
        }
        catch (IOException e) {
            plain.close();
            throw new TTransportException("TLS failed: %s. Check hive.metastore.truststore.path, and that the certificate names this host".formatted(Throwables.getRootCause(e).getMessage()), e);
        }
    }

    private TTransport authenticate(TSocket socket, HostAndPort address)
            throws TTransportException, SaslException
    {
        List<String> principal = Splitter.on(CharMatcher.anyOf("/@")).splitToList(kerberos.orElseThrow().servicePrincipal());
        String host = principal.get(1).equals("_HOST") ? address.getHost().toLowerCase(ENGLISH) : principal.get(1);
        Map<String, String> protection = ImmutableMap.of(Sasl.QOP, "auth-conf,auth-int,auth", Sasl.SERVER_AUTH, "true");
        TTransport transport = new TSaslClientTransport("GSSAPI", null, principal.getFirst(), host, protection, null, socket);
        transport.open();
        return transport;
    }

    private static HostAndPort parseAddress(String uri)
    {
        checkArgument(uri.matches("thrift://([\\w.-]+|\\[[0-9a-fA-F:]+])(:\\d{1,5})?/?"), "it must be a list of addresses such as thrift://host:9083");
        return HostAndPort.fromString(CharMatcher.is('/').trimFrom(uri.substring("thrift:".length()))).withDefaultPort(DEFAULT_PORT);
    }
}
