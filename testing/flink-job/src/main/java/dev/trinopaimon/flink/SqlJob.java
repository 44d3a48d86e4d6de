package dev.trinopaimon.flink;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.TableEnvironment;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * Runs its arguments as Flink SQL on an embedded mini-cluster. The last one starts a streaming job,
 * which runs until standard input ends. The exit status is zero only if the job was still alive then.
 */
public final class SqlJob
{
    private static final List<String> ADDRESS_OPTIONS = List.of(
            "jobmanager.bind-host",
            "jobmanager.rpc.address",
            "rest.address",
            "rest.bind-address",
            "taskmanager.bind-host",
            "taskmanager.host");

    private SqlJob() {}

    static void main(String[] statements)
    {
        Thread.ofPlatform().daemon().start(SqlJob::haltAtEndOfInput);
        try {
            start(List.of(statements)).getJobExecutionResult().join();
        }
        catch (Throwable e) {
            System.getLogger(SqlJob.class.getName()).log(System.Logger.Level.ERROR, "The job failed", e);
        }
        // The mini-cluster's threads would keep the JVM alive
        Runtime.getRuntime().halt(1);
    }

    private static JobClient start(List<String> statements)
    {
        Configuration configuration = new Configuration();
        ADDRESS_OPTIONS.forEach(option -> configuration.setString(option, "127.0.0.1"));
        configuration.setString("rest.bind-port", "0");
        configuration.setString("parallelism.default", "1");
        configuration.setString("execution.checkpointing.interval", "500 ms");
        configuration.setString("table.exec.sink.upsert-materialize", "NONE");
        // Paimon's sink answers a conflicting commit by failing, and relies on the restart
        configuration.setString("restart-strategy.type", "fixed-delay");
        configuration.setString("restart-strategy.fixed-delay.attempts", "200");
        configuration.setString("restart-strategy.fixed-delay.delay", "200 ms");

        TableEnvironment environment = TableEnvironment.create(configuration);
        statements.subList(0, statements.size() - 1).forEach(environment::executeSql);
        return environment.executeSql(statements.getLast()).getJobClient().orElseThrow();
    }

    // Stopping dead, possibly halfway through a commit, must leave the table whole too
    private static void haltAtEndOfInput()
    {
        try {
            System.in.readAllBytes();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        finally {
            Runtime.getRuntime().halt(0);
        }
    }
}
