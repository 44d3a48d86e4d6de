package dev.trinopaimon.plugin.retention;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.history.Tags;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.procedure.CoordinatorProcedure;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

import static io.trino.spi.session.PropertyMetadata.longProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;

public final class CreateTagProcedure
        implements CoordinatorProcedure
{
    @Override
    public String name()
    {
        return "create_tag";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of(
                stringProperty("name", "Name of the tag", null, false),
                longProperty("snapshot_id", "Snapshot to keep; by default the latest", null, false),
                stringProperty("retention", "How long the tag is kept", null, false));
    }

    @Override
    public Map<String, Long> execute(Table table, ProcedureArguments arguments, CommitHooks hooks)
    {
        Tag tag = new Tags(table).create(arguments.require("name", Function.identity()), arguments.find("snapshot_id", OptionValues::parseLong), arguments.duration("retention"));
        return ImmutableMap.of("snapshot_id", tag.snapshot().id());
    }
}
