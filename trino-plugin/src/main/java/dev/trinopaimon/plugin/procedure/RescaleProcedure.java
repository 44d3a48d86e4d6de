package dev.trinopaimon.plugin.procedure;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.maintenance.rescale.RescaleTask;
import dev.trinopaimon.maintenance.rescale.TableRescale;
import dev.trinopaimon.maintenance.sort.SortSettings;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.write.WriteConfig;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.function.Predicate;

import static io.trino.spi.session.PropertyMetadata.integerProperty;
import static java.util.Objects.requireNonNull;

public final class RescaleProcedure
        implements DistributedProcedure
{
    private static final String BUCKET = "bucket";

    private final Catalog catalog;
    private final SortSettings settings;

    @Inject
    public RescaleProcedure(Catalog catalog, WriteConfig config)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.settings = Clustering.sortSettings(config);
    }

    @Override
    public String name()
    {
        return "rescale";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of(integerProperty(BUCKET, "The new number of buckets per partition", null, false));
    }

    @Override
    public JobPlan plan(Table table, ProcedureArguments arguments, Predicate<BinaryRow> partitions, CommitHooks hooks, int parallelism)
    {
        int bucketCount = arguments.require(BUCKET, OptionValues::parseInt);
        if (bucketCount <= 0) {
            throw arguments.invalid(BUCKET, "it must be positive");
        }
        return new TableRescale(table, catalog, hooks, bucketCount, partitions, parallelism);
    }

    @Override
    public Job startJob(Table table, ProcedureArguments arguments, String description, ReadContext context)
    {
        return RescaleTask.fromJson(description).start(table.files(), settings, context);
    }
}
