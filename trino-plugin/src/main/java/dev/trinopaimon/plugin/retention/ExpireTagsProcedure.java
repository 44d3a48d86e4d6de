package dev.trinopaimon.plugin.retention;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.expire.TagRemoval;
import dev.trinopaimon.maintenance.history.Tags;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.procedure.CoordinatorProcedure;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.time.Instant;
import java.util.List;
import java.util.Map;

public final class ExpireTagsProcedure
        implements CoordinatorProcedure
{
    @Override
    public String name()
    {
        return "expire_tags";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of(ProcedureArguments.timeArgument("older_than", "Also drop the tags that were created before this time"));
    }

    @Override
    public Map<String, Long> execute(Table table, ProcedureArguments arguments, CommitHooks hooks)
    {
        TagRemoval.Result result = new Tags(table).expire(arguments.find("older_than", Instant::parse));
        return ImmutableMap.of("expired_tags_count", (long) result.tags(), "deleted_files_count", (long) result.files());
    }
}
