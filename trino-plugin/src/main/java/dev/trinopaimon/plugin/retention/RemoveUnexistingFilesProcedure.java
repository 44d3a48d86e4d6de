package dev.trinopaimon.plugin.retention;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.upkeep.LostFiles;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.procedure.CoordinatorProcedure;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;

import static io.trino.spi.session.PropertyMetadata.booleanProperty;

public final class RemoveUnexistingFilesProcedure
        implements CoordinatorProcedure
{
    @Override
    public String name()
    {
        return "remove_unexisting_files";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of(booleanProperty("dry_run", "Only count what is lost", null, false));
    }

    @Override
    public Map<String, Long> execute(Table table, ProcedureArguments arguments, CommitHooks hooks)
    {
        boolean dryRun = arguments.flag("dry_run");
        List<ManifestEntry> lost = LostFiles.remove(table, hooks, dryRun);
        return ImmutableMap.of(
                "lost_data_files_count", (long) lost.size(),
                "lost_records_count", lost.stream().mapToLong(entry -> entry.file().rowCount()).sum(),
                "removed_data_files_count", dryRun ? 0L : lost.size());
    }
}
