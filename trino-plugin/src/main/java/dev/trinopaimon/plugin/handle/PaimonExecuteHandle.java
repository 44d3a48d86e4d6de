package dev.trinopaimon.plugin.handle;

import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.table.TableReference;
import io.trino.spi.TrinoException;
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

    public TrinoException unenforceableFilter()
    {
        return TableErrors.unsupported(table.name(), "run %s on".formatted(arguments.procedure()), "WHERE may only use partition columns");
    }
}
