package dev.trinopaimon.plugin.config;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.model.SnapshotProperties;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.connector.ConnectorSession;

import java.util.Map;

import static java.util.Objects.requireNonNullElse;

/**
 * Notes in a snapshot which query made it.
 */
public final class QueryStamps
{
    private static final String WRITER_VERSION = "trino-paimon-" + requireNonNullElse(QueryStamps.class.getPackage().getImplementationVersion(), "dev");

    private QueryStamps() {}

    public static CommitHooks stamped(CommitHooks hooks, ConnectorSession session)
    {
        Map<String, String> properties = ImmutableMap.of(SnapshotProperties.QUERY_ID, session.getQueryId(), SnapshotProperties.QUERY_USER, session.getUser(), SnapshotProperties.WRITER_VERSION, WRITER_VERSION);
        return hooks.stamping((_, _) -> properties);
    }

    /**
     * As in Paimon, a compaction that follows the operation does not bear its name.
     */
    public static CommitHooks stamped(CommitHooks hooks, ConnectorSession session, SnapshotProperties.RowOperation operation)
    {
        return stamped(hooks, session).stamping((_, kind) -> kind.keepsRows() ? ImmutableMap.of() : ImmutableMap.of(SnapshotProperties.OPERATION, operation.name()));
    }
}
