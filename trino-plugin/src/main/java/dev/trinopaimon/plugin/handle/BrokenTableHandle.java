package dev.trinopaimon.plugin.handle;

import dev.trinopaimon.format.TableName;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorTableHandle;

/**
 * A table whose metadata cannot be read. It can be dropped, renamed or replaced; anything else reports the failure.
 * It never leaves the coordinator.
 */
record BrokenTableHandle(TableName name, TrinoException failure)
        implements ConnectorTableHandle {}
