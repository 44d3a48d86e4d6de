package dev.trinopaimon.plugin.procedure;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.inject.Inject;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.schema.ColumnOptions;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.compaction.Strategy;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Rewrites the partitions that have a file from before the table's present index options. Every new file gets its indexes as it is
 * written.
 */
final class RewriteFileIndexProcedure
        extends CompactingProcedure
{
    @Inject
    RewriteFileIndexProcedure(CompactProcedure compact)
    {
        super(compact);
    }

    @Override
    public String name()
    {
        return "rewrite_file_index";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of();
    }

    @Override
    public JobPlan plan(Table table, ProcedureArguments arguments, Predicate<BinaryRow> partitions, CommitHooks hooks, int parallelism)
    {
        Set<BinaryRow> outdated = table.snapshots().latest().stream()
                .flatMap(snapshot -> SnapshotFiles.liveEntries(table, snapshot, bucket -> partitions.test(bucket.partition())).stream())
                .filter(entry -> !entry.file().isDedicated() && !indexOptions(table.schema(entry.file().schemaId())).equals(indexOptions(table.schema())))
                .map(entry -> entry.bucket().partition())
                .collect(toImmutableSet());
        Table rewriting = table.imposing(ImmutableMap.of(CompactionOptions.FORCE_REWRITE_ALL_FILES.key(), "true"));
        return compact.plan(rewriting, compactArguments(arguments), outdated::contains, hooks, parallelism);
    }

    @Override
    ProcedureArguments compactArguments(ProcedureArguments own)
    {
        return CompactProcedure.callWith(Strategy.FULL);
    }

    private static Map<String, String> indexOptions(TableSchema schema)
    {
        return Maps.filterKeys(schema.options(), key -> ColumnOptions.fileIndexType(key).isPresent() || (key.startsWith("file-index.") && !ColumnOptions.columnsInKey(key).isEmpty()));
    }
}
