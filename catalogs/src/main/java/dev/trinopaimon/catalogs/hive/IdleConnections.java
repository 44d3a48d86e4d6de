package dev.trinopaimon.catalogs.hive;

import com.google.common.base.Stopwatch;
import org.apache.thrift.transport.TTransport;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;

/**
 * The connections that have served a call and can serve another. One that has lain idle for long is closed, since a firewall may
 * have dropped it.
 */
final class IdleConnections
{
    private static final int MAX_COUNT = 8;
    private static final Duration MAX_IDLE_TIME = Duration.ofSeconds(30);

    private record Idle(TTransport transport, Stopwatch age) {}

    private final BlockingDeque<Idle> idle = new LinkedBlockingDeque<>(MAX_COUNT);

    Optional<TTransport> take()
    {
        Optional<Idle> newest = Optional.ofNullable(idle.pollFirst());
        if (newest.filter(connection -> connection.age().elapsed().compareTo(MAX_IDLE_TIME) > 0).isPresent()) {
            newest.orElseThrow().transport().close();
            closeAll();
            return Optional.empty();
        }
        return newest.map(Idle::transport);
    }

    void add(TTransport transport)
    {
        if (!idle.offerFirst(new Idle(transport, Stopwatch.createStarted()))) {
            transport.close();
        }
    }

    void closeAll()
    {
        List<Idle> all = new ArrayList<>();
        idle.drainTo(all);
        all.forEach(connection -> connection.transport().close());
    }
}
