package dev.trinopaimon.plugin.procedure;

import dev.trinopaimon.format.TableReference;
import io.trino.spi.connector.ConnectorTableExecuteHandle;

import static java.util.Objects.requireNonNull;

public record PaimonExecuteHandle(TableReference table, ProcedureArguments arguments)
        implements ConnectorTableExecuteHandle
{
    public PaimonExecuteHandle
    {
        requireNonNull(table, "table is null");
        requireNonNull(arguments, "arguments is null");
    }

    @Override
    public String toString()
    {
        return arguments.procedure() + " " + table;
    }
}
