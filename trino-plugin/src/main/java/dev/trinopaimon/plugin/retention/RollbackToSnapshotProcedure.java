package dev.trinopaimon.plugin.retention;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.history.Rollback;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.procedure.CoordinatorProcedure;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;

import static io.trino.spi.session.PropertyMetadata.longProperty;

public final class RollbackToSnapshotProcedure
        implements CoordinatorProcedure
{
    @Override
    public String name()
    {
        return "rollback_to_snapshot";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of(longProperty("snapshot_id", "Snapshot to make the latest", null, false));
    }

    @Override
    public Map<String, Long> execute(Table table, ProcedureArguments arguments, CommitHooks hooks)
    {
        return metrics(new Rollback(table).toSnapshot(arguments.require("snapshot_id", OptionValues::parseLong)));
    }

    static Map<String, Long> metrics(Rollback.Result result)
    {
        return ImmutableMap.of(
                "snapshot_id", result.snapshotId(),
                "removed_snapshots_count", (long) result.removedSnapshots(),
                "removed_tags_count", (long) result.removedTags());
    }
}
