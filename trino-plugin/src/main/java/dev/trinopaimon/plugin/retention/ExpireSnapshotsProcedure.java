package dev.trinopaimon.plugin.retention;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.expire.Retention;
import dev.trinopaimon.maintenance.expire.SnapshotExpiry;
import dev.trinopaimon.maintenance.expire.TagRemoval;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.procedure.CoordinatorProcedure;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.spi.session.PropertyMetadata.integerProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;

public final class ExpireSnapshotsProcedure
        implements CoordinatorProcedure
{
    @Override
    public String name()
    {
        return "expire_snapshots";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of(
                stringProperty("retention_threshold", "How long a snapshot is kept after the next one was made", null, false),
                integerProperty("retain_last", "Snapshots kept whatever their age", null, false));
    }

    @Override
    public Map<String, Long> execute(Table table, ProcedureArguments arguments, CommitHooks hooks)
    {
        Retention retention = Retention.ofSnapshots(table.semantics());
        retention = arguments.duration("retention_threshold").map(retention::withTime).orElse(retention);
        Optional<Integer> retainLast = arguments.find("retain_last", OptionValues::parseInt);
        if (retainLast.filter(count -> count < 1).isPresent()) {
            throw arguments.invalid("retain_last", "it must be at least 1");
        }
        retention = retainLast.map(retention::withMin).orElse(retention);

        TagRemoval.Result tags = TagRemoval.removeExpired(table);
        SnapshotExpiry.Result expired = SnapshotExpiry.run(table, retention, Integer.MAX_VALUE);
        ImmutableMap.Builder<String, Long> metrics = ImmutableMap.<String, Long>builder()
                .put("expired_snapshots_count", (long) expired.snapshots())
                .put("expired_changelogs_count", (long) expired.changelogs())
                .put("expired_tags_count", (long) tags.tags())
                .put("deleted_files_count", (long) expired.files() + tags.files());
        expired.awaitingTag().ifPresent(id -> metrics.put("snapshot_awaiting_automatic_tag", id));
        return metrics.buildOrThrow();
    }
}
