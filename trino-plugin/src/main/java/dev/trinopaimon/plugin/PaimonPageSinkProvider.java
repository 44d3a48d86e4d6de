package dev.trinopaimon.plugin;

import com.google.inject.Inject;
import dev.trinopaimon.plugin.config.PaimonSessionProperties;
import dev.trinopaimon.plugin.procedure.JobResultSink;
import dev.trinopaimon.plugin.write.NewTableHandle;
import dev.trinopaimon.plugin.write.PaimonMergeHandle;
import dev.trinopaimon.plugin.write.PaimonMergeSink;
import dev.trinopaimon.plugin.write.PaimonPageSink;
import dev.trinopaimon.plugin.write.WriteContexts;
import dev.trinopaimon.plugin.write.WriteTarget;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMergeSink;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.ConnectorPageSinkId;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;

import java.util.Optional;

import static java.util.Objects.requireNonNull;

final class PaimonPageSinkProvider
        implements ConnectorPageSinkProvider
{
    private final WriteContexts contexts;

    @Inject
    PaimonPageSinkProvider(WriteContexts contexts)
    {
        this.contexts = requireNonNull(contexts, "contexts is null");
    }

    @Override
    public ConnectorPageSink createPageSink(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorOutputTableHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorPageSinkId id)
    {
        return new PaimonPageSink(contexts.open(session, ((NewTableHandle) handle).target()));
    }

    @Override
    public ConnectorPageSink createPageSink(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorInsertTableHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorPageSinkId id)
    {
        return new PaimonPageSink(contexts.open(session, (WriteTarget) handle));
    }

    @Override
    public ConnectorPageSink createPageSink(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableExecuteHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorPageSinkId id)
    {
        return new JobResultSink();
    }

    @Override
    public ConnectorMergeSink createMergeSink(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorMergeTableHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorPageSinkId id)
    {
        PaimonMergeHandle merge = (PaimonMergeHandle) handle;
        return new PaimonMergeSink(contexts.open(session, merge.target()), merge.assignedFields(), PaimonSessionProperties.mayBypassChangelog(session));
    }
}
