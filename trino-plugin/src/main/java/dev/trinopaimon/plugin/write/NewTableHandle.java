package dev.trinopaimon.plugin.write;

import dev.trinopaimon.plugin.ddl.PendingTable;
import io.trino.spi.connector.ConnectorOutputTableHandle;

public record NewTableHandle(PendingTable table, WriteTarget target)
        implements ConnectorOutputTableHandle {}
