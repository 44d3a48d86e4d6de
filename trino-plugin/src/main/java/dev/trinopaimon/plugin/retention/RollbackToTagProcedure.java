package dev.trinopaimon.plugin.retention;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.history.Rollback;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.procedure.CoordinatorProcedure;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

import static io.trino.spi.session.PropertyMetadata.stringProperty;

public final class RollbackToTagProcedure
        implements CoordinatorProcedure
{
    @Override
    public String name()
    {
        return "rollback_to_tag";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of(stringProperty("name", "Name of the tag", null, false));
    }

    @Override
    public Map<String, Long> execute(Table table, ProcedureArguments arguments, CommitHooks hooks)
    {
        return RollbackToSnapshotProcedure.metrics(new Rollback(table).toTag(arguments.require("name", Function.identity())));
    }
}
