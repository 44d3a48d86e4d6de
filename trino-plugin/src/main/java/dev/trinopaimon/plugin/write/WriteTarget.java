package dev.trinopaimon.plugin.write;

import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.TableReference;
import dev.trinopaimon.writer.WriteMode;
import io.trino.spi.connector.ConnectorInsertTableHandle;

import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

/**
 * What the exchange and the writers of a statement must agree on.
 *
 * @param base empty if the table has no snapshot, or if the statement overwrites
 * @param lanes see {@code RowRouter}
 */
public record WriteTarget(TableReference table, Optional<Snapshot> base, WriteMode mode, int lanes)
        implements ConnectorInsertTableHandle
{
    public WriteTarget
    {
        requireNonNull(table, "table is null");
        requireNonNull(base, "base is null");
        requireNonNull(mode, "mode is null");
        checkArgument(lanes > 0, "lanes must be positive: %s", lanes);
    }

    @Override
    public String toString()
    {
        return table.toString();
    }
}
