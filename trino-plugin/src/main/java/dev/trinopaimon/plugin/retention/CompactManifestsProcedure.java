package dev.trinopaimon.plugin.retention;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.procedure.CoordinatorProcedure;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.publish.Committer;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;

/**
 * @param name Paimon's or Iceberg's
 */
public record CompactManifestsProcedure(String name)
        implements CoordinatorProcedure
{
    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of();
    }

    @Override
    public Map<String, Long> execute(Table table, ProcedureArguments arguments, CommitHooks hooks)
    {
        long before = manifestCount(table);
        new Committer(table, hooks).compactManifests();
        return ImmutableMap.of("manifests_before_count", before, "manifests_after_count", manifestCount(table));
    }

    private static long manifestCount(Table table)
    {
        return table.snapshots().latest().map(snapshot -> table.manifests().dataManifests(snapshot).size()).orElse(0);
    }
}
