package dev.trinopaimon.plugin.retention;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.history.Tags;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.procedure.CoordinatorProcedure;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

import static io.trino.spi.session.PropertyMetadata.stringProperty;

public final class DropTagProcedure
        implements CoordinatorProcedure
{
    @Override
    public String name()
    {
        return "drop_tag";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of(stringProperty("name", "Name of the tag", null, false));
    }

    @Override
    public Map<String, Long> execute(Table table, ProcedureArguments arguments, CommitHooks hooks)
    {
        return ImmutableMap.of("deleted_files_count", (long) new Tags(table).drop(arguments.require("name", Function.identity())));
    }
}
