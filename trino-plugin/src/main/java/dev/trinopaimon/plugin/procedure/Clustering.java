package dev.trinopaimon.plugin.procedure;

import com.google.inject.Inject;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.options.ClusteringStrategy;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.cluster.ClusterJob;
import dev.trinopaimon.maintenance.cluster.ClusterOrder;
import dev.trinopaimon.maintenance.cluster.ClusterScope;
import dev.trinopaimon.maintenance.cluster.TableClustering;
import dev.trinopaimon.maintenance.compaction.Strategy;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.maintenance.sort.SortSettings;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.write.WriteConfig;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.TrinoException;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;

/**
 * The calls of {@code compact} that sort an append table.
 */
public final class Clustering
        implements CompactAlternative
{
    private final SortSettings settings;

    @Inject
    public Clustering(WriteConfig config)
    {
        this.settings = sortSettings(config);
    }

    /**
     * A node runs about one job per core.
     */
    static SortSettings sortSettings(WriteConfig config)
    {
        return new SortSettings(Path.of(config.getSpillDirectory()), config.getMaxBufferMemory().toBytes() / Runtime.getRuntime().availableProcessors());
    }

    @Override
    public boolean appliesTo(Table table, ProcedureArguments arguments)
    {
        if (arguments.array(ORDER_BY).isPresent() || arguments.values().containsKey(ORDER_STRATEGY)) {
            return true;
        }
        return TableClustering.isClusterable(table.semantics())
                && !table.options().get(FileOptions.CLUSTERING_COLUMNS).isEmpty()
                && (isIncremental(table.semantics()) || !strategy(arguments).equals(Optional.of(Strategy.MINOR)));
    }

    @Override
    public JobPlan plan(Table table, ProcedureArguments arguments, Predicate<BinaryRow> partitions, CommitHooks hooks, int parallelism)
    {
        TableClustering.checkClusterable(table.semantics());
        ClusterOrder order = order(table.semantics(), arguments);
        boolean incremental = isIncremental(table.semantics()) && order.isDeclaredBy(table.semantics(), table.schema());
        ClusterScope scope = strategy(arguments)
                .map(strategy -> strategy == Strategy.FULL ? ClusterScope.EVERYTHING : ClusterScope.TRIGGERED)
                .orElse(incremental ? ClusterScope.NEW_FILES : ClusterScope.EVERYTHING);
        if (scope == ClusterScope.TRIGGERED && !incremental) {
            throw arguments.invalid(STRATEGY, "'minor' clusters only by the table's own '%s', with '%s' set".formatted(FileOptions.CLUSTERING_COLUMNS.key(), FileOptions.CLUSTERING_INCREMENTAL.key()));
        }
        return new TableClustering(table, hooks, settings, order, scope, partitions, parallelism);
    }

    @Override
    public Job startJob(Table table, ProcedureArguments arguments, String description, ReadContext context)
    {
        return new ClusterJob(table.files(), description, settings, context);
    }

    private static ClusterOrder order(TableSemantics table, ProcedureArguments arguments)
    {
        ClusteringStrategy strategy = arguments.find(ORDER_STRATEGY, OptionValues.enumParser(ClusteringStrategy.class)).orElseGet(() -> table.options().get(FileOptions.CLUSTERING_STRATEGY));
        Optional<List<String>> given = arguments.array(ORDER_BY);
        List<String> columns = given.orElseGet(() -> table.options().get(FileOptions.CLUSTERING_COLUMNS));
        try {
            return ClusterOrder.of(table.schema(), columns, strategy);
        }
        catch (IllegalArgumentException e) {
            if (given.isPresent() || columns.isEmpty()) {
                throw arguments.invalid(ORDER_BY, e.getMessage());
            }
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Invalid option '%s' of table %s: %s".formatted(FileOptions.CLUSTERING_COLUMNS.key(), table.name(), e.getMessage()), e);
        }
    }

    private static Optional<Strategy> strategy(ProcedureArguments arguments)
    {
        return arguments.find(STRATEGY, OptionValues.enumParser(Strategy.class));
    }

    private static boolean isIncremental(TableSemantics table)
    {
        return table.options().get(FileOptions.CLUSTERING_INCREMENTAL);
    }
}
