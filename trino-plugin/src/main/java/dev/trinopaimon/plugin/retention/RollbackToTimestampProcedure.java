package dev.trinopaimon.plugin.retention;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.SnapshotHistory;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.history.Rollback;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.procedure.CoordinatorProcedure;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.time.Instant;
import java.util.List;
import java.util.Map;

public final class RollbackToTimestampProcedure
        implements CoordinatorProcedure
{
    @Override
    public String name()
    {
        return "rollback_to_timestamp";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of(ProcedureArguments.timeArgument("timestamp", "The last snapshot at or before this time becomes the latest"));
    }

    @Override
    public Map<String, Long> execute(Table table, ProcedureArguments arguments, CommitHooks hooks)
    {
        Snapshot target = new SnapshotHistory(table).byTime(arguments.require("timestamp", Instant::parse).toEpochMilli());
        return RollbackToSnapshotProcedure.metrics(new Rollback(table).toSnapshot(target.id()));
    }
}
