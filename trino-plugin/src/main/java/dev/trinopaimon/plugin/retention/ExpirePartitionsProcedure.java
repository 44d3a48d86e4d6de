package dev.trinopaimon.plugin.retention;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.expire.PartitionExpiry;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.procedure.CoordinatorProcedure;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.time.Duration;
import java.util.List;
import java.util.Map;

import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;

public final class ExpirePartitionsProcedure
        implements CoordinatorProcedure
{
    @Override
    public String name()
    {
        return "expire_partitions";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of(
                stringProperty("retention_threshold", "Age at which a partition is dropped", null, false),
                booleanProperty("dry_run", "Only count what would be removed", null, false));
    }

    @Override
    public Map<String, Long> execute(Table table, ProcedureArguments arguments, CommitHooks hooks)
    {
        Duration retention = arguments.duration("retention_threshold")
                .or(() -> table.options().find(ExpiryOptions.PARTITION_EXPIRATION_TIME))
                .orElseThrow(() -> arguments.invalid("retention_threshold", "it is required, since table %s has no option '%s'".formatted(table.name(), ExpiryOptions.PARTITION_EXPIRATION_TIME.key())));
        PartitionExpiry.Result result = PartitionExpiry.run(table, hooks, retention, arguments.flag("dry_run"));
        return ImmutableMap.of(
                "expired_partitions_count", (long) result.partitions(),
                "removed_data_files_count", result.files(),
                "removed_bytes", result.bytes(),
                "undated_partitions_count", (long) result.undatedPartitions());
    }
}
