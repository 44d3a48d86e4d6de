package dev.trinopaimon.catalogs.hive;

import dev.trinopaimon.catalogs.LockWait;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestMetastoreFailover
{
    @Test
    void testMetastoreThatNeverAnswersIsLeft()
            throws IOException
    {
        // The system completes connections to a socket that nobody serves
        try (ServerSocket hanging = new ServerSocket(0, 10, InetAddress.getLoopbackAddress()); ServerSocket second = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            ThriftClient thrift = new ThriftClient("thrift://127.0.0.1:%s,thrift://127.0.0.1:%s".formatted(hanging.getLocalPort(), second.getLocalPort()), Duration.ofMillis(200), Optional.empty(), Optional.empty());
            HiveRegistry registry = new HiveRegistry(thrift, Optional.empty(), false, new LockWait(Duration.ZERO, Duration.ZERO), "localhost");
            assertThatThrownBy(registry::listDatabases).hasMessageContaining("timed out");

            second.setSoTimeout(1000);
            try (Socket attempt = second.accept()) {
                assertThat(new String(attempt.getInputStream().readAllBytes(), ISO_8859_1)).contains("get_all_databases");
            }
            assertThatThrownBy(() -> registry.createDatabase("late")).hasMessageContaining("may still take effect");
        }
    }
}
