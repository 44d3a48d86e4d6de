package dev.trinopaimon.plugin.procedure;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.function.Predicate;

import static io.trino.spi.session.PropertyMetadata.stringProperty;

/**
 * {@code compact} under the name that Trino's other connectors use, and with their argument.
 */
final class OptimizeProcedure
        extends CompactingProcedure
{
    private static final String THRESHOLD = "file_size_threshold";

    OptimizeProcedure(CompactProcedure compact)
    {
        super(compact);
    }

    @Override
    public String name()
    {
        return "optimize";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return compact.arguments();
    }

    @Override
    public List<PropertyMetadata<?>> argumentsAfterBranch()
    {
        return ImmutableList.of(stringProperty(THRESHOLD, "Size under which a file is merged with its neighbors, such as '100MB'", null, false));
    }

    @Override
    public JobPlan plan(Table table, ProcedureArguments arguments, Predicate<BinaryRow> partitions, CommitHooks hooks, int parallelism)
    {
        Table sized = arguments.find(THRESHOLD, OptionValues::parseBytes)
                .map(bytes -> table.imposing(ImmutableMap.of(CompactionOptions.SMALL_FILE_RATIO.key(), String.valueOf((double) bytes / table.semantics().targetFileSize()))))
                .orElse(table);
        return compact.plan(sized, arguments, partitions, hooks, parallelism);
    }

    @Override
    ProcedureArguments compactArguments(ProcedureArguments own)
    {
        return own;
    }
}
